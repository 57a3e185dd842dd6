#include "scd_core/planner/feed_events.hpp"

#include <algorithm>
#include <map>
#include <utility>

#include "scd_core/planner/lanes.hpp"

namespace scd {
namespace {

using Origin = KnownEvent::Origin;
using EventsByTime = std::map<Instant, KnownEvent>;

// A version's own state comes before any source row of its time.
constexpr int64_t rank_of_whole_state = -1;

struct KnownEvents {
    EventsByTime last;  // of each time
    // The others of a time count only for what they put into sparse columns.
    std::map<std::pair<Instant, int64_t>, KnownEvent> superseded;

    [[nodiscard]] const KnownEvent* in_place_of(const Event& event) const {
        if (const auto known = last.find(*event.time); known != last.end() && known->second.rank == event.rank) {
            return &known->second;
        }
        const auto known = superseded.find({*event.time, event.rank});
        return known == superseded.end() ? nullptr : &known->second;
    }

    // It replaces one of the same time and rank.
    void add(KnownEvent event) {
        const auto [known, is_first] = last.try_emplace(*event.time, event);
        if (!is_first && event.rank >= known->second.rank) {
            std::swap(event, known->second);
        }
        if (!is_first && event.rank < known->second.rank) {
            superseded.insert_or_assign({*event.time, event.rank}, event);
        }
    }

    // By time and rank.
    [[nodiscard]] std::vector<KnownEvent> all() const {
        std::vector<KnownEvent> events;
        events.reserve(last.size() + superseded.size());
        auto other = superseded.begin();
        for (const auto& [time, event] : last) {
            for (; other != superseded.end() && other->first.first <= time; ++other) {
                if (other->first.first == time) {
                    events.push_back(other->second);
                }
            }
            events.push_back(event);
        }
        return events;
    }
};

const Draft* live_version_at(const std::vector<Draft>& stored, Instant tick) {
    const auto after =
        std::partition_point(stored.begin(), stored.end(), [&](const Draft& draft) { return draft.span.from <= tick; });
    const Draft* found = after == stored.begin() ? nullptr : &*std::prev(after);
    return found != nullptr && found->span.contains(tick) && !found->tombstone && !found->inferred ? found : nullptr;
}

// Drops the states that no version covers any more: their rows were removed by hand.
KnownEvents recall(const Member& member, const std::vector<Draft>& stored, const Policy& policy, bool& is_stale) {
    KnownEvents events;
    for (Event event : member.remembered) {
        if (event.kind == EventKind::Forget) {
            events = {};
        } else {
            event.rank = event.kind == EventKind::WholeState ? rank_of_whole_state : event.rank;
            events.add({event, Origin::Remembered});
        }
    }
    const size_t uncovered = std::erase_if(events.last, [&](const auto& each) {
        return !each.second.is_delete() && live_version_at(stored, policy.grain.floor(each.first)) == nullptr;
    });
    is_stale = uncovered > 0 && std::ranges::all_of(stored, &Draft::inferred);
    return is_stale ? KnownEvents() : events;
}

// Oslo from the 1st until the 5th is deleted on the 5th, unless another event comes by then. Such deletes are never
// remembered, since a later row can fill the gap or move the end.
void derive_ends(EventsByTime& events, const Policy& policy) {
    for (auto each = events.begin(); each != events.end() && !policy.ignores_deletes; ++each) {
        const KnownEvent& event = each->second;
        if (const auto next = std::next(each); event.until && (next == events.end() || next->first > event.until)) {
            if (event.origin == Origin::New && event.until > policy.latest_change_time) {
                throw Refusal{Refusal::Reason::FutureEnd, event.until, {}, {event.own_row}};
            }
            events.emplace_hint(next, *event.until, KnownEvent{{EventKind::Delete, event.until}, Origin::Ended});
        }
    }
}

// Where a version shows a remembered event's values, the version is believed, since it may have been mended by hand.
// The memory supplies the values that no version shows, which a correction or a late event can bring to light.
void prefer_shown_values(EventsByTime& events, const Member& member, const std::vector<Draft>& stored,
                         const Policy& policy) {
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
        is_shown[Untracked] = is_shown[Type2] && std::exchange(begun, covering) != covering;
        // A parent that was unknown may have arrived since.
        is_shown[Type2] = is_shown[Type2] && parents_in(member, policy, states[at]->values) ==
                                                 parents_in(member, policy, covering->values);
        is_shown[Type1] = is_latest;
        is_shown[Type1Current] = is_latest || !covering->span.contains(tick_of(at + 1));
        is_shown[Type0] = at == 0 || policy.refuses_type0_changes;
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
        const Event deletion{.kind = EventKind::Delete, .time = tick, .rank = rank_of_whole_state};
        events.try_emplace(tick, KnownEvent{deletion, Origin::Implied});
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
            const Event state{.kind = EventKind::WholeState,
                              .time = span.from,
                              .values = stored[i].values,
                              .rank = rank_of_whole_state};
            events.try_emplace(span.from, KnownEvent{state, Origin::Implied});
        }
        if (span.to && (i + 1 == stored.size() || stored[i + 1].span.from > *span.to)) {
            imply_delete(events, *span.to, grain);
        }
    }
    return anchors;
}

bool repeats(const Event& observed, const KnownEvent* known) {
    const auto is_known = [&](Group group) {
        return !known->lacks[group] && known->values[group].label == observed.values[group].label;
    };
    return known != nullptr && known->origin == Origin::Remembered && known->is_delete() == observed.is_delete() &&
           (observed.is_delete() || (known->until == observed.until && std::ranges::all_of(all_groups, is_known)));
}

// Takes all events in order. An implied state is remembered, because a later correction may overwrite the version
// that implies it.
void sift(const std::vector<KnownEvent>& events, Member& member, const Policy& policy, EventHistory& history) {
    const bool has_sparse_columns = std::ranges::any_of(policy.lanes, &Lane::is_sparse);
    std::optional<PerGroup<Values>> before;
    for (size_t at = 0; at < events.size(); ++at) {
        KnownEvent event = events[at];
        const bool is_last_of_its_time = at + 1 == events.size() || events[at + 1].time != event.time;
        if (!is_last_of_its_time && !has_sparse_columns) {
            continue;
        }
        if (event.origin == Origin::New || (event.origin == Origin::Implied && !event.is_delete())) {
            history.worth_remembering.push_back(event);
            history.has_news = history.has_news || event.origin == Origin::New;
        }
        if (has_sparse_columns && !event.is_delete()) {
            fill_sparse_columns(member, policy, event, event.own_row, before ? &*before : nullptr);
            before = event.values;
        }
        if (is_last_of_its_time) {
            history.events.push_back(event);
        }
    }
}

}  // namespace

EventHistory gather_events(Member& member, const std::vector<Draft>& stored, const Policy& policy) {
    EventHistory history;
    bool memory_is_stale = false;
    KnownEvents events = recall(member, stored, policy, memory_is_stale);
    std::vector<Origin> origins;
    origins.reserve(member.observed.size());
    for (const Event& event : member.observed) {
        origins.push_back(repeats(event, events.in_place_of(event)) ? Origin::Repeated : Origin::New);
    }
    derive_ends(events.last, policy);
    history.anchors = imply_events(events.last, stored, policy.grain);
    prefer_shown_values(events.last, member, stored, policy);
    std::erase_if(events.last, [](const auto& each) { return each.second.origin == Origin::Ended; });
    for (size_t at = 0; at < origins.size(); ++at) {
        events.add({member.observed[at], origins[at]});
    }
    derive_ends(events.last, policy);
    if (memory_is_stale && !events.last.empty()) {
        const KnownEvent& first = events.last.begin()->second;
        history.worth_remembering.push_back({EventKind::Forget, time_of_forgetting, first.values});
    }
    sift(events.all(), member, policy, history);
    return history;
}

}  // namespace scd
