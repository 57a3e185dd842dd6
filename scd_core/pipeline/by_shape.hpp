#pragma once

#include "scd_core/pipeline/capture.hpp"
#include "scd_core/pipeline/plan.hpp"

// Members of one shape get the same edits, so the planner is asked once and they need not cross the wire.
namespace scd {

// For a snapshot into an empty dimension, where every member has the shape "new". If the planner gives those with the
// extreme change times one plan, it would give it to all. Empty if it does not, or if a key is repeated or deleted.
std::optional<Plan> plan_new_members(const Binding& binding, const Policy& policy, const Captured& captured,
                                     const Numbers& last_issued, Counts& counts);

}  // namespace scd
