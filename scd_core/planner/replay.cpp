#include "scd_core/planner/replay.hpp"

#include <algorithm>

#include "scd_core/planner/draft.hpp"

namespace scd {
namespace {

// From `tick` on the member is in this state, or is deleted when there is none.
struct Turn {
    Instant tick;
    const KnownEvent* state;
};

// The last state of a tick wins. A delete after it in that tick waits for the next, so that the state has a version.
// With ticks of a day, Oslo at 09:00, Bern at 10:00 and a delete at 11:00 are Bern that day, and deleted from the next.
std::vector<Turn> turns_of(const std::vector<KnownEvent>& events, const Policy& policy) {
    std::vector<Turn> turns;
    for (auto event = events.begin(); event != events.end();) {
        Turn turn{policy.grain.floor(*event->time), nullptr};
        for (; event != events.end() && policy.grain.floor(*event->time) == turn.tick; ++event) {
            turn.state = event->is_delete() ? turn.state : &*event;
        }
        if (!turns.empty() && turns.back().tick == turn.tick) {
            turns.pop_back();
        }
        turns.push_back(turn);
        if (turn.state != nullptr && std::prev(event)->is_delete()) {
            turns.push_back({tick_after(turn.tick, policy), nullptr});
        }
    }
    return turns;
}

// A feed never leaves like versions side by side. Those that it finds were adopted, and may differ in other columns.
std::vector<Instant> starts_of_like_versions(const std::vector<Draft>& stored) {
    std::vector<Instant> starts;
    for (size_t i = 1; i < stored.size(); ++i) {
        const Draft& before = stored[i - 1];
        if (before.span.to == stored[i].span.from && before.tombstone == stored[i].tombstone &&
            before.values[Type2].label == stored[i].values[Type2].label) {
            starts.push_back(stored[i].span.from);
        }
    }
    return starts;
}

std::vector<Draft> versions_from(const std::vector<Turn>& turns, const std::vector<Instant>& kept_starts,
                                 const Policy& policy) {
    std::vector<Draft> versions;
    for (const Turn& turn : turns) {
        Draft* open = versions.empty() || versions.back().span.to ? nullptr : &versions.back();
        const bool is_delete = turn.state == nullptr;
        if (open == nullptr) {
            if (!is_delete) {
                versions.push_back({.span = {turn.tick}, .values = turn.state->values});
            }
            continue;
        }
        const PerGroup<Values> values = is_delete ? open->values : turn.state->values;
        if (open->tombstone == is_delete && open->values[Type2].label == values[Type2].label &&
            !std::ranges::binary_search(kept_starts, turn.tick)) {
            if (open->values[Type1Current].label != values[Type1Current].label) {
                open->overwritten.emplace_back(turn.tick, open->values[Type1Current]);
            }
            open->values[Type1Current] = values[Type1Current];
            continue;
        }
        open->span.to = turn.tick;
        if (!is_delete || policy.tombstones) {
            versions.push_back({.span = {turn.tick}, .tombstone = is_delete, .values = values});
        }
    }
    return versions;
}

}  // namespace

std::vector<Draft> replay(const std::vector<KnownEvent>& events, const std::vector<Draft>& stored,
                          const Policy& policy) {
    return versions_from(turns_of(events, policy), starts_of_like_versions(stored), policy);
}

void extend_first_version(Draft& first, const std::vector<Draft>& stored, Instant anchor, const Policy& policy) {
    if (!stored.empty() && stored[0].span.from < anchor) {
        first.span.from = std::min(first.span.from, stored[0].span.from);
    } else if (policy.first_valid_from && (stored.empty() || stored[0].span.from != first.span.from)) {
        first.span.from = std::min(first.span.from, *policy.first_valid_from);
    }
}

void share_member_values(std::vector<Draft>& drafts, const std::vector<Draft>& stored,
                         const std::vector<KnownEvent>& events, const Policy& policy) {
    const auto is_state = [](const KnownEvent& event) { return !event.is_delete(); };
    const auto first = std::find_if(events.begin(), events.end(), is_state);
    if (first == events.end()) {
        return;
    }
    const auto changes_type0 = [&](const KnownEvent& event) {
        return is_state(event) && event.values[Type0].label != first->values[Type0].label;
    };
    if (policy.refuses_type0_changes && std::any_of(first, events.end(), changes_type0)) {
        throw Refusal{Refusal::Reason::Type0Changed};
    }
    const auto latest = std::find_if(events.rbegin(), events.rend(), is_state);
    // Adopted versions may disagree on a Type 0 value. They keep theirs until the first value changes.
    const bool keeps_type0 =
        !stored.empty() && !stored[0].inferred && stored[0].values[Type0].label == first->values[Type0].label;
    for (Draft& draft : drafts) {
        draft.values[Type1] = latest->values[Type1];
        draft.values[Type0] = (keeps_type0 && draft.origin != nullptr ? draft.origin->values : first->values)[Type0];
    }
}

void mark_splits(std::vector<Draft>& versions, const std::vector<Draft>& stored) {
    auto row = stored.begin();
    for (Draft& draft : versions) {
        while (row != stored.end() && row->span.to && *row->span.to <= draft.span.from) {
            ++row;
        }
        if (draft.origin == nullptr && row != stored.end() && row->span.contains(draft.span.from) &&
            draft.values[Type2].row == row->values[Type2].row && !draft.tombstone) {
            draft.split_from = row->origin;
        }
    }
}

std::vector<Draft> set_aside(std::vector<Draft>& stored) {
    std::vector<Draft> aside;
    for (size_t i = 0; i < stored.size(); ++i) {
        // Of adopted rows with one start, the last is the version.
        if (stored[i].withdrawn || (i + 1 < stored.size() && stored[i + 1].span.from == stored[i].span.from)) {
            stored[i].withdrawn = true;
            aside.push_back(stored[i]);
        }
    }
    std::erase_if(stored, [](const Draft& row) { return row.withdrawn; });
    return aside;
}

}  // namespace scd
