#include <algorithm>

#include "scd_core/planner/feed_events.hpp"
#include "scd_core/planner/planner.hpp"

namespace scd {
namespace {

using Origin = KnownEvent::Origin;

// From `tick` on the member is in this state, or is deleted when there is none.
struct Change {
    Instant tick;
    const KnownEvent* state;
};

// The last state of a tick wins. A delete after it in the same tick waits for the next, as no row can be taken back.
std::vector<Change> changes_of(const std::vector<KnownEvent>& events, const Policy& policy) {
    std::vector<Change> changes;
    for (auto event = events.begin(); event != events.end();) {
        Change change{policy.grain.floor(*event->time), nullptr};
        for (; event != events.end() && policy.grain.floor(*event->time) == change.tick; ++event) {
            change.state = event->is_delete() ? change.state : &*event;
        }
        if (!changes.empty() && changes.back().tick == change.tick) {
            changes.pop_back();
        }
        changes.push_back(change);
        if (change.state != nullptr && std::prev(event)->is_delete()) {
            changes.push_back({tick_after(change.tick, policy), nullptr});
        }
    }
    return changes;
}

// Lays the changes over the stored rows. Each row stays with the event that began it, so facts keep their meaning.
class TimelineBuilder {
public:
    TimelineBuilder(const std::vector<Draft>& stored, const std::vector<Instant>& anchors, const Policy& policy)
        : stored_(stored), anchors_(anchors), policy_(policy) {}

    std::vector<Draft> build(const std::vector<Change>& changes) {
        for (const Change& change : changes) {
            place_rows_before(change.tick);
            apply(change);
        }
        place_rows_before(Instant::max());
        std::stable_sort(drafts_.begin(), drafts_.end(),
                         [](const Draft& a, const Draft& b) { return a.span.is_before(b.span); });
        return std::move(drafts_);
    }

private:
    void end_open_version(Instant tick) {
        if (open_) {
            drafts_[*open_].span.to = tick;
        }
        open_.reset();
    }

    void begin_version(Instant tick, const PerGroup<Values>& values, bool tombstone, bool has_new_values) {
        const Draft next{.span = {tick}, .tombstone = tombstone, .values = values};
        end_open_version(tick);
        open_ = drafts_.size();
        drafts_.push_back(next);
        has_new_values_ = has_new_values;
    }

    void apply(const Change& change) {
        const Draft* open = open_ ? &drafts_[*open_] : nullptr;
        if (change.state == nullptr) {
            if (!policy_.tombstones) {
                end_open_version(change.tick);
            } else if (open != nullptr && !open->tombstone) {
                begin_version(change.tick, open->values, true, open->origin == nullptr || open->forced[Untracked]);
            }
        } else if (open == nullptr || open->tombstone ||
                   open->values[Type2].label != change.state->values[Type2].label ||
                   (open->origin != nullptr && next_row_ < stored_.size() && anchors_[next_row_] == change.tick)) {
            begin_version(change.tick, change.state->values, false, change.state->origin == Origin::New);
        } else {
            drafts_[*open_].values[Type1Current] = change.state->values[Type1Current];
        }
    }

    void place_rows_before(Instant tick) {
        for (; next_row_ < stored_.size() && anchors_[next_row_] < tick; ++next_row_) {
            place(stored_[next_row_], anchors_[next_row_]);
        }
    }

    void place(const Draft& row, Instant anchor) {
        const bool shares_start = next_row_ + 1 < stored_.size() && stored_[next_row_ + 1].span.from == row.span.from;
        if (shares_start || (row.span.is_empty() && !open_)) {
            drafts_.push_back(row);
            return;
        }
        if (!open_) {
            // A delete replaced the row's own event. It cannot be removed, so it shrinks as far as its ends allow.
            drafts_.push_back(row);
            drafts_.back().span = {anchor, policy_.inclusive_ends ? tick_after(anchor, policy_) : anchor};
            return;
        }
        if (drafts_[*open_].origin != nullptr) {
            begin_version(anchor, drafts_[*open_].values, drafts_[*open_].tombstone, false);
        }
        Draft& draft = drafts_[*open_];
        draft.origin = row.origin;
        draft.forced[Untracked] = has_new_values_ || draft.span.from != anchor || draft.tombstone != row.tombstone ||
                                  draft.values[Type2].label != row.values[Type2].label;
        draft.forced[Untracked] = draft.forced[Untracked] && policy_.has_untracked;
    }

    const std::vector<Draft>& stored_;
    const std::vector<Instant>& anchors_;
    const Policy& policy_;
    std::vector<Draft> drafts_;
    std::optional<size_t> open_;
    bool has_new_values_ = false;
    size_t next_row_ = 0;
};

void share_member_values(std::vector<Draft>& drafts, const std::vector<KnownEvent>& events, const Policy& policy) {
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
    for (Draft& draft : drafts) {
        draft.values[Type1] = latest->values[Type1];
        const bool keeps_type0 = draft.origin != nullptr && first->origin < Origin::Redelivered;
        draft.values[Type0] = (keeps_type0 ? draft.origin->values : first->values)[Type0];
    }
}

// New versions inside a stored row's span take its other columns.
void mark_splits(std::vector<Draft>& drafts, const std::vector<Draft>& stored) {
    auto row = stored.begin();
    for (Draft& draft : drafts) {
        while (row != stored.end() && row->span.to && *row->span.to <= draft.span.from) {
            ++row;
        }
        if (draft.origin == nullptr && row != stored.end() && row->span.contains(draft.span.from) &&
            draft.values[Type2].row == row->values[Type2].row && !draft.tombstone) {
            draft.split_from = row->origin;
        }
    }
}

std::vector<Event> worth_remembering(const EventHistory& history) {
    std::vector<Event> events;
    if (history.memory_is_stale) {
        events.push_back({EventKind::Forget, history.events.front().time, history.events.front().values});
    }
    for (const KnownEvent& event : history.events) {
        if (event.origin != Origin::Remembered && (event.origin != Origin::Implied || !event.is_delete())) {
            events.push_back({event.kind, event.time, event.values});
        }
    }
    return events;
}

}  // namespace

MemberPlan plan_feed(Member& member, const Policy& policy, Counts& counts) {
    settle_events(member.observed, policy);
    std::vector<Draft> stored = draft_as_stored(member.versions);
    const int64_t mended = mend(stored, policy);
    EventHistory history = gather_events(member, stored, policy);
    const std::vector<Change> changes = changes_of(history.events, policy);
    const auto first_state = std::find_if(changes.begin(), changes.end(), [](auto c) { return c.state != nullptr; });

    const bool completes_inferred = !stored.empty() && stored[0].inferred && first_state != changes.end();
    if (completes_inferred) {
        history.anchors[0] = first_state->tick;
    }
    std::vector<Draft> drafts = stored;
    if (stored.empty() || !stored[0].inferred || completes_inferred) {
        drafts = TimelineBuilder(stored, history.anchors, policy).build(changes);
    }
    if (!drafts.empty() && !drafts[0].span.is_empty()) {
        const bool hid_its_start = !stored.empty() && stored[0].span.from < history.anchors[0];
        const bool keeps_start = !stored.empty() && stored[0].span.from == drafts[0].span.from;
        const auto earlier = hid_its_start ? stored[0].span.from : keeps_start ? std::nullopt : policy.first_valid_from;
        drafts[0].span.from = std::min(drafts[0].span.from, earlier.value_or(Instant::max()));
        if (completes_inferred) {
            drafts[0].forced.fill(true);
        }
    }
    share_member_values(drafts, history.events, policy);
    mark_splits(drafts, stored);

    MemberPlan plan{edits_towards(drafts, member.versions, policy, counts)};
    if (!plan.edits.empty()) {
        refuse_unsound(member.versions, policy);
        counts.mended += mended;
    }
    if (!plan.edits.empty() || history.has_news) {
        plan.remember = worth_remembering(history);
    }
    return plan;
}

}  // namespace scd
