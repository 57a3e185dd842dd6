#include <algorithm>

#include "scd_core/planner/draft.hpp"
#include "scd_core/planner/planner.hpp"

namespace scd {

MemberPlan plan_repair(Member& member, const Policy& policy, Counts& counts) {
    std::vector<Draft> drafts = draft_as_stored(member.versions, policy);
    // Of two versions that both cover the same start, nothing says which is right.
    const auto rivals = [](const Draft& a, const Draft& b) { return a.span.from == b.span.from && !a.span.is_empty(); };
    if (std::adjacent_find(drafts.begin(), drafts.end(), rivals) != drafts.end()) {
        return {};
    }
    counts.mended += mend(drafts, policy);
    counts.unknown_ends +=
        static_cast<int>(!drafts.empty() && !drafts.back().withdrawn && ends_before_start(drafts.back().span, policy));
    for (Draft& draft : drafts) {
        draft.touched = draft.origin->stale;
    }
    return {edits_towards(drafts, member, policy, counts)};
}

}  // namespace scd
