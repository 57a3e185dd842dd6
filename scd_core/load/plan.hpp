#pragma once

#include "scd_core/definition/dimension.hpp"
#include "scd_core/load/plan_table.hpp"

namespace scd {

// All members' edits, as a temporary table for each action, with only the columns that the dimension needs.
// scd_end is the end as stored, or NULL while open. A group's column names the row of #scd_rows with its new values.
// So does a Type 3 column's: 0 for NULL, and the row's negative for that row's own Type 3 value.
class Plan {
public:
    // `one_row_each`: every value comes from the member's first captured row.
    Plan(const Dimension& dimension, bool one_row_each, int64_t highest_durable_key);

    void add(int64_t member, MemberPlan& planned);
    // For an empty dimension: every captured row is a member with one version, and all have this start.
    // `undated` is the time to remember for a row that has none; without it nothing is remembered.
    void add_all_as_new(int64_t members, Instant start, std::optional<Instant> undated);
    void upload(Session& session);

    [[nodiscard]] int64_t closes() const { return closes_.rows() + takeovers_; }
    [[nodiscard]] int64_t rewrites() const { return rewrites_.rows(); }
    [[nodiscard]] int64_t inserts() const { return inserts_.rows() + all_new_; }
    [[nodiscard]] int64_t remembered() const { return remembered_.rows() + (undated_ ? all_new_ : 0); }
    [[nodiscard]] int64_t splits() const { return splits_; }
    [[nodiscard]] bool is_empty() const { return closes() + rewrites() + inserts() + remembered() == 0; }
    [[nodiscard]] bool rewrites_group(Group group) const { return rewritten_[group]; }
    [[nodiscard]] bool moves_starts() const { return moves_starts_; }
    [[nodiscard]] bool reopens() const { return reopens_; }
    // Whether some inserted row has a version before it.
    [[nodiscard]] bool follows_rows() const { return follows_rows_; }
    [[nodiscard]] int64_t highest_durable_key() const { return highest_durable_key_ + all_new_; }

    // SQL over a plan table aliased p. `join_values` brings in the rows that `value_of` reads.
    [[nodiscard]] std::string inserted_rows() const;    // with their values
    [[nodiscard]] std::string remembered_rows() const;  // scd_kind, scd_time, the key and, in a feed, scd_row
    [[nodiscard]] std::string closed_rows() const;      // scd_key and scd_end
    [[nodiscard]] std::string closes_by_key() const;
    [[nodiscard]] std::string rewritten_keys() const;
    [[nodiscard]] static std::string row_column(Group group);
    [[nodiscard]] std::string join_values() const;
    [[nodiscard]] std::string join_rewritten_values() const;  // of the groups that some rewrite sets
    [[nodiscard]] std::string value_of(const Input& input) const;
    [[nodiscard]] std::string value_of(const PreviousField& field) const;
    [[nodiscard]] static std::string row_column(const PreviousField& field);
    [[nodiscard]] std::string stored_end() const;

private:
    template <typename Put>
    void cells(Edit::Action action, const Edit& edit, int64_t member, bool takes_over, Put put) const;
    template <typename Put>
    void cells(const Event& event, int64_t member, Put put) const;
    [[nodiscard]] std::string join_group(Group group) const;
    [[nodiscard]] std::string join_previous() const;
    PlanTable& table_for(Edit::Action action);

    const Dimension& dimension_;
    bool one_row_each_;
    int64_t highest_durable_key_;
    std::vector<Group> groups_;
    bool closing_refreshes_;
    PlanTable closes_{"#scd_closes"};
    PlanTable rewrites_{"#scd_rewrites"};
    PlanTable inserts_{"#scd_inserts"};
    PlanTable remembered_{"#scd_remembered"};
    PerGroup<bool> rewritten_{};
    std::vector<std::string> previous_columns_;
    bool moves_starts_ = false;
    bool reopens_ = false;
    bool follows_rows_ = false;
    int64_t splits_ = 0;
    int64_t takeovers_ = 0;  // inserts that also close the row that they follow, and so stand for two edits
    int64_t all_new_ = 0;
    Instant common_start_;
    std::optional<Instant> undated_;
};

}  // namespace scd
