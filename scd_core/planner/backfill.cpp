#include <algorithm>

#include "scd_core/planner/draft.hpp"
#include "scd_core/planner/planner.hpp"

namespace scd {
namespace {

struct Period {
    Instant tick;
    Values values;
};

// The last value of each tick, where it differs from the one before.
std::vector<Period> changes_of(const Member& member, const Grain& grain) {
    std::vector<Period> changes{{Instant::min(), member.remembered.at(0).values[Type2]}};
    for (const Event& event : member.observed) {
        const Period change{grain.floor(*event.time), event.values[Type2]};
        if (changes.back().tick == change.tick) {
            changes.pop_back();
        }
        if (changes.back().values.label != change.values.label) {
            changes.push_back(change);
        }
    }
    return changes;
}

}  // namespace

MemberPlan plan_backfill(Member& member, const Policy& policy, Counts& counts) {
    if (member.observed.empty()) {
        return {};
    }
    if (!policy.dated_by_source) {
        for (Event& event : member.observed) {
            event.time = first_instant;
        }
    }
    settle_events(member.observed, policy);
    const std::vector<Period> changes = changes_of(member, policy.grain);
    std::vector<Draft> stored = draft_as_stored(member.versions, policy);
    const int64_t mended = mend(stored, policy);
    std::vector<Draft> drafts;
    for (const Draft& row : stored) {
        auto next = std::partition_point(changes.begin(), changes.end(),
                                         [&](const Period& change) { return change.tick <= row.span.from; });
        drafts.push_back(row);
        if (row.inferred) {
            continue;
        }
        if (policy.fills_required_column && !row.tombstone && std::prev(next) == changes.begin()) {
            throw Refusal{Refusal::Reason::NoValueYet, row.span.from};
        }
        drafts.back().values[Type2] = std::prev(next)->values;
        // A tombstone keeps the values that its member last had.
        if (row.tombstone && drafts.size() > 1) {
            drafts.back().values[Type2] = drafts[drafts.size() - 2].values[Type2];
        }
        for (; !row.tombstone && next != changes.end() && row.span.contains(next->tick); ++next) {
            drafts.back().span.to = next->tick;
            drafts.push_back({.split_from = row.origin, .span = {next->tick, row.span.to}, .values = row.values});
            drafts.back().values[Type2] = next->values;
        }
    }
    for (Draft& draft : drafts) {
        draft.values[Type1] = draft.inferred ? draft.values[Type1] : member.observed.back().values[Type1];
    }
    return plan_towards(std::move(drafts), mended, member, policy, counts);
}

}  // namespace scd
