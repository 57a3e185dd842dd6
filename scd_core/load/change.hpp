#pragma once

#include "scd_core/load/log.hpp"
#include "scd_core/load/members.hpp"
#include "scd_core/load/plan.hpp"
#include "scd_core/planner/planner.hpp"

// The steps that loads, backfills, repairs and inferred members share. All run inside Session::transact.
namespace scd {

void lock_target(Session& session, const Arguments& definition);

// The definition that @Dimension names, as it is once its target is locked.
// A call that may write first upgrades the scd tables, if they are in an earlier format.
StoredDefinition lock_dimension(Session& session, const Arguments& call);

RowCounts count_rows(Session& session, const Dimension& dimension);

// One logged change to a locked dimension, from captured rows to the log.
class Change {
public:
    // It first fits the side tables, should the target have been altered since it was defined.
    Change(Session& session, Dimension& dimension, const Arguments& call, std::string kind);

    // The latest time that the call accepts.
    [[nodiscard]] Instant latest_allowed() const { return policy.latest_change_time; }

    // `dimension` may assign its attributes to other groups than the stored definition does.
    void plan(const Dimension& dimension, Planner planner, const Captured& captured, Recall recall);
    // For a snapshot into an empty dimension. If the planner gives the members with the extreme change times one start,
    // it would give it to all, and they need not cross the wire. False if it does not.
    bool plan_all_as_new(const Captured& captured);
    [[nodiscard]] const Plan& planned() const { return *plan_; }

    // Sends the plan to the warehouse, for SQL that reads it before it is written.
    void upload();

    struct Hooks {
        std::function<void()> complete_entry;  // once the dimension is written
        std::function<void()> after_load;      // once the entry is logged
    };
    // Writes the plan, the current table, the journal and the log entry; or, under @Execute = 'N', lists the edits.
    void finish(Report& report, const Hooks& hooks = {});

    Policy policy;
    LogEntry entry;
    Clock clock;
    LogSummary log;
    bool mirrors_all = false;  // it brings all of the current table up to date, and not only its own members
    bool rehearses = false;    // a preview writes all the same, for what follows to see until the rollback

private:
    void write(Report& report, const Hooks& hooks);

    Session& session_;
    const Dimension& dimension_;
    const Dimension* planned_as_;
    const Arguments& call_;
    std::optional<Plan> plan_;
    bool is_uploaded_ = false;
};

}  // namespace scd
