#include "scd_core/planner/draft.hpp"

#include <algorithm>
#include <set>
#include <utility>

#include "scd_core/planner/previous_values.hpp"

namespace scd {
namespace {

void refuse_bad_ids(const std::vector<Version>& versions) {
    std::vector<std::optional<VersionId>> ids;
    std::ranges::transform(versions, std::back_inserter(ids), &Version::id);
    std::ranges::sort(ids);
    if (!ids.empty() && (!ids.front() || std::ranges::adjacent_find(ids) != ids.end())) {
        throw Refusal{Refusal::Reason::BadKey};
    }
}

template <typename IsBad>
void refuse_any(const std::vector<Event>& events, Refusal::Reason reason, IsBad is_bad) {
    Refusal refusal{reason};
    for (const Event& event : events) {
        if (is_bad(event)) {
            refusal.time = refusal.rows.empty() ? event.time : refusal.time;
            refusal.rows.push_back(event.values[Untracked].row);
        }
    }
    if (!refusal.rows.empty()) {
        throw Refusal(refusal);
    }
}

// Gives a member's drafts their numbers, in order.
class Numbering {
public:
    explicit Numbering(const std::vector<Version>& versions) {
        for (const Version& version : versions) {
            durable_key_ = durable_key_ ? durable_key_ : version.numbers[DurableKey];
        }
    }

    Numbers number_version(const Draft& draft) {
        Numbers numbers;
        // The versions before it may not have been read.
        if (const Version* stored = draft.origin;
            stored != nullptr && stored->is_at_horizon && !draft.withdrawn && versions_so_far_ == 0) {
            versions_so_far_ = stored->numbers[VersionNumber].value_or(1) - 1;
        }
        numbers[VersionNumber] = draft.withdrawn ? number_of_withdrawn(*draft.origin) : ++versions_so_far_;
        numbers[DurableKey] = durable_key_;
        return numbers;
    }

private:
    // A row that had no length already may be an adopted one, whose number is not ours to change.
    static int64_t number_of_withdrawn(const Version& stored) {
        return stored.span.is_empty() ? stored.numbers[VersionNumber].value_or(0) : 0;
    }

    std::optional<int64_t> durable_key_;
    int64_t versions_so_far_ = 0;
};

// Completes `edit` as the change that turns a stored row into its draft. False if there is none.
bool find_change(const Draft& draft, const Policy& policy, Edit& edit, Counts& counts) {
    const Version& stored = *draft.origin;
    bool overwrites = false;
    for (const Group group : all_groups) {
        if (draft.forced[group] || draft.values[group].label != stored.values[group].label ||
            (group == Type2 && stored.misconverted)) {
            edit.rows[group] = draft.values[group].row;
            overwrites = true;
        }
    }
    for (size_t at = 0; at < edit.links.size(); ++at) {
        if (edit.links[at] == stored.links[at]) {
            edit.links[at].reset();
        }
        overwrites = overwrites || edit.links[at];
    }
    edit.id = stored.id;
    edit.moves_start = draft.span.from != stored.span.from;
    edit.moves_end = draft.span.to != stored.span.to;
    const bool closes = !stored.span.to && draft.span.to;
    if (closes && stored.looks_special) {
        throw Refusal{.reason = Refusal::Reason::LowKey, .id = stored.id.value()};
    }
    const auto renumbers = [&](Role role) { return !edit.numbers[role] || edit.numbers[role] != stored.numbers[role]; };
    const bool rewrites = overwrites || draft.touched || !edit.previous.empty() || edit.moves_start ||
                          draft.tombstone != stored.tombstone || draft.inferred != stored.inferred ||
                          std::ranges::any_of(policy.numbers, renumbers);
    edit.action = closes && !rewrites ? Edit::Action::Close : Edit::Action::Rewrite;
    counts.expired += static_cast<int>(closes);
    counts.overwritten += static_cast<int>(overwrites);
    counts.current_gain += static_cast<int>(!draft.span.to) - static_cast<int>(!stored.span.to && stored.flagged);
    return rewrites || edit.moves_end || stored.flagged != !draft.span.to;
}

}  // namespace

Draft draft_of(const Version& stored) {
    return {.origin = &stored,
            .span = stored.span,
            .tombstone = stored.tombstone,
            .inferred = stored.inferred,
            .values = stored.values};
}

std::vector<Draft> draft_as_stored(std::vector<Version>& versions, const Policy& policy) {
    std::sort(versions.begin(), versions.end(), [](const Version& a, const Version& b) {
        return a.span == b.span ? a.id < b.id : a.span.is_before(b.span);
    });
    std::vector<Draft> drafts;
    drafts.reserve(versions.size() + 1);
    const Span* covering = nullptr;
    for (const Version& version : versions) {
        const bool is_withdrawn =
            version.span.to == version.span.from &&
            (policy.withdraws_rows || (covering != nullptr && covering->contains(version.span.from)));
        covering = is_withdrawn ? covering : &version.span;
        drafts.emplace_back(draft_of(version)).withdrawn = is_withdrawn;
    }
    if (std::ranges::any_of(drafts, &Draft::withdrawn)) {
        std::stable_partition(drafts.begin(), drafts.end(), [](const Draft& draft) { return draft.withdrawn; });
    }
    return drafts;
}

bool ends_before_start(const Span& span, const Policy& policy) {
    return span.to && (policy.inclusive_ends ? *span.to <= span.from : *span.to < span.from);
}

int64_t mend(std::vector<Draft>& drafts, const Policy& policy) {
    int64_t mended = 0;
    for (size_t i = 0; i < drafts.size(); ++i) {
        if (drafts[i].withdrawn) {
            continue;
        }
        Span& span = drafts[i].span;
        const bool backwards = ends_before_start(span, policy);
        std::optional<Instant> end = span.to;
        if (i + 1 == drafts.size()) {
            end = backwards && policy.mends_last_end ? tick_after(span.from, policy) : end;
        } else if (const Instant next = drafts[i + 1].span.from; backwards || span.contains(next)) {
            // An inclusive end cannot give way to a version with the same start, so it keeps that one tick.
            const bool shares_start = policy.inclusive_ends && next == span.from;
            end = !shares_start ? next : backwards ? end : tick_after(next, policy);
        }
        mended += static_cast<int>(std::exchange(span.to, end) != end);
    }
    return mended;
}

void settle_events(std::vector<Event>& events, const Policy& policy) {
    const auto place = [](const Event& event) { return std::pair(event.time, event.rank); };
    std::erase_if(events, [](const Event& event) { return event.until && event.until == event.time; });
    std::ranges::stable_sort(events, {}, place);
    refuse_any(events, Refusal::Reason::NoTime, [](const Event& event) { return !event.time; });
    refuse_any(events, Refusal::Reason::FutureTime,
               [&](const Event& event) { return event.time > policy.latest_change_time; });
    refuse_any(events, Refusal::Reason::BackwardRow,
               [](const Event& event) { return event.until && event.until < event.time; });

    std::set<std::pair<std::optional<Instant>, int64_t>> disputed;
    for (size_t at = 1; at < events.size(); ++at) {
        if (place(events[at - 1]) == place(events[at]) && !agree(events[at - 1], events[at])) {
            disputed.insert(place(events[at]));
        }
    }
    refuse_any(events, Refusal::Reason::Duplicate, [&](const Event& event) { return disputed.contains(place(event)); });
    const auto is_copy = [&](const Event& kept, const Event& other) { return place(kept) == place(other); };
    events.erase(std::unique(events.begin(), events.end(), is_copy), events.end());
}

bool agree(const Event& left, const Event& right) {
    if (left.is_delete() || right.is_delete()) {
        return left.kind == right.kind;
    }
    return left.until == right.until && std::all_of(compared_groups.begin(), compared_groups.end(), [&](Group group) {
               return left.values[group].label == right.values[group].label;
           });
}

const Event& single_row(const std::vector<Event>& observed) {
    const auto standing = [](const Event& row) { return std::pair(row.kind != EventKind::Absent, row.rank); };
    const Event* chosen = &*std::ranges::max_element(observed, {}, standing);
    for (const Event& copy : observed) {
        if (standing(copy) != standing(*chosen)) {
            continue;
        }
        if (!agree(*chosen, copy)) {
            throw Refusal{Refusal::Reason::Duplicate};
        }
        chosen = copy.time && (!chosen->time || copy.time < chosen->time) ? &copy : chosen;
    }
    return *chosen;
}

Instant tick_after(Instant time, const Policy& policy) {
    const Instant next = policy.grain.next(time);
    if (next > policy.latest_tick) {
        throw Refusal{Refusal::Reason::EndOfTime, time};
    }
    return next;
}

void refuse_unsound(const std::vector<Version>& versions, const Policy& policy) {
    if (std::ranges::any_of(versions, &Version::has_bad_day)) {
        throw Refusal{Refusal::Reason::BadDay};
    }
    const auto last = std::max_element(versions.begin(), versions.end(),
                                       [](const auto& a, const auto& b) { return a.span.from < b.span.from; });
    if (last != versions.end() && last->span.to > policy.latest_change_time + beyond_real_ends) {
        throw Refusal{Refusal::Reason::UnknownOpenEnd,
                      policy.inclusive_ends ? policy.grain.previous(*last->span.to) : last->span.to};
    }
    if (std::count_if(versions.begin(), versions.end(), [](const auto& v) { return v.flagged || !v.span.to; }) > 1) {
        throw Refusal{Refusal::Reason::SeveralCurrent};
    }
}

std::vector<Edit> edits_towards(const std::vector<Draft>& drafts, const Member& member, const Policy& policy,
                                Counts& counts) {
    const std::vector<Version>& versions = member.versions;
    std::vector<Edit> edits;
    Numbering numbering(versions);
    PreviousValues previous_values(member, policy);
    std::optional<VersionId> row_before;
    for (const Draft& draft : drafts) {
        Edit edit{.span = draft.span,
                  .tombstone = draft.tombstone,
                  .inferred = draft.inferred,
                  .numbers = numbering.number_version(draft),
                  .previous = previous_values.of_next(draft),
                  .links = {draft.links.begin(), draft.links.end()}};
        if (draft.span.from > policy.latest_tick || draft.span.to > policy.latest_tick) {
            if (draft.origin == nullptr || draft.origin->span != draft.span) {
                throw Refusal{Refusal::Reason::EndOfTime, draft.span.to.value_or(draft.span.from)};
            }
        }
        if (draft.origin != nullptr) {
            row_before = draft.withdrawn ? row_before : draft.origin->id;
            if (find_change(draft, policy, edit, counts)) {
                edits.push_back(std::move(edit));
            }
            continue;
        }
        for (const Group group : all_groups) {
            edit.rows[group] = draft.values[group].row;
        }
        edit.is_split = draft.split_from != nullptr;
        edit.id = row_before = edit.is_split ? draft.split_from->id : row_before;
        ++(versions.empty() && edits.empty() ? counts.new_members : counts.new_versions);
        counts.current_gain += static_cast<int>(!draft.span.to);
        edits.push_back(std::move(edit));
    }
    if (!edits.empty() && !versions.empty()) {
        refuse_bad_ids(versions);
        ++counts.changed_members;
        const auto is_live = [](const auto& row) { return !row.span.to && !row.tombstone; };
        counts.deleted_members += static_cast<int>(std::ranges::any_of(versions, is_live) && !is_live(drafts.back()));
    }
    return edits;
}

MemberPlan plan_towards(std::vector<Draft> drafts, int64_t mended, const Member& member, const Policy& policy,
                        Counts& counts) {
    MemberPlan plan{edits_towards(drafts, member, policy, counts), {}, std::move(drafts)};
    if (!plan.edits.empty()) {
        refuse_unsound(member.versions, policy);
        counts.mended += mended;
    }
    return plan;
}

}  // namespace scd
