// A snapshot of the past becomes two events among those that the member's versions imply: its own row, and a return to
// what the next snapshot said. With Bern from the 1st, a snapshot loaded on the 3rd, and Riga restated for the 2nd:
//
//     1st Bern    2nd Riga    3rd Bern
#include <algorithm>
#include <map>

#include "scd_core/planner/dealing.hpp"
#include "scd_core/planner/draft.hpp"
#include "scd_core/planner/lanes.hpp"
#include "scd_core/planner/planner.hpp"
#include "scd_core/planner/replay.hpp"

namespace scd {
namespace {

class Restater {
public:
    Restater(Member& member, const std::vector<Draft>& stored, const Policy& policy)
        : member_(member), stored_(stored), policy_(policy), tick_(policy.grain.floor(policy.load_time)) {
        for (const Draft& version : stored) {
            note(version);
        }
    }

    // The tick at which a snapshot first showed the member, which @FirstValidFrom may hide.
    [[nodiscard]] Instant first_seen() const {
        if (stored_.empty()) {
            return tick_;
        }
        const auto found = std::find_if(member_.remembered.rbegin(), member_.remembered.rend(),
                                        [](const Event& event) { return event.kind == EventKind::FirstState; });
        const bool is_hidden = found != member_.remembered.rend() && stored_[0].span.contains(*found->time);
        return is_hidden ? policy_.grain.floor(*found->time) : stored_[0].span.from;
    }

    [[nodiscard]] bool is_live() const { return state_at(tick_) != nullptr; }

    std::vector<KnownEvent> events_with(Event row) {
        keep_next_snapshot();
        if (policy_.neighbours.is_replaced) {
            forget_replaced_snapshot();
        }
        const Instant start = start_of(row);
        const PerGroup<Values>* held = state_at(start);
        if (!row.is_delete()) {
            if (!policy_.lanes.empty()) {
                fill_sparse_columns(member_, policy_, row, row.values[Untracked].row, held);
            }
            steps_[start] = {row.values};
        } else if (!policy_.ignores_deletes) {
            // A version that began in this very tick keeps it.
            steps_.try_emplace(held != nullptr && steps_.contains(start) ? tick_after(start, policy_) : start);
        }
        std::vector<KnownEvent> events;
        events.reserve(steps_.size());
        for (const auto& [tick, step] : steps_) {
            events.push_back(
                {{step.state ? EventKind::State : EventKind::Delete, tick, step.state.value_or(PerGroup<Values>())},
                 KnownEvent::Origin::Implied});
        }
        return events;
    }

private:
    struct Step {
        std::optional<PerGroup<Values>> state;  // empty for a delete
        bool is_adopted = false;
    };

    void note(const Draft& version) {
        if (version.inferred) {
            return;
        }
        const bool is_adopted = version.origin->is_adopted;
        steps_[&version == stored_.data() ? first_seen() : version.span.from] = {
            version.tombstone ? std::nullopt : std::optional(version.values), is_adopted};
        if (version.span.to) {
            steps_[*version.span.to] = {std::nullopt,
                                        is_adopted && !policy_.neighbours.previous && version.span.to < tick_};
        }
    }

    [[nodiscard]] const PerGroup<Values>* state_at(Instant tick) const {
        const auto after = steps_.upper_bound(tick);
        return after == steps_.begin() || !std::prev(after)->second.state ? nullptr : &*std::prev(after)->second.state;
    }

    // A version that starts before the next snapshot was adopted, or dated by its source row, and so knows better.
    void keep_next_snapshot() {
        if (!policy_.neighbours.next) {
            return;
        }
        const Instant next = policy_.grain.floor(*policy_.neighbours.next);
        if (const auto later = steps_.upper_bound(tick_); later != steps_.end() && later->first <= next) {
            return;
        }
        if (const PerGroup<Values>* held = state_at(next)) {
            steps_[next] = {*held};
        } else if (!policy_.ignores_deletes) {
            steps_[next] = {};
        }
    }

    // Its rows may have been dated at any time since the snapshot before it.
    void forget_replaced_snapshot() {
        Instant since = policy_.grain.floor(policy_.neighbours.previous.value_or(first_instant));
        since = policy_.dated_by_source ? since : std::max(since, policy_.grain.previous(tick_));
        std::erase_if(steps_, [&](const auto& step) {
            return step.first > since && step.first <= tick_ && !step.second.is_adopted;
        });
    }

    // As in any snapshot, a change time counts if it has moved on.
    [[nodiscard]] Instant start_of(const Event& row) const {
        const Instant dated = policy_.grain.floor(row.time.value_or(tick_));
        const bool has_moved_on = dated < tick_ && steps_.lower_bound(dated) == steps_.upper_bound(tick_);
        return has_moved_on ? dated : tick_;
    }

    Member& member_;
    const std::vector<Draft>& stored_;
    const Policy& policy_;
    const Instant tick_;
    std::map<Instant, Step> steps_;
};

}  // namespace

MemberPlan plan_restatement(Member& member, const Policy& policy, Counts& counts) {
    const std::optional<Instant>& next = policy.neighbours.next;
    // The last snapshot of a tick wins.
    if (member.observed.empty() || (next && policy.grain.floor(*next) == policy.grain.floor(policy.load_time))) {
        return {};
    }
    const Event row = single_row(member.observed);
    std::vector<Draft> stored = draft_as_stored(member.versions, policy);
    const int64_t mended = mend(stored, policy);
    set_aside(stored);
    const bool is_inferred = !stored.empty() && stored[0].inferred;
    if (is_inferred && row.is_delete()) {
        return {};
    }

    Restater restater(member, stored, policy);
    counts.interrupted_members += static_cast<int>(row.is_delete() && !policy.ignores_deletes && restater.is_live());
    const std::vector<KnownEvent> events = restater.events_with(row);
    std::vector<Draft> versions = replay(events, stored, policy);
    std::vector<Event> remember;
    if (!versions.empty()) {
        const Instant first_seen = versions[0].span.from;
        extend_first_version(versions[0], stored, is_inferred ? first_seen : restater.first_seen(), policy);
        if (versions[0].span.from < first_seen && (stored.empty() || first_seen != restater.first_seen())) {
            remember.push_back({EventKind::FirstState, first_seen});
        }
    }
    mark_splits(versions, stored);
    std::vector<Draft> drafts = deal_rows(std::move(versions), member.versions, policy);
    share_member_values(drafts, stored, events, policy);
    MemberPlan plan = plan_towards(std::move(drafts), mended, member, policy, counts);
    plan.remember = std::move(remember);
    return plan;
}

}  // namespace scd
