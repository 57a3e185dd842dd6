#include <algorithm>

#include "scd_core/planner/draft.hpp"
#include "scd_core/planner/planner.hpp"

namespace scd {

MemberPlan plan_fill(Member& member, const Policy& policy, Counts& counts) {
    const int64_t all_null = member.remembered.at(0).values[Type2].label;
    std::erase_if(member.observed, [&](const Event& row) { return row.values[Type2].label == all_null; });
    std::vector<Draft> drafts = draft_as_stored(member.versions, policy);
    if (member.observed.empty() || drafts.empty() || drafts.back().span.to || drafts.back().tombstone ||
        drafts.back().inferred) {
        return {};
    }
    // Of a snapshot's rows the last in sequence counts. Of dated ones the later are changes, which the load will make.
    const auto order = [](const Event& row) { return std::pair(row.time, -row.rank); };
    drafts.back().values[Type2] = std::ranges::min_element(member.observed, {}, order)->values[Type2];
    return plan_towards(std::move(drafts), 0, member, policy, counts);
}

}  // namespace scd
