#include <algorithm>
#include <map>

#include "scd_core/planner/planner.hpp"

namespace scd {

void recognize_misconverted(Member& member, const Policy& policy) {
    std::map<std::optional<Instant>, int64_t> former_labels;
    for (const Event& event : member.formerly) {
        former_labels.emplace(event.time, event.values[Type2].label);
    }
    std::ranges::sort(member.versions, [](const Version& a, const Version& b) { return a.span.is_before(b.span); });
    for (const Event& event : member.observed) {
        // A snapshot's row describes the last version, and a feed's event the one in effect at its time.
        const Instant tick = policy.withdraws_rows && event.time ? policy.grain.floor(*event.time) : Instant::max();
        const auto after =
            std::ranges::partition_point(member.versions, [&](const Version& each) { return each.span.from <= tick; });
        const auto former = former_labels.find(event.time);
        if (event.is_delete() || after == member.versions.begin() || former == former_labels.end()) {
            continue;
        }
        Version& version = *std::prev(after);
        // An event that a later format remembered shows that the source really had the version's values.
        const auto confirms_it = [&](const Event& known) {
            return known.kind == EventKind::State && !known.lacks[Type2] && policy.withdraws_rows &&
                   version.span.contains(policy.grain.floor(*known.time)) &&
                   known.values[Type2].label == version.values[Type2].label;
        };
        if (version.is_of_format_1 && version.span.contains(tick) && !version.tombstone && !version.misconverted &&
            version.values[Type2].label == former->second && former->second != event.values[Type2].label &&
            std::ranges::none_of(member.remembered, confirms_it)) {
            version.values[Type2] = event.values[Type2];
            version.misconverted = true;
        }
    }
}

}  // namespace scd
