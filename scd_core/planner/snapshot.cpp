#include <algorithm>

#include "scd_core/planner/draft.hpp"
#include "scd_core/planner/planner.hpp"

namespace scd {
namespace {

// Copies that agree are one row, dated by the earliest of them.
const Event& single_row(const std::vector<Event>& observed) {
    const Event* earliest = &observed.front();
    for (const Event& copy : observed) {
        if (!agree(*earliest, copy)) {
            throw Refusal{Refusal::Reason::Duplicate};
        }
        earliest = copy.time && (!earliest->time || copy.time < earliest->time) ? &copy : earliest;
    }
    return *earliest;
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
            (policy.numbers_versions && !version.number) || (policy.has_durable_key && !version.durable_key);
        const bool differs =
            version.tombstone || version.inferred || !same(version, Type2) || !same(version, Type1Current);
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
        : member_(member), row_(row), policy_(policy), grain_(policy.grain), drafts_(drafts) {}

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

    [[nodiscard]] std::optional<Instant> remembered_start() const {
        const auto describes_last = [&](const Event& event) {
            const Instant stored = drafts_.back().span.from;
            return event.kind == EventKind::FirstState ? event.time >= stored : grain_.floor(*event.time) == stored;
        };
        const auto found = std::find_if(member_.remembered.rbegin(), member_.remembered.rend(), describes_last);
        return found == member_.remembered.rend() ? std::nullopt : found->time;
    }

    // The tick at which the last version began, or was closed.
    [[nodiscard]] Instant latest_tick() const {
        const Span& last = drafts_.back().span;
        return last.to.value_or(grain_.floor(remembered_start().value_or(last.from)));
    }

    // A change time that has not moved on says nothing about this change.
    [[nodiscard]] Instant time_of_change() const {
        const std::optional<Instant> time = change_time();
        const std::optional<Instant> exact = drafts_.back().span.to ? std::nullopt : remembered_start();
        const bool moved_on =
            time && (exact && grain_.is_coarse() ? time > exact : grain_.floor(*time) > latest_tick());
        return moved_on ? *time : policy_.load_time;
    }

    void close_absent_member() {
        if (drafts_.back().span.to) {
            return;
        }
        const Instant end = std::max(grain_.floor(policy_.load_time), tick_after(latest_tick(), policy_));
        drafts_.back().span.to = end;
        if (policy_.tombstones) {
            drafts_.push_back({.span = {end}, .tombstone = true, .values = drafts_.back().values});
        }
    }

    void update_member() {
        for (Draft& draft : drafts_) {
            draft.values[Type1] = row_.values[Type1];
        }
        Draft& last = drafts_.back();
        if (policy_.refuses_type0_changes && !last.inferred && last.values[Type0].label != row_.values[Type0].label) {
            throw Refusal{Refusal::Reason::Type0Changed};
        }
        if (last.inferred) {
            last.inferred = false;
            last.values = row_.values;
            last.forced.fill(true);
            remember_start(change_time().value_or(policy_.load_time));
        } else if (last.span.to || last.tombstone || last.values[Type2].label != row_.values[Type2].label) {
            start_version();
        } else {
            last.values[Type1Current] = row_.values[Type1Current];
        }
    }

    void start_version() {
        const Instant time = time_of_change();
        const Instant latest = latest_tick();
        Instant start = grain_.floor(time);
        Draft& last = drafts_.back();
        PerGroup<Values> values = row_.values;
        values[Type0] = last.values[Type0];
        if (start == latest && !last.span.to) {
            last.values = values;
            last.forced[Untracked] = policy_.has_untracked;
            last.tombstone = false;
        } else {
            if (last.span.to) {
                start = std::max(start, last.span.is_empty() ? tick_after(latest, policy_) : latest);
            } else {
                last.span.to = start = std::max(start, tick_after(latest, policy_));
            }
            drafts_.push_back({.span = {start}, .values = values});
        }
        remember_start(time);
    }

    const Member& member_;
    const Event& row_;
    const Policy& policy_;
    const Grain& grain_;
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
    return {edits_towards({placeholder}, {}, policy, counts)};
}

MemberPlan plan_snapshot(Member& member, const Policy& policy, Counts& counts) {
    const Event& row = single_row(member.observed);
    if (is_up_to_date(member.versions, row, policy)) {
        return {};
    }
    refuse_unsound(member.versions, policy);
    std::vector<Draft> drafts = draft_as_stored(member.versions);
    counts.mended += mend(drafts, policy);
    std::vector<Event> remember = SnapshotPlanner(member, row, policy, drafts).plan();
    return {edits_towards(drafts, member.versions, policy, counts), std::move(remember)};
}

}  // namespace scd
