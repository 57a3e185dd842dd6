#include "scd_core/load/preview.hpp"

#include <algorithm>

#include "scd_core/base/text.hpp"
#include "scd_core/sql/quoting.hpp"

namespace scd {
namespace {

struct Listed {
    int64_t member;
    Row row;
};

// Each query gives: member, surrogate key, start, end, the key's values, each attribute before and after, and the prior
// row's key.
class EditLister {
public:
    EditLister(Session& session, const Dimension& dimension, int64_t limit)
        : session_(session), dimension_(dimension), limit_(limit) {}

    void list(const std::string& action, const std::string& version, const std::string& from,
              const std::function<std::string(const Input&)>& next_value) {
        const std::string values = join(dimension_.attributes, "", [&](const Input& input) {
            return fmt::format(", {}, {}", readable(input.in("t"), input.type),
                               readable(next_value(input), input.type));
        });
        session_.query(
            fmt::format("SELECT TOP ({}) r.scd_member, {}, {}{}, p.scd_key FROM {} ORDER BY r.scd_member", limit_,
                        version, dimension_.slot_list("r"), values, from),
            [&](const Row& row) {
                const Row key(row.begin() + 4, row.begin() + 4 + std::ssize(dimension_.keys));
                const auto time = [](const Value& value) { return to_value(to_instant(value)); };
                listed_.push_back(
                    {*to_integer(row[0]),
                     {action, dimension_.show_key(key), to_value(to_integer(row[1])), time(row[2]), time(row[3]),
                      describe_changes(dimension_,
                                       std::span(row).subspan(4 + key.size(), 2 * dimension_.attributes.size()),
                                       is_null(row.back()))}});
            });
    }

    std::vector<Row> rows() {
        std::stable_sort(listed_.begin(), listed_.end(), [](const Listed& a, const Listed& b) {
            return std::pair(a.member, to_instant(a.row[3])) < std::pair(b.member, to_instant(b.row[3]));
        });
        std::vector<Row> rows;
        for (size_t i = 0; i < std::min(listed_.size(), static_cast<size_t>(limit_)); ++i) {
            rows.push_back(std::move(listed_[i].row));
        }
        return rows;
    }

private:
    Session& session_;
    const Dimension& dimension_;
    int64_t limit_;
    std::vector<Listed> listed_;
};

std::string without_padding(const Value& value) {
    std::string text = to_text(value);
    return text.erase(text.find_last_not_of(' ') + 1);
}

}  // namespace

std::string readable(const std::string& sql, const SqlType& type) {
    using enum TypeKind;
    const bool is_foreign = type.kind == Xml || type.kind == Variant || type.kind == HierarchyId ||
                            type.kind == Geometry || type.kind == Geography;
    return is_foreign ? fmt::format("CAST({} AS nvarchar(max))", sql) : sql;
}

std::string describe_changes(const Dimension& dimension, std::span<const Value> pairs, bool is_first) {
    std::vector<std::string> changes;
    for (size_t i = 0; i < dimension.attributes.size(); ++i) {
        const std::string before = without_padding(pairs[2 * i]);
        const std::string after = without_padding(pairs[2 * i + 1]);
        if (is_first && !is_null(pairs[2 * i + 1])) {
            changes.push_back(fmt::format("{}: {}", dimension.attributes[i].shown, shortened(after)));
        } else if (before != after || is_null(pairs[2 * i]) != is_null(pairs[2 * i + 1])) {
            changes.push_back(
                fmt::format("{}: {} -> {}", dimension.attributes[i].shown, shortened(before), shortened(after)));
        }
    }
    return join(changes, "; ");
}

void list_edits(Session& session, const Dimension& dimension, const Plan& plan, int64_t limit, Report& report) {
    EditLister lister(session, dimension, limit);
    const std::string key = dimension.surrogate.in("t");
    const std::string start = dimension.plain_time(dimension.valid_from, "t");
    const std::string stored_row = fmt::format(" JOIN {} AS t ON {} = p.scd_key", dimension.versions(), key);
    const std::string end = dimension.open_end
                                ? fmt::format("COALESCE(p.scd_end, {})", sql::literal(Timestamp{*dimension.open_end}))
                                : "p.scd_end";
    if (plan.closes() > 0) {
        lister.list("close", fmt::format("{}, {}, p.scd_end", key, start),
                    fmt::format("{}{} JOIN #scd_rows AS r ON {} AND r.scd_row <= r.scd_member", plan.closed_rows(),
                                stored_row, dimension.key_matches_slots("t", "r")),
                    [](const Input& input) { return input.in("t"); });
    }
    if (plan.rewrites() > 0) {
        lister.list("update", fmt::format("{}, COALESCE(p.scd_start, {}), {}", key, start, end),
                    "#scd_rewrites AS p" + stored_row + plan.join_values(), [&](const Input& input) {
                        return fmt::format("CASE WHEN {} IS NULL THEN {} ELSE {} END", Plan::row_column(input.group),
                                           input.in("t"), plan.value_of(input));
                    });
    }
    if (plan.inserts() > 0) {
        lister.list("insert", "CAST(NULL AS bigint), p.scd_start, " + end,
                    "#scd_inserts AS p LEFT" + stored_row + plan.join_values(),
                    [&](const Input& input) { return plan.value_of(input); });
    }
    report.results.push_back({{{"edit", nvarchar_type(20)},
                               {"member", nvarchar_type()},
                               {"surrogate_key", bigint_type},
                               {"valid_from", datetime2_type},
                               {"valid_to", datetime2_type},
                               {"changes", nvarchar_type()}},
                              lister.rows()});
    if (const int64_t edits = plan.closes() + plan.rewrites() + plan.inserts(); edits > limit) {
        report.messages.push_back(
            fmt::format("The first {} of {} edits are listed. @PreviewRows lists more.", limit, edits));
    }
}

}  // namespace scd
