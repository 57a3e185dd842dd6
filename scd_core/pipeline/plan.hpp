#pragma once

#include <map>
#include "scd_core/definition/binding.hpp"

namespace scd {

// For each group, the column of a plan that names the row with its new values.
inline constexpr PerGroup<const char*> group_columns{"scd_type2", "scd_type1", "scd_type1_current", "scd_type0",
                                                     "scd_untracked"};

// Where the planned value of an input or a Type 3 column is.
struct PlannedValue {
    const Field* field;
    Sql value;
    Sql row;  // the column of a rewrite that names its captured row; NULL there leaves the field alone
    bool is_rewritten = false;  // by some rewrite
};

// All members' edits, as relations in the warehouse that are aliased p. A writer makes it; the statements that apply,
// journal and preview it need not know which. In each relation scd_key is the row to change, or the one that an
// insert follows, and scd_end is the end as stored, or NULL while open.
struct Plan {
    int64_t closes = 0;
    int64_t rewrites = 0;
    int64_t inserts = 0;
    int64_t remembered = 0;
    int64_t splits = 0;  // among the inserts, marked in #scd_inserts

    // What some edit does. The SQL for the rest is left out.
    bool moves_starts = false;
    bool reopens = false;
    bool follows_rows = false;  // an inserted row has a version before it

    bool links_to_new_rows = false;
    bool is_first = false;      // the dimension has no versions yet
    bool reads_source = false;  // and not a copy, so its rows may change between statements
    Numbers last_issued;

    // Each of these can follow FROM.
    Sql closed_rows;  // these two point at their versions, as Binding::points_at expects
    Sql rewritten_rows;
    Sql inserted_rows;    // with scd_order, the roles' plan columns, and the joins that the values need
    Sql remembered_rows;  // with scd_kind, scd_time, the key's slots and, in a feed, scd_row

    Sql changed_members;               // a query for their keys, as slots; empty if there are none
    Sql insert_order = "n.scd_order";  // the same order, over the new rows under their own column names

    Sql value_joins;            // to add to rewritten_rows, for all the values; the member's first row is aliased r
    Sql rewritten_value_joins;  // for those that are rewritten

    std::vector<PlannedValue> inputs;  // in the order of Binding::inputs
    std::vector<PlannedValue> previous;
    // By field, what a closed row holds, if closed_rows has that. It saves a join.
    std::map<std::string, Sql> held;

    [[nodiscard]] bool is_empty() const { return closes + rewrites + inserts + remembered == 0; }
    [[nodiscard]] const PlannedValue& operator[](const Input& input) const;

    // The same rows. Knowing that each numbered key comes once and in order, a server seeks its way through the
    // dimension instead of hashing it.
    [[nodiscard]] Sql closes_by_key(const Binding& binding) const;
    [[nodiscard]] Sql rewrites_by_key(const Binding& binding) const;
    // These point at the versions as they are once the plan is applied. The second, aliased k and with scd_order, is
    // for keys that are not numbered.
    [[nodiscard]] Sql rewritten_versions(const Binding& binding) const;
    [[nodiscard]] Sql inserted_versions(const Binding& binding) const;
};

// A close is written as a rewrite where it changes a computed field.
Edit::Action as_written(const Binding& binding, Edit::Action action);

// How the value that a Type 3 field follows, in the row of #scd_rows with this alias, becomes that field's.
sql::Conversion previous_conversion(const Binding& binding, const PreviousField& field, const Sql& alias);

// The value of a flag or a number in an edit.
std::optional<int64_t> planned_value(const RoleField& role, const Edit& edit);

}  // namespace scd
