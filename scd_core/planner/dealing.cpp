#include "scd_core/planner/dealing.hpp"

#include <algorithm>
#include <deque>
#include <map>

namespace scd {
namespace {

Draft* version_at(std::vector<Draft>& versions, Instant tick) {
    const auto after =
        std::ranges::partition_point(versions, [&](const Draft& each) { return each.span.from <= tick; });
    return after != versions.begin() && std::prev(after)->span.contains(tick) ? &*std::prev(after) : nullptr;
}

// Sites have unique indexes on the start, so a row that starts with a version can be no other's, nor be withdrawn.
void deal_by_start(std::vector<Draft>& versions, const std::vector<Version>& rows, const Policy& policy) {
    for (const Version& row : rows) {
        Draft* version = version_at(versions, row.span.from);
        if (version != nullptr && version->span.from == row.span.from && version->origin != &row) {
            take_row(*version, draft_of(row), row.span.from, policy);
        }
    }
    for (Draft& version : versions) {
        const Draft* owner = version.origin == nullptr ? nullptr : version_at(versions, version.origin->span.from);
        if (owner != nullptr && owner != &version && owner->origin == version.origin) {
            version.origin = nullptr;
        }
    }
}

}  // namespace

void take_row(Draft& version, const Draft& row, Instant began, const Policy& policy) {
    version.origin = row.origin;
    version.split_from = nullptr;
    // A value that is never compared, such as a run's id, goes with those that are.
    version.forced[Untracked] =
        policy.has_untracked &&
        (row.withdrawn || row.span.is_empty() || version.span.from != began || version.tombstone != row.tombstone ||
         version.values[Type2].label != row.values[Type2].label);
    if (row.inferred && !version.inferred) {
        version.forced.fill(true);
    }
}

Draft withdraw(const Draft& row, Instant tick, const Draft* covering) {
    Draft surplus = row;
    if (!row.withdrawn && !row.span.is_empty()) {
        surplus = covering != nullptr ? *covering : row;
        surplus.origin = row.origin;
        surplus.span = {tick, tick};
    }
    surplus.withdrawn = true;
    return surplus;
}

std::vector<Draft> deal_rows(std::vector<Draft> versions, const std::vector<Version>& rows, const Policy& policy) {
    deal_by_start(versions, rows, policy);
    std::vector<bool> is_dealt(rows.size());
    std::map<std::pair<bool, int64_t>, std::deque<Draft*>> waiting;  // by their values
    for (Draft& version : versions) {
        if (version.origin != nullptr) {
            is_dealt[static_cast<size_t>(version.origin - rows.data())] = true;
        } else {
            waiting[{version.tombstone, version.values[Type2].label}].push_back(&version);
        }
    }
    const auto deal = [&](const auto& version_for) {
        for (size_t at = 0; at < rows.size(); ++at) {
            if (Draft* version = is_dealt[at] || rows[at].span.is_empty() ? nullptr : version_for(rows[at])) {
                take_row(*version, draft_of(rows[at]), rows[at].span.from, policy);
                is_dealt[at] = true;
            }
        }
    };
    deal([&](const Version& row) -> Draft* {
        std::deque<Draft*>& alike = waiting[{row.tombstone, row.values[Type2].label}];
        if (alike.empty()) {
            return nullptr;
        }
        Draft* first = alike.front();
        alike.pop_front();
        return first;
    });
    deal([&](const Version& row) {
        Draft* covering = version_at(versions, row.span.from);
        return covering != nullptr && covering->origin == nullptr ? covering : nullptr;
    });
    std::vector<Draft> drafts;
    for (size_t at = 0; at < rows.size(); ++at) {
        if (const Instant start = rows[at].span.from; !is_dealt[at]) {
            Draft& surplus = drafts.emplace_back(withdraw(draft_of(rows[at]), start, version_at(versions, start)));
            surplus.values[Type1] = versions.empty() ? surplus.values[Type1] : versions.back().values[Type1];
        }
    }
    drafts.insert(drafts.end(), versions.begin(), versions.end());
    return drafts;
}

}  // namespace scd
