// A feed is planned in two steps. The events alone say which versions the member should have, so neither their order
// nor their batching can matter. The stored rows are then dealt out to those versions.

#include <algorithm>

#include "scd_core/planner/dealing.hpp"
#include "scd_core/planner/feed_events.hpp"
#include "scd_core/planner/planner.hpp"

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

// A stored row, and the tick of the event that began it.
struct AnchoredRow {
    Instant anchor;
    const Draft* row;
};

// Each row stays with the event that began it, so that facts keep their meaning. A version takes the row that began at
// its start, or else the first that began within it. No row is removed: the others are withdrawn, and returned.
// Say rows 1, 2 and 3 hold Oslo from the 1st, Bern from the 5th and Oslo from the 9th, and the event of the 5th is
// corrected to Oslo. One version is left, which takes row 1. Rows 2 and 3 say Oslo, and end where they start.
std::vector<Draft> deal_by_anchor(std::vector<Draft>& versions, const std::vector<AnchoredRow>& rows,
                                  const Policy& policy) {
    std::vector<Draft> withdrawn;
    auto version = versions.begin();
    for (const auto& [anchor, row] : rows) {
        version = std::find_if(version, versions.end(),
                               [at = anchor](const Draft& each) { return !each.span.to || at < each.span.to; });
        const bool is_covered = version != versions.end() && version->span.contains(anchor);
        if (is_covered && version->origin == nullptr && (!row->withdrawn || anchor == version->span.from)) {
            take_row(*version, *row, anchor, policy);
            continue;
        }
        withdrawn.push_back(withdraw(*row, anchor, is_covered ? &*version : nullptr));
    }
    return withdrawn;
}

// The first version starts before its event if the stored one did, or if @FirstValidFrom says so.
void extend_first_version(Draft& first, const std::vector<Draft>& stored, const EventHistory& history,
                          const Policy& policy) {
    if (!stored.empty() && stored[0].span.from < history.anchors[0]) {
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

// New versions that resume a stored row's values, inside its span, take its other columns.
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

// Returns the rows that have no place among the versions, and leaves the others in `stored`.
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

std::vector<Draft> redraft(const std::vector<Draft>& stored, const std::vector<Draft>& aside, EventHistory& history,
                           const Policy& policy) {
    std::vector<Draft> versions =
        versions_from(turns_of(history.events, policy), starts_of_like_versions(stored), policy);
    const bool is_inferred = !stored.empty() && stored[0].inferred;
    if (is_inferred) {
        if (versions.empty()) {
            return stored;
        }
        history.anchors[0] = versions[0].span.from;
    }
    std::vector<AnchoredRow> rows;
    rows.reserve(stored.size() + aside.size());
    for (size_t i = 0; i < stored.size(); ++i) {
        rows.push_back({history.anchors[i], &stored[i]});
    }
    for (const Draft& row : aside) {
        rows.push_back({row.span.from, &row});
    }
    std::ranges::stable_sort(rows, {}, &AnchoredRow::anchor);
    std::vector<Draft> drafts = deal_by_anchor(versions, rows, policy);
    if (!versions.empty()) {
        extend_first_version(versions[0], stored, history, policy);
    }
    mark_splits(versions, stored);
    drafts.insert(drafts.end(), versions.begin(), versions.end());
    share_member_values(drafts, stored, history.events, policy);
    return drafts;
}

}  // namespace

MemberPlan plan_feed(Member& member, const Policy& policy, Counts& counts) {
    settle_events(member.observed, policy);
    std::vector<Draft> stored = draft_as_stored(member.versions, policy);
    const int64_t mended = mend(stored, policy);
    const std::vector<Draft> aside = set_aside(stored);
    EventHistory history = gather_events(member, stored, policy);

    MemberPlan plan = plan_towards(redraft(stored, aside, history, policy), mended, member, policy, counts);
    if (!plan.edits.empty() || history.has_news) {
        plan.remember = std::move(history.worth_remembering);
    }
    return plan;
}

MemberPlan plan_history(Member& member, const Policy& policy, Counts& counts) {
    settle_events(member.observed, policy);
    if (member.observed.empty()) {
        return {};
    }
    std::vector<Draft> stored = draft_as_stored(member.versions, policy);
    set_aside(stored);
    const std::vector<KnownEvent> events = gather_events(member, {}, policy).events;
    std::vector<Draft> versions = versions_from(turns_of(events, policy), starts_of_like_versions(stored), policy);
    const bool is_inferred = !stored.empty() && stored[0].inferred;
    if (versions.empty() && is_inferred) {
        return {};
    }
    if (!versions.empty()) {
        Instant& start = versions[0].span.from;
        start = std::min(start, is_inferred ? stored[0].span.from : policy.first_valid_from.value_or(start));
    }
    std::vector<Draft> drafts = deal_rows(std::move(versions), member.versions, policy);
    share_member_values(drafts, stored, events, policy);
    return plan_towards(std::move(drafts), 0, member, policy, counts);
}

}  // namespace scd
