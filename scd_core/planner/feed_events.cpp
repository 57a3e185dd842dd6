#include "scd_core/planner/feed_events.hpp"

#include <algorithm>
#include <map>
#include <utility>

namespace scd {
namespace {

using Origin = KnownEvent::Origin;
using EventsByTime = std::map<Instant, KnownEvent>;

const Draft* live_version_at(const std::vector<Draft>& stored, Instant tick) {
    const auto after =
        std::partition_point(stored.begin(), stored.end(), [&](const Draft& draft) { return draft.span.from <= tick; });
    const Draft* found = after == stored.begin() ? nullptr : &*std::prev(after);
    return found != nullptr && found->span.contains(tick) && !found->tombstone && !found->inferred ? found : nullptr;
}

// Memory keeps only what a version cannot: the rest of an event's values are those of the version that covers it.
EventsByTime recall(const Member& member, const std::vector<Draft>& stored, const Policy& policy, bool& is_stale) {
    EventsByTime events;
    for (const Event& event : member.remembered) {
        if (event.kind == EventKind::Forget) {
            events.clear();
        } else {
            events.insert_or_assign(*event.time, KnownEvent{event, Origin::Remembered});
        }
    }
    const bool has_rows = std::any_of(stored.begin(), stored.end(), [](const Draft& draft) { return !draft.inferred; });
    const Draft* later_covering = nullptr;
    for (auto each = events.end(); each != events.begin();) {
        KnownEvent& event = (--each)->second;
        if (event.is_delete()) {
            continue;
        }
        const Draft* covering = live_version_at(stored, policy.grain.floor(each->first));
        if (covering == nullptr) {
            is_stale = !has_rows;
            each = events.erase(each);
            continue;
        }
        const PerGroup<Values> kept = std::exchange(event.values, covering->values);
        const bool is_last_of_version = std::exchange(later_covering, covering) != covering;
        if (!event.lacks_values) {
            event.values[Untracked] = kept[Untracked];
            event.values[Type1Current] = (is_last_of_version ? covering->values : kept)[Type1Current];
        }
    }
    return is_stale ? EventsByTime() : events;
}

std::optional<Instant> first_state_within(const EventsByTime& events, const Span& span) {
    for (auto each = events.lower_bound(span.from); each != events.end() && span.contains(each->first); ++each) {
        if (!each->second.is_delete()) {
            return each->first;
        }
    }
    return std::nullopt;
}

void imply_delete(EventsByTime& events, Instant tick, const Grain& grain) {
    // A delete in the tick before also explains the end: it waits a tick when a state shares its own.
    const auto after = events.lower_bound(grain.next(tick));
    if (after == events.begin() || !std::prev(after)->second.is_delete() ||
        std::prev(after)->first < grain.previous(tick)) {
        events.try_emplace(tick, KnownEvent{{EventKind::Delete, tick}, Origin::Implied});
    }
}

std::vector<Instant> imply_events(EventsByTime& events, const std::vector<Draft>& stored, const Grain& grain) {
    std::vector<Instant> anchors;
    for (size_t i = 0; i < stored.size(); ++i) {
        const Span& span = stored[i].span;
        Instant& anchor = anchors.emplace_back(span.from);
        if (span.is_empty() || stored[i].inferred || (i + 1 < stored.size() && stored[i + 1].span.from == span.from)) {
            continue;
        }
        const std::optional<Instant> first = first_state_within(events, span);
        if (stored[i].tombstone) {
            imply_delete(events, span.from, grain);
        } else if (first && (i == 0 || grain.floor(*first) == span.from)) {
            anchor = grain.floor(*first);
        } else {
            events.try_emplace(span.from, KnownEvent{{EventKind::State, span.from, stored[i].values}, Origin::Implied});
        }
        size_t next = i + 1;
        while (next < stored.size() && stored[next].span.is_empty()) {
            ++next;
        }
        if (span.to && (next == stored.size() || stored[next].span.from > *span.to)) {
            imply_delete(events, *span.to, grain);
        }
    }
    return anchors;
}

}  // namespace

EventHistory gather_events(const Member& member, const std::vector<Draft>& stored, const Policy& policy) {
    EventHistory history;
    EventsByTime events = recall(member, stored, policy, history.memory_is_stale);
    history.anchors = imply_events(events, stored, policy.grain);
    for (const Event& event : member.observed) {
        const auto known = events.find(*event.time);
        const bool was_known = known != events.end() && known->second.is_delete() == event.is_delete();
        history.has_news =
            history.has_news || !was_known || known->second.origin == Origin::Implied ||
            (!event.is_delete() && known->second.values[Type1Current].label != event.values[Type1Current].label);
        events.insert_or_assign(known, *event.time, KnownEvent{event, was_known ? Origin::Redelivered : Origin::New});
    }
    history.events.reserve(events.size());
    for (const auto& [time, event] : events) {
        history.events.push_back(event);
    }
    return history;
}

}  // namespace scd
