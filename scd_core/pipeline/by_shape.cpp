#include "scd_core/pipeline/by_shape.hpp"

#include <algorithm>

#include "scd_core/planner/planner.hpp"

namespace scd {
namespace {

bool are_alike(const MemberPlan& left, const MemberPlan& right) {
    return left.edits.at(0).span == right.edits.at(0).span &&
           std::ranges::equal(left.remember, right.remember, {}, &Event::kind, &Event::kind);
}

// What the planner does with each of the captured members, if that is the same for all.
std::optional<MemberPlan> common_plan(const Policy& policy, const Captured& captured) {
    std::optional<MemberPlan> common;
    for (const std::optional<Instant>& time : captured.extreme_times) {
        try {
            Member member{.observed = {{EventKind::State, time}}};
            Counts unused;
            const MemberPlan planned = plan_snapshot(member, policy, unused);
            if (common && !are_alike(*common, planned)) {
                return std::nullopt;
            }
            common = planned;
        } catch (const Refusal&) {
            return std::nullopt;  // planning by member will name them
        }
    }
    return common;
}

}  // namespace

std::optional<Plan> plan_new_members(const Binding& binding, const Policy& policy, const Captured& captured,
                                     const Numbers& last_issued, Counts& counts) {
    const auto common = captured.has_repeated_keys || captured.has_deletes || captured.rows == 0 || captured.has_gaps
                            ? std::nullopt
                            : common_plan(policy, captured);
    if (!common) {
        return std::nullopt;
    }
    const Edit& edit = common->edits.at(0);
    Plan plan{.inserts = captured.rows, .last_issued = last_issued};
    SqlList columns{"scd_row AS scd_order, scd_key", sql::as(edit.span.from, "scd_start"), "scd_end"};
    for (const RoleField& each : binding.role_fields()) {
        if (each.spec.is_issued()) {
            int64_t& last = plan.last_issued[each.role].value();
            columns.push_back(sql::as(last + Sql(" + scd_row"), each.spec.plan_column));
            last += captured.rows;
        } else if (each.is_flag_or_number()) {
            columns.push_back(sql::as(planned_value(each, edit).value(), each.spec.plan_column));
        }
    }
    for (const Input* input : binding.inputs()) {
        columns.push_back(input->slot);
        plan.inputs.push_back({input, input->slot_in("p")});
    }
    for (const PreviousField& field : binding.previous) {
        plan.previous.push_back({&field, sql::cast("NULL", field.type)});
    }
    plan.inserted_rows = sql::as(sql::subquery(select(sql::list(columns), "#scd_rows")), "p");
    if (!common->remember.empty() && binding[ValidFrom]) {
        plan.remembered = captured.rows;
        plan.remembered_rows =
            Sql(R"(
                (SELECT {kind} AS scd_kind, COALESCE(scd_time, {load_time}) AS scd_time, {key}
                    FROM #scd_rows) AS p)",
                {{"kind", common->remember[0].kind}, {"load_time", policy.load_time}, {"key", binding.key.slots()}});
    }
    counts.new_members = counts.current_gain = captured.rows;
    return plan;
}

}  // namespace scd
