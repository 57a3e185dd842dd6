// A feed is planned in two steps. The events alone say which versions the member should have, so neither their order
// nor their batching can matter. The stored rows are then dealt out to those versions.

#include <algorithm>

#include "scd_core/planner/dealing.hpp"
#include "scd_core/planner/feed_events.hpp"
#include "scd_core/planner/planner.hpp"
#include "scd_core/planner/replay.hpp"

namespace scd {
namespace {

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

std::vector<Draft> take_settled(std::vector<Draft>& stored) {
    const auto is_settled = [](const Draft& row) { return row.origin->is_settled; };
    std::vector<Draft> settled;
    std::ranges::copy_if(stored, std::back_inserter(settled), is_settled);
    std::erase_if(stored, is_settled);
    return settled;
}

// Nothing but Type 1 values reaches back past the horizon.
std::vector<Draft> with_settled(std::vector<Draft> drafts, const std::vector<Draft>& settled) {
    drafts.insert(drafts.begin(), settled.begin(), settled.end());
    for (size_t at = 0; at < settled.size(); ++at) {
        drafts[at].values[Type1] = drafts.back().values[Type1];
    }
    return drafts;
}

std::vector<Draft> redraft(const std::vector<Draft>& stored, const std::vector<Draft>& aside, EventHistory& history,
                           const Policy& policy) {
    std::vector<Draft> versions = replay(history.events, stored, policy);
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
        extend_first_version(versions[0], stored, stored.empty() ? Instant() : history.anchors[0], policy);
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
    const std::vector<Draft> settled = take_settled(stored);
    const std::vector<Draft> aside = set_aside(stored);
    EventHistory history = gather_events(member, stored, policy);

    MemberPlan plan =
        plan_towards(with_settled(redraft(stored, aside, history, policy), settled), mended, member, policy, counts);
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
    std::vector<Draft> versions = replay(events, stored, policy);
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
