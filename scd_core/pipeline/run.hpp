#pragma once

#include "scd_core/pipeline/by_shape.hpp"
#include "scd_core/pipeline/members.hpp"
#include "scd_core/pipeline/plan.hpp"
#include "scd_core/planner/planner.hpp"
#include "scd_core/store/log.hpp"

namespace scd {

// The faster ways to the same rows. Tests turn them off, to compare each with the general way.
struct Shortcuts {
    bool narrows = true;
    bool plans_by_shape = true;
    bool compares_in_warehouse = true;
    bool finds_horizons = true;
};

struct RunOptions {
    bool executes = true;
    bool rehearses = false;  // a preview writes all the same, for what follows to see until the rollback
    bool allows_future = false;
    int64_t preview_rows = 10'000;
    Shortcuts shortcuts;
};

// What to make of the captured rows.
struct Task {
    Planner planner;
    Recall recall = Recall::Nothing;
    bool has_no_versions = false;
    std::optional<int64_t> max_rejects;  // empty if the call has no such parameter
};

// One logged call on a locked dimension, from captured rows to the log: a load, a backfill, a repair or an inference.
// It runs inside Session::transact.
class Run {
public:
    // It first fits the side tables, should the target have been altered since it was defined.
    Run(Session& session, Registration& registration, const Binding& binding, const RunOptions& options,
        std::string kind);

    // For a snapshot: plans the members that have common shapes. Returns a narrowing query for the rest, which is empty
    // if there are none.
    [[nodiscard]] bool can_plan_shapes(const Reading& reading, const Extent& extent) const;
    Sql plan_shapes(const Reading& reading, const Extent& extent);
    // Adds the captured members to the plan, one by one.
    const Plan& plan(const Reading& reading, const Captured& captured, const Task& task);
    [[nodiscard]] const Plan& plan() const { return plan_; }

    struct Hooks {
        std::function<void()> complete_entry;  // once the dimension is written
        std::function<void()> after_load;      // once the entry is logged
    };
    // Writes the plan, the current table, the journal and the log entry; or, in a preview, lists the edits.
    void finish(Report& report, const Hooks& hooks = {});

    Policy policy;
    LogEntry entry;
    Clock clock;
    Log log;
    LogSummary history;
    Faults faults;             // of the rows that the plan sets aside
    bool mirrors_all = false;  // it brings all of the current table up to date, and not only its own members

private:
    void begin_planning(const Reading& reading);
    [[nodiscard]] Numbers last_issued(bool may_issue) const;
    [[nodiscard]] Instant latest_start() const;
    // Empty if it had to set members aside, and the rest must be planned again.
    std::optional<Plan> plan_by_member(const Reading& reading, const Captured& captured, const Task& task,
                                       const Numbers& last_issued);
    void write(Report& report, const Hooks& hooks);

    Session& session_;
    const Registration& registration_;
    const Binding& binding_;
    RunOptions options_;
    const Reading* reading_ = nullptr;  // of the plan
    Plan plan_;
};

}  // namespace scd
