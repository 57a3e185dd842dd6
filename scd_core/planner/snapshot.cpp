#include <algorithm>
#include <span>

#include "scd_core/planner/draft.hpp"
#include "scd_core/planner/lanes.hpp"
#include "scd_core/planner/planner.hpp"

namespace scd {
namespace {

// The values that a NULL in a sparse column keeps.
const PerGroup<Values>* latest_values(const std::vector<Version>& versions, const Policy& policy) {
    const Version* latest = nullptr;
    for (const Version& version : versions) {
        const bool counts = !version.inferred && !(policy.withdraws_rows && version.span.is_empty());
        latest = counts && (latest == nullptr || latest->span.is_before(version.span)) ? &version : latest;
    }
    return latest == nullptr ? nullptr : &latest->values;
}

bool is_up_to_date(const std::vector<Version>& versions, const Event& row, const Policy& policy) {
    const auto same = [&](const Version& version, Group group) {
        return version.values[group].label == row.values[group].label;
    };
    bool has_current = false;
    for (const Version& version : versions) {
        const bool is_current = !version.span.to && version.flagged;
        if (row.is_delete()) {
            has_current = has_current || (is_current && !version.tombstone && !version.inferred);
            continue;
        }
        if (is_current && !version.inferred && policy.refuses_type0_changes && !same(version, Type0)) {
            throw Refusal{Refusal::Reason::Type0Changed};
        }
        const bool lacks_number =
            std::ranges::any_of(policy.numbers, [&](Role role) { return !version.numbers[role]; });
        const bool differs = version.tombstone || version.inferred || version.misconverted || !same(version, Type2) ||
                             !same(version, Type1Current);
        if (lacks_number || !same(version, Type1) || (is_current && differs)) {
            return false;
        }
        has_current = has_current || is_current;
    }
    return has_current != row.is_delete();
}

class SnapshotPlanner {
public:
    SnapshotPlanner(const Member& member, const Event& row, const Policy& policy, std::vector<Draft>& drafts)
        : member_(member),
          row_(row),
          policy_(policy),
          grain_(policy.grain),
          load_tick_(grain_.floor(policy.load_time)),
          drafts_(drafts) {}

    std::vector<Event> plan() {
        if (row_.is_delete()) {
            close_absent_member();
        } else if (drafts_.empty()) {
            const Instant time = change_time().value_or(policy_.load_time);
            drafts_.push_back({.span = {policy_.first_valid_from.value_or(grain_.floor(time))}, .values = row_.values});
            remember_start(time);
        } else {
            update_member();
        }
        return std::move(remember_);
    }

private:
    [[nodiscard]] std::optional<Instant> change_time() const {
        if (row_.time > policy_.latest_change_time) {
            throw Refusal{Refusal::Reason::FutureTime, row_.time};
        }
        return row_.time;
    }

    // The row's start hides the true time when @FirstValidFrom replaces it or a coarse grain cuts it.
    void remember_start(Instant time) {
        const Instant stored = drafts_.back().span.from;
        if (stored < grain_.floor(time)) {
            remember_.push_back({EventKind::FirstState, grain_.is_coarse() ? time : grain_.floor(time), row_.values});
        } else if (policy_.dated_by_source && grain_.is_coarse() && stored == grain_.floor(time)) {
            remember_.push_back({EventKind::State, time, row_.values});
        }
    }

    [[nodiscard]] std::optional<Instant> remembered_start(const Draft& version) const {
        const auto describes_it = [&](const Event& event) {
            const Span& span = version.span;
            return event.kind != EventKind::FirstState ? grain_.floor(*event.time) == span.from
                   : &version == &drafts_.back()       ? event.time >= span.from
                                                       : span.contains(*event.time);
        };
        const auto found = std::find_if(member_.remembered.rbegin(), member_.remembered.rend(), describes_it);
        return found == member_.remembered.rend() ? std::nullopt : found->time;
    }

    [[nodiscard]] Instant true_start(const Draft& version) const {
        return grain_.floor(remembered_start(version).value_or(version.span.from));
    }

    // The tick at which the last version began, or was closed.
    [[nodiscard]] Instant latest_tick() const {
        const Draft& last = drafts_.back();
        return last.span.to ? *last.span.to : true_start(last);
    }

    // A change time that has not moved on says nothing about this change.
    [[nodiscard]] bool has_moved_on() const {
        const std::optional<Instant> time = change_time();
        const std::optional<Instant> exact = drafts_.back().span.to ? std::nullopt : remembered_start(drafts_.back());
        return time && (exact && grain_.is_coarse() ? time > exact : grain_.floor(*time) > latest_tick());
    }

    static bool was_loaded(const Draft& version) { return !version.origin->is_adopted; }

    // The last versions, if they have not begun. Adopted history that is merely later than an old extract has begun.
    [[nodiscard]] std::span<Draft> pending_versions() const {
        const auto has_begun = [&](const Draft& version) {
            const Instant start = true_start(version);
            const bool is_ahead = version.origin->span.is_empty() ? start >= load_tick_ : start > load_tick_;
            return version.withdrawn || !is_ahead || (!was_loaded(version) && start <= policy_.clock);
        };
        return {std::find_if(drafts_.rbegin(), drafts_.rend(), has_begun).base(), drafts_.end()};
    }

    [[nodiscard]] Draft* version_before(const Draft& version) const {
        const auto at = static_cast<size_t>(&version - drafts_.data());
        return at == 0 || drafts_[at - 1].withdrawn ? nullptr : &drafts_[at - 1];
    }

    // Starts the first pending version at `time`, or as soon after it as the version before allows. With ticks of a
    // day, Oslo since the 1st, and Bern pending from the 20th: a `time` of the 5th ends Oslo and starts Bern then.
    // A `time` of the 1st gives the 2nd, since Oslo keeps its day.
    void bring_forward(std::span<Draft> pending, Instant time) {
        Instant start = grain_.floor(time);
        start = pending.size() > 1 ? std::min(start, pending[0].span.from) : start;
        Draft* before = version_before(pending[0]);
        if (pending[0].span.from < true_start(pending[0])) {
            start = pending[0].span.from;  // it is @FirstValidFrom
        } else if (before != nullptr && before->span.to > load_tick_) {
            before->span.to = start = std::max(start, tick_after(true_start(*before), policy_));
        } else if (before != nullptr) {
            start = std::max(start, *before->span.to);
        }
        pending[0].span.from = start;
        for (size_t i = 1; i < pending.size(); ++i) {
            pending[i - 1].span.to = pending[i].span.from;
        }
    }

    void overwrite(Draft& version) const {
        const Values first_values = version.values[Type0];
        version.values = row_.values;
        version.values[Type0] = first_values;
        version.forced[Untracked] = policy_.has_untracked;
        version.tombstone = false;
    }

    // Oslo since the 1st, Bern pending from the 20th, and a load of the 5th that says Riga: Bern never held, so its row
    // becomes Riga from the 5th. If Oslo too began on the 5th, both rows become Riga, the second from the 6th.
    void replace_pending(std::span<Draft> pending) {
        Draft* before = version_before(pending[0]);
        const bool is_in_effect = before != nullptr && before->span.to > load_tick_;
        const Instant latest = before == nullptr ? Instant::min()
                               : is_in_effect    ? true_start(*before)
                                                 : *before->span.to;
        const std::optional<Instant> dated = change_time();
        const Instant time = dated && grain_.floor(*dated) > latest ? *dated : policy_.load_time;
        if (is_in_effect && latest == grain_.floor(time)) {
            overwrite(*before);  // the last value of a tick wins
        }
        bring_forward(pending, time);
        for (Draft& version : pending) {
            overwrite(version);
        }
        if (pending.size() == 1) {
            remember_start(time);
        }
    }

    // No row is ever removed, so a pending version becomes the tombstone, or shrinks as far as its ends allow.
    // Oslo since the 1st, Bern pending from the 20th, and a delete on the 5th: Oslo ends on the 5th, and Bern's row
    // lasts from the 5th to the 5th.
    void cancel_pending(std::span<Draft> pending) {
        bring_forward(pending, policy_.load_time);
        Instant start = pending[0].span.from;
        for (Draft& version : pending) {
            const Draft* before = version_before(version);
            if (before != nullptr && policy_.tombstones) {
                version.span.from = start;
                version.tombstone = true;
                version.values = before->values;
                version.forced[Untracked] = policy_.has_untracked;
                start = version.span.to.value_or(start);
            } else {
                const Instant next = std::max(load_tick_, tick_after(start, policy_));
                version.span = {start, before == nullptr || policy_.inclusive_ends ? next : start};
                start = next;
            }
        }
    }

    void close_absent_member() {
        if (drafts_.back().span.to) {
            return;
        }
        if (has_moved_on()) {
            drafts_.back().span.to = std::max(grain_.floor(*row_.time), tick_after(latest_tick(), policy_));
        } else if (const std::span<Draft> pending = pending_versions(); !pending.empty()) {
            cancel_pending(pending);
        } else {
            drafts_.back().span.to = std::max(load_tick_, tick_after(latest_tick(), policy_));
        }
        if (const Draft& last = drafts_.back(); last.span.to && policy_.tombstones) {
            drafts_.push_back({.span = {*last.span.to}, .tombstone = true, .values = last.values});
        }
    }

    // The member left in this very tick, or its last version never began.
    [[nodiscard]] bool has_end_to_take_back() const {
        const Draft& last = drafts_.back();
        const bool left_this_tick = last.span.to == grain_.next(load_tick_);
        return last.span.to && ((left_this_tick && was_loaded(last)) || !pending_versions().empty());
    }

    void update_member() {
        for (Draft& draft : drafts_) {
            draft.values[Type1] = row_.values[Type1];
        }
        Draft& last = drafts_.back();
        if (policy_.refuses_type0_changes && !last.inferred && last.values[Type0].label != row_.values[Type0].label) {
            throw Refusal{Refusal::Reason::Type0Changed};
        }
        const bool returns_at_once = has_end_to_take_back();
        if (returns_at_once) {
            last.span.to.reset();
        }
        const bool differs = last.span.to || last.tombstone || last.values[Type2].label != row_.values[Type2].label;
        const std::span<Draft> pending = pending_versions();
        if (last.inferred) {
            last.inferred = false;
            last.values = row_.values;
            last.forced.fill(true);
            remember_start(change_time().value_or(policy_.load_time));
        } else if (!pending.empty() && (returns_at_once || (differs && !has_moved_on()))) {
            replace_pending(pending);
        } else if (differs) {
            start_version();
        } else {
            last.values[Type1Current] = row_.values[Type1Current];
        }
    }

    // Oslo began on the 3rd. Bern dated the 7th ends it on the 7th. Bern dated the 2nd has not moved on, so it starts
    // at the load's time; and if that is the 3rd as well, it overwrites Oslo, since a tick holds one version.
    void start_version() {
        const Instant time = has_moved_on() ? *row_.time : policy_.load_time;
        const Instant latest = latest_tick();
        Instant start = grain_.floor(time);
        Draft& last = drafts_.back();
        if (start == latest && !last.span.to) {
            overwrite(last);
        } else {
            if (last.span.to) {
                start = std::max(start, last.span.is_empty() ? tick_after(latest, policy_) : latest);
            } else {
                last.span.to = start = std::max(start, tick_after(latest, policy_));
            }
            if (start > policy_.latest_change_time) {
                throw Refusal{Refusal::Reason::PushedIntoFuture, start};
            }
            Draft next{.span = {start}, .values = row_.values};
            next.values[Type0] = last.values[Type0];
            drafts_.push_back(next);
        }
        remember_start(time);
    }

    const Member& member_;
    const Event& row_;
    const Policy& policy_;
    const Grain& grain_;
    const Instant load_tick_;
    std::vector<Draft>& drafts_;
    std::vector<Event> remember_;
};

}  // namespace

MemberPlan plan_inferred(Member& member, const Policy& policy, Counts& counts) {
    if (!member.versions.empty()) {
        return {};
    }
    const Draft placeholder{.span = {policy.first_valid_from.value_or(sql_epoch)},
                            .inferred = true,
                            .values = member.observed.at(0).values};
    return {edits_towards({placeholder}, member, policy, counts)};
}

MemberPlan plan_snapshot(Member& member, const Policy& policy, Counts& counts) {
    if (member.observed.empty()) {
        return {};
    }
    Event row = single_row(member.observed);
    if (!policy.lanes.empty() && !row.is_delete()) {
        fill_sparse_columns(member, policy, row, row.values[Untracked].row, latest_values(member.versions, policy));
    }
    if (is_up_to_date(member.versions, row, policy)) {
        return {};
    }
    refuse_unsound(member.versions, policy);
    std::vector<Draft> drafts = draft_as_stored(member.versions, policy);
    counts.mended += mend(drafts, policy);
    std::vector<Event> remember = SnapshotPlanner(member, row, policy, drafts).plan();
    return {edits_towards(drafts, member, policy, counts), std::move(remember), std::move(drafts)};
}

}  // namespace scd
