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

// Drops the states that no version covers any more: their rows were removed by hand.
EventsByTime recall(const Member& member, const std::vector<Draft>& stored, const Policy& policy, bool& is_stale) {
    EventsByTime events;
    for (const Event& event : member.remembered) {
        if (event.kind == EventKind::Forget) {
            events.clear();
        } else {
            events.insert_or_assign(*event.time, KnownEvent{event, Origin::Remembered});
        }
    }
    const size_t uncovered = std::erase_if(events, [&](const auto& each) {
        return !each.second.is_delete() && live_version_at(stored, policy.grain.floor(each.first)) == nullptr;
    });
    is_stale = uncovered > 0 && std::ranges::all_of(stored, &Draft::inferred);
    return is_stale ? EventsByTime() : events;
}

// Where a version shows a remembered event's values, the version is believed, since it may have been mended by hand.
// The memory supplies the values that no version shows, which a correction or a late event can bring to light.
void prefer_shown_values(EventsByTime& events, const std::vector<Draft>& stored, const Policy& policy) {
    std::vector<KnownEvent*> states;
    for (auto& [time, event] : events) {
        if (!event.is_delete()) {
            states.push_back(&event);
        }
    }
    const auto tick_of = [&](size_t at) { return policy.grain.floor(*states[at]->time); };
    const Draft* begun = nullptr;
    for (size_t at = 0; at < states.size(); ++at) {
        const Draft* covering = live_version_at(stored, tick_of(at));
        const bool is_latest = at + 1 == states.size();
        PerGroup<bool> is_shown{};
        is_shown[Type2] = is_latest || tick_of(at + 1) != tick_of(at);
        is_shown[Type1] = is_latest;
        is_shown[Type1Current] = is_latest || !covering->span.contains(tick_of(at + 1));
        is_shown[Type0] = at == 0 || policy.refuses_type0_changes;
        is_shown[Untracked] = is_shown[Type2] && std::exchange(begun, covering) != covering;
        for (const Group group : all_groups) {
            if (is_shown[group] || states[at]->lacks[group]) {
                states[at]->values[group] = covering->values[group];
            }
        }
    }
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
        if (stored[i].inferred) {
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
        if (span.to && (i + 1 == stored.size() || stored[i + 1].span.from > *span.to)) {
            imply_delete(events, *span.to, grain);
        }
    }
    return anchors;
}

bool repeats(const Event& observed, const KnownEvent& known) {
    const auto is_known = [&](Group group) {
        return !known.lacks[group] && known.values[group].label == observed.values[group].label;
    };
    return known.origin == Origin::Remembered && known.is_delete() == observed.is_delete() &&
           (observed.is_delete() || std::ranges::all_of(all_groups, is_known));
}

}  // namespace

EventHistory gather_events(const Member& member, const std::vector<Draft>& stored, const Policy& policy) {
    EventHistory history;
    EventsByTime events = recall(member, stored, policy, history.memory_is_stale);
    history.anchors = imply_events(events, stored, policy.grain);
    prefer_shown_values(events, stored, policy);
    for (const Event& event : member.observed) {
        const auto known = events.find(*event.time);
        const bool is_repeat = known != events.end() && repeats(event, known->second);
        events.insert_or_assign(known, *event.time, KnownEvent{event, is_repeat ? Origin::Repeated : Origin::New});
    }
    history.events.reserve(events.size());
    for (const auto& [time, event] : events) {
        history.events.push_back(event);
    }
    return history;
}

}  // namespace scd
