#include <algorithm>

#include "scd_core/definition/binder.hpp"
#include "scd_core/pipeline/checks.hpp"
#include "scd_core/procedures/procedures.hpp"
#include "scd_core/store/facts.hpp"
#include "scd_core/store/locks.hpp"
#include "scd_core/values/text.hpp"

namespace scd {
namespace {

struct CheckCall : Call {
    Names checks;
    bool fails_on_violation = false;
    int64_t sample_rows = 10;

    void declare(Parameters& parameters) {
        add_dimension(parameters);
        parameters.add("Checks", checks, "The checks to run. By default, all.");
        parameters.add("FailOnViolation", fails_on_violation, "Raise an error if any check finds a row.");
        parameters.add("SampleRows", sample_rows, "The most rows listed for each check.");
        add_lock_timeout(parameters);
        parameters.add_count("Violations", "The sum of the counts.");
    }
};

constexpr const char* facts_check = "facts_on_unknown_member";

std::vector<Check> chosen_checks(const Binding& binding, const std::vector<std::string>& chosen) {
    std::vector<Check> checks = checks_of_versions(binding);
    checks.push_back({facts_check});
    std::ranges::sort(checks, {}, &Check::name);
    std::vector<std::string> names;
    std::ranges::transform(checks, std::back_inserter(names), &Check::name);
    for (const std::string& name : chosen) {
        if (!contains_name(names, name)) {
            fail("@Checks: there is no check {}. The checks are {}.", name, join(names, ", "));
        }
    }
    std::erase_if(checks, [&](const Check& check) { return !chosen.empty() && !contains_name(chosen, check.name); });
    return checks;
}

int64_t check_facts(Session& session, int64_t dimension_id, const Binding& binding, std::vector<Row>& samples) {
    const Sql& unknown = binding.identity.unknown_key();
    int64_t total = 0;
    for (const ColumnReference& fact : known_facts(session, dimension_id, binding)) {
        const int64_t rows =
            session.count(Sql("{facts} WHERE {key} = {unknown}",
                              {{"facts", fact.table}, {"key", sql::name(fact.column)}, {"unknown", unknown}}));
        if (rows > 0) {
            samples.push_back({facts_check,
                               fmt::format("{} of {}.{}", counted(rows, "row"), fact.table.shown(), fact.column),
                               session.value("SELECT " + binding.identity.shown(unknown)),
                               {},
                               {}});
        }
        total += rows;
    }
    return total;
}

int64_t check_versions(Session& session, const Binding& binding, const Check& check, int64_t sample_rows,
                       std::vector<Row>& samples) {
    const int64_t violations = check.violators.empty() ? 0 : session.count(check.violators);
    if (violations > 0) {
        Row member;
        Value key;
        std::optional<Instant> start;
        std::optional<Instant> end;
        SelectList columns{{sql::as(binding.identity.shown(binding.identity.in("t")), "scd_key"), &key},
                           {sql::as(binding.plain_time(ValidFrom, "t"), "scd_start"), &start},
                           {binding.plain_time(ValidTo, "t"), &end}};
        session.each(columns.add_all(binding.key.in("t"), member).top(sample_rows),
                     sql::lines({check.violators, "ORDER BY " + sql::list(binding.key.in("t")) + ", scd_start"}), [&] {
                         samples.push_back({check.name, binding.key.show(member), key, to_value(start), to_value(end)});
                     });
    }
    return violations;
}

std::vector<Column> check_columns() { return {{"check_name", nvarchar_type(30)}, {"violations", bigint_type}}; }

Report check_dimension(Session& session, const CheckCall& call) {
    return session.transact(/*commits=*/false, [&] {
        const Registration registration = lock_dimension(session, call.dimension, Intent::Read);
        const Binding binding = bind_visible(session, registration.definition);
        ResultSet counts{check_columns()};
        ResultSet samples{{{"check_name", nvarchar_type(30)},
                           {"member", nvarchar_type()},
                           {"surrogate_key", binding.identity.shown_type()},
                           {"valid_from", datetime2_type},
                           {"valid_to", datetime2_type}}};
        std::vector<std::string> failed;
        int64_t total = 0;
        for (const Check& check : chosen_checks(binding, *call.checks)) {
            session.begin_step(check.name);
            const int64_t violations = check.name == facts_check
                                           ? check_facts(session, registration.id, binding, samples.rows)
                                           : check_versions(session, binding, check, call.sample_rows, samples.rows);
            counts.rows.push_back({check.name, violations});
            total += violations;
            if (violations > 0) {
                failed.push_back(fmt::format("{} {}", check.name, violations));
            }
        }
        if (total > 0 && call.fails_on_violation) {
            fail("{} has violations: {}. Call it without @FailOnViolation to see sample rows.", registration.name(),
                 join(failed, ", "));
        }
        Report report{.results = {counts, samples}, .outputs = {total}};
        if (total > 0) {
            report.messages.push_back(
                fmt::format("EXEC scd.RepairDimension '{}' previews what can be mended.", registration.name()));
        }
        return report;
    });
}

}  // namespace

CoreProcedure check_procedure() {
    return declare_procedure("CheckDimension",
                             "Counts the rows that break each rule of a sound history, then lists samples.",
                             check_dimension, check_columns());
}

}  // namespace scd
