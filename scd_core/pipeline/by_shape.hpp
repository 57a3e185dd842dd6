#pragma once

#include "scd_core/definition/clock.hpp"
#include "scd_core/pipeline/plan.hpp"
#include "scd_core/pipeline/reading.hpp"

// Members of one shape get the same edits, so the planner is asked once and they need not cross the wire.
namespace scd {

// Where a snapshot's changes are sought.
struct Extent {
    bool has_versions = true;
    Value watermark;
};

struct Shaped {
    Plan plan;
    Counts counts;
    Sql other_members;  // a narrowing query for those that must be planned one by one; empty if there are none
};

// Whether a shape can tell all that the planner would ask about this source's members.
bool has_shapes(const Reading& reading, const Extent& extent);

// `last_issued` is told whether any member may change.
Shaped plan_by_shape(Session& session, const Reading& reading, Clock& clock, const Policy& policy, const Extent& extent,
                     const std::function<Numbers(bool)>& last_issued);

}  // namespace scd
