#pragma once

#include "scd_core/planner/draft.hpp"

namespace scd {

struct KnownEvent : Event {
    enum class Origin {
        Implied,  // by a version's start or end
        Remembered,
        Redelivered,  // observed now, at a time that was known
        New,
    };
    Origin origin;
};

struct EventHistory {
    std::vector<KnownEvent> events;  // by time, one for each
    // For each draft, the tick of the event that began it. A first version may start earlier.
    std::vector<Instant> anchors;
    bool has_news = false;  // something is worth remembering even if no row changes
    bool memory_is_stale = false;
};

// Everything known to have happened to a member: what it remembers, what its versions imply, and what was observed.
EventHistory gather_events(const Member& member, const std::vector<Draft>& stored, const Policy& policy);

}  // namespace scd
