#include "scd_core/pipeline/faults.hpp"

#include <algorithm>
#include <map>

#include "scd_core/definition/versions.hpp"
#include "scd_core/values/text.hpp"

namespace scd {
namespace {

// Numbers by size, and anything else by its text.
std::vector<std::pair<int64_t, std::string>> sort_order(const Row& key) {
    std::vector<std::pair<int64_t, std::string>> order;
    for (const Value& value : key) {
        const auto* number = std::get_if<int64_t>(&value);
        order.emplace_back(number != nullptr ? *number : 0, to_text(value));
    }
    return order;
}

}  // namespace

std::string Fault::members(const BusinessKey& key) const {
    std::vector<std::string> names;
    for (const BadRow& row : std::span(rows).first(std::min(rows.size(), members_shown))) {
        if (std::string name = key.show(row.key); names.empty() || names.back() != name) {
            names.push_back(std::move(name));
        }
    }
    return join(names, "; ") + (rows.size() > members_shown ? "; and more" : "");
}

void Faults::throw_if_over(std::optional<int64_t> limit) const {
    if (kinds.empty() || (are_rejectable && rows <= limit)) {
        return;
    }
    std::string text = join(kinds, "\n", &Fault::message);
    if (limit && are_rejectable) {
        // First, since a long error is cut.
        text = fmt::format("Bad rows: {}, and @MaxRejects allows {}.\n{}", rows, *limit, text);
    }
    if (error_number != 0) {
        throw WarehouseError(error_number, text);
    }
    throw Error(text);
}

std::vector<Reject> Faults::rejects(const BusinessKey& key) const {
    std::multimap<decltype(sort_order({})), Reject> sorted;
    for (const Fault& fault : kinds) {
        for (const BadRow& row : fault.rows) {
            sorted.emplace(sort_order(row.key), Reject{key.show(row.key), fault.column, row.value, fault.reason});
        }
    }
    std::vector<Reject> all;
    all.reserve(sorted.size());
    for (auto& [order, reject] : sorted) {
        all.push_back(std::move(reject));
    }
    return all;
}

void Faults::tell(const std::string& shown_by, Report& report) const {
    if (rows == 0) {
        return;
    }
    report.messages.push_back(
        !shown_by.empty()
            ? fmt::format("Rows rejected: {}. EXEC scd.ShowRejects {} lists them.", rows, shown_by)
            : fmt::format("Rows that would be rejected: {}.\n{}", rows, join(kinds, "\n", &Fault::message)));
    if (hold_deletes_back) {
        report.messages.emplace_back(
            "A rejected row has no sound key, and may be that of any absent member. So absent members are not deleted "
            "until it is corrected or removed.");
    }
}

}  // namespace scd
