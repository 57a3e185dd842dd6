#pragma once

#include "scd_core/planner/draft.hpp"

namespace scd {

struct KnownEvent : Event {
    enum class Origin {
        Implied,  // by a version's start or end
        Remembered,
        Repeated,  // observed now, just as it was remembered
        New,       // observed now, at a new time or as a correction
    };
    Origin origin;
};

struct EventHistory {
    std::vector<KnownEvent> events;  // by time, one for each
    // For each stored version, the tick of the event that began it. A first version may start earlier.
    std::vector<Instant> anchors;
    bool memory_is_stale = false;
};

// Everything known to have happened to a member: what it remembers, what its versions imply, and what was observed.
// `stored` holds no withdrawn row.
EventHistory gather_events(const Member& member, const std::vector<Draft>& stored, const Policy& policy);

}  // namespace scd
