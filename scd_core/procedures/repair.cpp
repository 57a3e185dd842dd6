#include "scd_core/definition/binder.hpp"
#include "scd_core/definition/versions.hpp"
#include "scd_core/pipeline/checks.hpp"
#include "scd_core/procedures/procedures.hpp"
#include "scd_core/store/locks.hpp"
#include "scd_core/values/text.hpp"

namespace scd {
namespace {

struct RepairCall : Call {
    bool closes_unknown_ends = false;

    RepairCall() { options.executes = false; }

    void declare(Parameters& parameters) {
        add_dimension(parameters);
        parameters.add("Execute", options.executes, "Y writes the repairs.");
        parameters.add("CloseUnknownEnds", closes_unknown_ends,
                       "End a last version that ends before it starts one tick after its start.");
        add_preview_rows(parameters);
        add_lock_timeout(parameters);
        parameters.add_count("KeysReplaced", "Rows that got a surrogate key of their own.");
        parameters.add_count("Members", "Members whose versions were mended.");
        parameters.add_count("UpdatedVersions", "Those versions.");
    }
};

// Of the rows that share a key, the earliest keeps it. Rows alike in key, member and dates cannot be told apart.
int64_t replace_bad_keys(Session& session, const Binding& binding, const Log& log) {
    const Field& key = binding.identity.column;
    if (key.identity || binding.control || !binding.identity.is_numbered) {
        return 0;
    }
    const auto of_versions = [](const std::vector<Field>& fields) {
        return sql::list(fields, [](const Field& field) { return field.in("t"); });
    };
    std::vector<Field> traits(binding.key.begin(), binding.key.end());
    if (binding[ValidFrom]) {
        traits.insert(traits.end(), {*binding[ValidFrom], binding[ValidTo].value()});
    }
    const Sql in_key_order = of_versions(traits);
    const Sql by_age =
        !binding[ValidFrom]
            ? in_key_order
            : sql::list({binding[ValidFrom]->in("t"), sql::list(binding.key.in("t")), binding[ValidTo]->in("t")});
    traits.push_back(key);
    const int64_t highest =
        log.highest_key_used(session.number(select(sql::call("MAX", {key.in("t")}), versions_where(binding, {}))));
    session.create_temporary("#scd_rekeyed", "scd_new_key bigint NULL, " + sql::list(traits, [](const Field& field) {
                                                 return sql::declaration(field.quoted(), field);
                                             }));
    session.execute(Sql(R"(
        INSERT INTO #scd_rekeyed
        SELECT {highest} + ROW_NUMBER() OVER (ORDER BY {in_key_order}), {traits}
        FROM (SELECT {traits},
                ROW_NUMBER() OVER (PARTITION BY {key} ORDER BY {by_age}) AS scd_place,
                COUNT(*) OVER (PARTITION BY {traits}) AS scd_twins
            FROM {versions} AS t) AS t
        WHERE (t.scd_place > 1 OR {key} IS NULL) AND t.scd_twins < 2)",
                        {{"highest", highest},
                         {"in_key_order", in_key_order},
                         {"traits", of_versions(traits)},
                         {"key", key.in("t")},
                         {"by_age", by_age},
                         {"versions", binding.versions()}}));
    const auto is_same = [](const Field& field) { return sql::same(field.operand("t"), field.operand("r")); };
    return session.execute(Sql(R"(
        UPDATE t
        SET {key} = r.scd_new_key
        FROM {target} AS t
        JOIN #scd_rekeyed AS r ON {is_same_member}
            AND {is_same_row})",
                               {{"key", key.quoted()},
                                {"target", binding.target.name},
                                {"is_same_member", are_equal(binding.key.in("t"), binding.key.in("r"))},
                                {"is_same_row", sql::all_of(std::span(traits).subspan(binding.key.size()), is_same)}}));
}

// The members with a mendable fault, but for those whose rows cannot be addressed by key.
Source faulty_members(const Binding& binding) {
    SqlList faulty;
    SqlList skipped;
    Sql is_stale;
    for (const Check& check : checks_of_versions(binding)) {
        if (check.violators.empty() || check.remedy == Remedy::None) {
            continue;
        }
        (check.remedy == Remedy::Skip ? skipped : faulty)
            .push_back(select(binding.key.as_slots(binding.key.in("t")), check.remedied));
        if (check.remedy == Remedy::Rewrite) {
            is_stale = Sql("EXISTS (SELECT 1 FROM ({stale}) AS stale WHERE {points_at})",
                           {{"stale", select(binding.address_of("t"), check.violators)},
                            {"points_at", binding.points_at("stale", "t")}});
        }
    }
    skipped.insert(skipped.begin(), Sql(R"(
        SELECT * FROM (
            {faulty}) AS faulty
        WHERE {has_key})",
                                        {{"faulty", sql::lines(faulty, "UNION")},
                                         {"has_key", are_not_null(binding.key.slots_in("faulty"))}}));
    Source source = Source::of_keys(binding, sql::lines(skipped, "EXCEPT"));
    source.is_stale = is_stale;
    return source;
}

std::vector<Column> repair_columns() {
    return {{"keys_replaced", int_type}, {"members", int_type}, {"updated_versions", int_type}};
}

Report repair(Session& session, const RepairCall& call) {
    return session.transact(call.executes(), [&] {
        Registration registration = lock_dimension(session, call.dimension, Intent::MayWrite);
        const Binding binding = bind_visible(session, registration.definition);
        Report report;
        // The mending is planned by key, so a preview replaces the keys too, and rolls that back.
        const int64_t replaced = replace_bad_keys(session, binding, Log(session, registration));
        if (replaced > 0) {
            Run rekeying(session, registration, binding, call.options, "rekey");
            rekeying.entry.changed = true;
            rekeying.entry.counts.overwritten = replaced;
            rekeying.log.append(rekeying.entry);
            report.messages.emplace_back(
                "Facts that hold a shared key need scd.AssignFactKeys again. Replaced keys cannot be undone.");
        }
        Run run(session, registration, binding, call.options, "repair");
        run.policy.mends_last_end = call.closes_unknown_ends;
        const Source source = faulty_members(binding);
        const Reading reading(binding, source);
        const Plan& plan = run.plan(reading, capture(session, reading, run.clock), {plan_repair});
        report.outputs = {replaced, run.entry.counts.changed_members, plan.closes + plan.rewrites};
        report.results.push_back({repair_columns(), {report.outputs}});
        if (const int64_t unknown = run.entry.counts.unknown_ends; unknown > 0) {
            report.messages.push_back(
                fmt::format("For {}, the last version ends before it starts, and nothing says when it really ended. "
                            "@CloseUnknownEnds = 'Y' ends each one tick after its start.",
                            counted(unknown, "member")));
        }
        run.finish(report);
        report.messages.emplace_back(call.executes()
                                         ? "scd.CheckDimension shows what is left: faults without one right answer."
                                         : "This is a preview. To write it, pass @Execute = 'Y'.");
        return report;
    });
}

}  // namespace

CoreProcedure repair_procedure() {
    return declare_procedure("RepairDimension",
                             "Mends the faults that have one right answer. It previews unless told to execute.", repair,
                             repair_columns());
}

}  // namespace scd
