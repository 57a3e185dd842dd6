#pragma once

#include "scd_core/planner/timeline.hpp"

// Each planner turns one member into edits and adds to `counts`, or throws Refusal. They may reorder the member.
namespace scd {

using Planner = MemberPlan (*)(Member& member, const Policy& policy, Counts& counts);

// The observed row is the member's present state, or says that it is absent.
MemberPlan plan_snapshot(Member& member, const Policy& policy, Counts& counts);

// The same for a snapshot of the past, which holds from the load's time until the next one: see Policy::neighbours.
MemberPlan plan_restatement(Member& member, const Policy& policy, Counts& counts);

// The observed rows are dated events, in any order.
MemberPlan plan_feed(Member& member, const Policy& policy, Counts& counts);

// The observed rows are the member's whole timeline, whatever its versions say.
MemberPlan plan_history(Member& member, const Policy& policy, Counts& counts);

// The observed rows are the history of group Type2; group Type1 takes the last. The one remembered row holds NULLs.
MemberPlan plan_backfill(Member& member, const Policy& policy, Counts& counts);

// Gives group Type2 of the current version the earliest observed values that are not all NULL, in place.
MemberPlan plan_fill(Member& member, const Policy& policy, Counts& counts);

// Marks the versions that differ from an observed row only because format 1 converted its values otherwise, such as a
// blank into 0. A planner then corrects them in place.
void recognize_misconverted(Member& member, const Policy& policy);

// Gives a member without versions a placeholder, which a later load completes.
MemberPlan plan_inferred(Member& member, const Policy& policy, Counts& counts);

// Mends the ends, flags and numbers, and rewrites stale versions.
MemberPlan plan_repair(Member& member, const Policy& policy, Counts& counts);

}  // namespace scd
