#pragma once

#include "scd_core/pipeline/blender.hpp"
#include "scd_core/pipeline/plan.hpp"
#include "scd_core/pipeline/plan_table.hpp"
#include "scd_core/pipeline/reading.hpp"

namespace scd {

// Where the captured rows with a member's values are.
enum class ValueRows {
    FirstOfMember,  // it has only that one
    NamedByEdit,
};

// Gathers each member's own edits in a temporary table for each action, with only the columns that the dimension needs.
// A group's column names the row of #scd_rows with its new values. So does a Type 3 column's: 0 for NULL, and the
// row's negative for that row's own Type 3 value.
class MemberWriter {
public:
    MemberWriter(const Reading& reading, ValueRows value_rows, const Numbers& last_issued, int64_t captured_rows);

    void add(int64_t number, const Member& member, MemberPlan& planned);
    // Sends the tables to the warehouse.
    Plan finish(Session& session);

private:
    struct Place {
        int64_t member = 0;
        bool closes_too = false;
        std::optional<VersionId> id_after;  // of the row that an insert follows, once the rewrites are made
    };

    template <typename Put>
    void cells(Edit::Action action, const Edit& edit, const Place& place, Put put) const;
    template <typename Put>
    void cells(const Event& event, int64_t member, Put put) const;
    PlanTable& table_for(Edit::Action action);
    void issue_numbers(std::vector<Edit>& edits);
    void locate_values();
    [[nodiscard]] Sql changed_members() const;
    [[nodiscard]] Sql with_key_slots(const Sql& rows) const;

    const Binding& binding_;
    const Source& source_;
    ValueRows value_rows_;
    std::vector<RoleField> flags_and_numbers_;
    std::vector<Group> groups_;
    std::vector<std::string> previous_columns_;
    std::vector<std::string> link_columns_;
    Edit::Action closing_;
    PlanTable closes_{"#scd_closes"};
    PlanTable rewrites_{"#scd_rewrites"};
    PlanTable inserts_{"#scd_inserts"};
    PlanTable remembered_{"#scd_remembered"};
    Blender blender_;
    std::vector<bool> links_to_unknown_;  // for each parent
    PerGroup<bool> rewritten_{};
    int64_t closing_inserts_ = 0;  // they also close the row that they follow, and so stand for two edits
    Plan plan_;
};

}  // namespace scd
