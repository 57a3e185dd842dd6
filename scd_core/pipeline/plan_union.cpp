#include "scd_core/pipeline/plan_union.hpp"

#include "scd_core/session/session.hpp"

namespace scd {
namespace {

Sql value_column(size_t at) { return sql::numbered("scd_value", at + 1); }
Sql row_column(size_t at) { return sql::numbered("scd_row", at + 1); }

std::vector<PlannedValue> values_in(const Plan& plan) {
    std::vector<PlannedValue> values = plan.inputs;
    values.insert(values.end(), plan.previous.begin(), plan.previous.end());
    return values;
}

SqlList planned_columns(const Binding& binding) {
    SqlList columns{"p.scd_key, p.scd_start, p.scd_end"};
    for (const RoleField& role : binding.role_fields()) {
        columns.push_back(sql::only_if(role.is_flag_or_number(),
                                       "p." + Sql(role.spec.plan_column != nullptr ? role.spec.plan_column : "")));
    }
    return columns;
}

Sql key_in(const Binding& binding, const Plan& plan) {
    return binding.key.as_slots(sql::each(binding.key, [&](const Input& column) { return plan[column].value; }));
}

Sql closes_in(const Binding& binding, const Plan& plan) {
    const Sql key = sql::only_if(!binding.identity.is_numbered, sql::list(binding.key.slots_in("p")));
    return sql::only_if(plan.closes > 0, select(sql::list({"p.scd_key, p.scd_end", key}), plan.closed_rows));
}

Sql rewrites_in(const Binding& binding, const Plan& plan, const Plan& united) {
    SqlList columns = planned_columns(binding);
    columns.push_back("p.scd_moves_end, " + key_in(binding, plan));
    const std::vector<PlannedValue> values = values_in(plan);
    const std::vector<PlannedValue> wanted = values_in(united);
    for (size_t at = 0; at < values.size(); ++at) {
        if (wanted[at].is_rewritten) {
            columns.push_back(sql::as(values[at].value, value_column(at)));
            columns.push_back(
                sql::as(values[at].is_rewritten ? values[at].row : sql::cast("NULL", int_type), row_column(at)));
        }
    }
    return sql::only_if(plan.rewrites > 0,
                        select(sql::list(columns), sql::lines({plan.rewritten_rows, plan.value_joins})));
}

Sql inserts_in(const Binding& binding, const Plan& plan) {
    SqlList columns = planned_columns(binding);
    columns.push_back("p.scd_order AS scd_place, " + key_in(binding, plan));
    columns.push_back(sql::only_if(!binding.identity.is_numbered, "p.scd_key_after"));
    const std::vector<PlannedValue> values = values_in(plan);
    for (size_t at = binding.key.size(); at < values.size(); ++at) {
        columns.push_back(sql::as(values[at].value, value_column(at)));
    }
    return sql::only_if(plan.inserts > 0, select(sql::list(columns), plan.inserted_rows));
}

Sql remembered_in(const Binding& binding, const Plan& plan) {
    return sql::only_if(plan.remembered > 0, select("p.scd_kind, p.scd_time, " + sql::list(binding.key.slots_in("p")),
                                                    plan.remembered_rows));
}

Sql both(const Sql& first, const Sql& second) {
    return sql::as(sql::subquery(sql::lines({first, second}, "UNION ALL")), "p");
}

}  // namespace

Plan unite(const Binding& binding, const Plan& first, const Plan& second) {
    if (first.is_empty() || second.is_empty()) {
        Plan only = second.is_empty() ? first : second;
        only.last_issued = first.last_issued;
        return only;
    }
    Plan plan{.closes = first.closes + second.closes,
              .rewrites = first.rewrites + second.rewrites,
              .inserts = first.inserts + second.inserts,
              .remembered = first.remembered + second.remembered,
              .moves_starts = first.moves_starts || second.moves_starts,
              .reopens = first.reopens || second.reopens,
              .follows_rows = first.follows_rows || second.follows_rows,
              .last_issued = first.last_issued};
    const std::vector<PlannedValue> of_first = values_in(first);
    const std::vector<PlannedValue> of_second = values_in(second);
    for (size_t at = 0; at < of_first.size(); ++at) {
        const Sql column = at < binding.key.size() ? binding.key.columns[at].slot : value_column(at);
        (at < first.inputs.size() ? plan.inputs : plan.previous)
            .push_back({of_first[at].field, "p." + column, "p." + row_column(at),
                        of_first[at].is_rewritten || of_second[at].is_rewritten});
    }
    plan.closed_rows = both(closes_in(binding, first), closes_in(binding, second));
    plan.rewritten_rows = both(rewrites_in(binding, first, plan), rewrites_in(binding, second, plan));
    plan.remembered_rows = both(remembered_in(binding, first), remembered_in(binding, second));
    plan.inserted_rows = Sql(R"(
        (SELECT p.*, ROW_NUMBER() OVER (ORDER BY {key}, p.scd_place) AS scd_order
            FROM {inserts}) AS p)",
                             {{"key", sql::list(binding.key.slots_in("p"))},
                              {"inserts", both(inserts_in(binding, first), inserts_in(binding, second))}});
    plan.changed_members = sql::lines({first.changed_members, second.changed_members}, "UNION ALL");
    return plan;
}

}  // namespace scd
