#pragma once

#include "scd_core/planner/draft.hpp"

namespace scd {

struct KnownEvent : Event {
    enum class Origin {
        Implied,  // by a version's start or end
        Ended,    // a delete where a state ends and no event follows
        Remembered,
        Repeated,  // observed now, just as it was remembered
        New,       // observed now, at a new time or as a correction
    };
    Origin origin;
    int64_t own_row = values[Untracked].row;  // `values` may come to name other rows
};

struct EventHistory {
    std::vector<KnownEvent> events;  // by time, the last of each, with no NULL left that means "unchanged"
    // For each stored version, the tick of the event that began it. A first version may start earlier.
    std::vector<Instant> anchors;
    std::vector<Event> worth_remembering;
    bool has_news = false;
};

// Everything known to have happened to a member: what it remembers, what its versions imply, and what was observed.
// `stored` holds no withdrawn row.
EventHistory gather_events(Member& member, const std::vector<Draft>& stored, const Policy& policy);

}  // namespace scd
