#pragma once

#include <vector>

#include "scd_core/planner/feed_events.hpp"
#include "scd_core/planner/timeline.hpp"

// From a member's events to the versions that it should have. In each of these, `stored` holds no withdrawn row.
namespace scd {

// Returns the rows that have no place among the versions, and leaves the others in `stored`.
std::vector<Draft> set_aside(std::vector<Draft>& stored);

// The events are in order. No version has a row yet.
std::vector<Draft> replay(const std::vector<KnownEvent>& events, const std::vector<Draft>& stored,
                          const Policy& policy);

// The first version starts before its event if the stored one did, or if @FirstValidFrom says so. `anchor` is the tick
// of the event that began the stored one.
void extend_first_version(Draft& first, const std::vector<Draft>& stored, Instant anchor, const Policy& policy);

// New versions that resume a stored row's values, inside its span, take its other columns.
void mark_splits(std::vector<Draft>& versions, const std::vector<Draft>& stored);

// Gives every draft the latest Type 1 values, and the first Type 0 values.
void share_member_values(std::vector<Draft>& drafts, const std::vector<Draft>& stored,
                         const std::vector<KnownEvent>& events, const Policy& policy);

}  // namespace scd
