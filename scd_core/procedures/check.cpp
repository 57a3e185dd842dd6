#include <algorithm>

#include "scd_core/base/text.hpp"
#include "scd_core/definition/resolve.hpp"
#include "scd_core/definition/syntax.hpp"
#include "scd_core/load/change.hpp"
#include "scd_core/load/checks.hpp"
#include "scd_core/load/facts.hpp"
#include "scd_core/procedures/procedures.hpp"
#include "scd_core/sql/quoting.hpp"

namespace scd {
namespace {

constexpr std::string_view facts_check = "facts_on_unknown_member";

std::vector<Check> chosen_checks(const Dimension& dimension, const Arguments& call) {
    std::vector<Check> checks = checks_of_versions(dimension);
    checks.push_back({std::string(facts_check)});
    std::ranges::sort(checks, {}, &Check::name);
    std::vector<std::string> names;
    std::ranges::transform(checks, std::back_inserter(names), &Check::name);
    const std::vector<std::string> chosen = parse_names(call.text("Checks"));
    for (const std::string& name : chosen) {
        if (!contains_name(names, name)) {
            fail("@Checks: there is no check {}. The checks are {}.", name, join(names, ", "));
        }
    }
    std::erase_if(checks, [&](const Check& check) { return !chosen.empty() && !contains_name(chosen, check.name); });
    return checks;
}

int64_t check_facts(Session& session, const Dimension& dimension, std::vector<Row>& samples) {
    int64_t total = 0;
    for (const ColumnReference& fact : known_facts(session, dimension)) {
        const int64_t rows = session.count(fmt::format("SELECT COUNT_BIG(*) FROM {} WHERE {} = {}", fact.table.quoted(),
                                                       sql::quote_name(fact.column), dimension.special_keys[0]));
        if (rows > 0) {
            samples.push_back({std::string(facts_check),
                               fmt::format("{} rows of {}.{}", rows, fact.table.shown(), fact.column),
                               dimension.special_keys[0],
                               {},
                               {}});
        }
        total += rows;
    }
    return total;
}

int64_t check_versions(Session& session, const Dimension& dimension, const Check& check, int64_t sample_rows,
                       std::vector<Row>& samples) {
    const int64_t violations =
        check.violators.empty() ? 0 : session.count("SELECT COUNT_BIG(*) FROM " + check.violators);
    if (violations > 0) {
        const std::string keys = dimension.key_list("t");
        session.query(
            fmt::format("SELECT TOP ({}) {}, {} AS scd_key, {} AS scd_start, {} FROM {} ORDER BY {}, scd_start",
                        sample_rows, keys, dimension.surrogate.in("t"), dimension.plain_time(dimension.valid_from, "t"),
                        dimension.plain_time(dimension.valid_to, "t"), check.violators, keys),
            [&](const Row& row) {
                const Value* rest = &row[dimension.keys.size()];
                samples.push_back({check.name, dimension.show_key(row), to_value(to_integer(rest[0])),
                                   to_value(to_instant(rest[1])), to_value(to_instant(rest[2]))});
            });
    }
    return violations;
}

}  // namespace

std::vector<Column> check_columns() { return {{"check_name", nvarchar_type(30)}, {"violations", bigint_type}}; }

Report check_dimension(Session& session, const Arguments& call) {
    return session.transact(Session::Ending::RollBack, [&] {
        const Dimension dimension = resolve_without_source(session, lock_dimension(session, call));
        ResultSet counts{check_columns()};
        ResultSet samples{{{"check_name", nvarchar_type(30)},
                           {"member", nvarchar_type()},
                           {"surrogate_key", bigint_type},
                           {"valid_from", datetime2_type},
                           {"valid_to", datetime2_type}}};
        std::vector<std::string> failed;
        int64_t total = 0;
        for (const Check& check : chosen_checks(dimension, call)) {
            session.begin_step(check.name);
            const int64_t violations =
                check.name == facts_check
                    ? check_facts(session, dimension, samples.rows)
                    : check_versions(session, dimension, check, call.integer("SampleRows").value_or(0), samples.rows);
            counts.rows.push_back({check.name, violations});
            total += violations;
            if (violations > 0) {
                failed.push_back(fmt::format("{} {}", check.name, violations));
            }
        }
        if (total > 0 && call.yes("FailOnViolation")) {
            fail("{} has violations: {}. Call it without @FailOnViolation to see sample rows.", dimension.stored.name,
                 join(failed, ", "));
        }
        Report report{.results = {counts, samples}, .outputs = {total}};
        if (total > 0) {
            report.messages.push_back(
                fmt::format("EXEC scd.RepairDimension '{}' previews what can be mended.", dimension.stored.name));
        }
        return report;
    });
}

}  // namespace scd
