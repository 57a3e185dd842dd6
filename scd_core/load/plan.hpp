#pragma once

#include "scd_core/definition/dimension.hpp"
#include "scd_core/load/plan_table.hpp"

namespace scd {

// All members' edits, as a temporary table for each action, with only the columns that the dimension needs.
// scd_end is the end as stored, or NULL while open. A group's column names the row of #scd_rows with its new values.
class Plan {
public:
    // `one_row_each`: every value comes from the member's first captured row.
    Plan(const Dimension& dimension, bool one_row_each, int64_t highest_durable_key);

    void add(int64_t member, MemberPlan& planned);
    void upload(Session& session);

    [[nodiscard]] int64_t closes() const { return closes_.rows(); }
    [[nodiscard]] int64_t rewrites() const { return rewrites_.rows(); }
    [[nodiscard]] int64_t inserts() const { return inserts_.rows(); }
    [[nodiscard]] int64_t remembered() const { return remembered_.rows(); }
    [[nodiscard]] int64_t splits() const { return splits_; }
    [[nodiscard]] bool is_empty() const { return closes() + rewrites() + inserts() + remembered() == 0; }
    [[nodiscard]] bool rewrites_group(Group group) const { return rewritten_[group]; }
    [[nodiscard]] bool moves_starts() const { return moves_starts_; }

    // SQL over a plan table aliased p. `join_values` brings in the rows that `value_of` reads.
    // Grouping tells the optimizer that each key comes once, so it seeks the dimension's rows instead of hashing all.
    static constexpr const char* closes_by_key =
        "(SELECT scd_key, MAX(scd_end) AS scd_end FROM #scd_closes GROUP BY scd_key HAVING COUNT(*) < 2) AS p";
    [[nodiscard]] static std::string row_column(Group group);
    [[nodiscard]] std::string join_values() const;
    [[nodiscard]] std::string value_of(const Input& input) const;
    [[nodiscard]] std::string stored_end() const;

private:
    template <typename Put>
    void cells(Edit::Action action, const Edit& edit, int64_t member, Put put) const;
    template <typename Put>
    void cells(const Event& event, int64_t member, Put put) const;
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
    bool moves_starts_ = false;
    int64_t splits_ = 0;
};

}  // namespace scd
