#include "scd_core/pipeline/plan.hpp"

#include <algorithm>

namespace scd {

const PlannedValue& Plan::operator[](const Input& input) const {
    return *std::ranges::find(inputs, input.name, [](const PlannedValue& each) { return each.field->name; });
}

// A key that comes twice is left out, and the row count then shows it.
Sql Plan::closes_by_key(const Binding& binding) const {
    if (!binding.identity.is_numbered) {
        return closed_rows;
    }
    return Sql(R"(
        (SELECT TOP ({closes}) scd_key, MAX(scd_end) AS scd_end
            FROM {closed_rows}
            GROUP BY scd_key
            HAVING COUNT(*) < 2
            ORDER BY scd_key) AS p)",
               {{"closes", closes}, {"closed_rows", closed_rows}});
}

Sql Plan::rewritten_versions(const Binding& binding) const {
    return binding.identity.is_numbered
               ? rewrites_by_key(binding)
               : Sql("(SELECT COALESCE(p.scd_start, p.scd_key) AS scd_key, {key} FROM {rewritten}) AS p",
                     {{"key", sql::list(binding.key.slots_in("p"))}, {"rewritten", rewritten_rows}});
}

Sql Plan::inserted_versions(const Binding& binding) const {
    const SqlList key = sql::each(binding.key, [&](const Input& column) { return (*this)[column].value; });
    return Sql(R"(
        (SELECT p.scd_start AS scd_key, p.scd_order, {key}
            FROM {inserted}) AS k)",
               {{"key", binding.key.as_slots(key)}, {"inserted", inserted_rows}});
}

Sql Plan::rewrites_by_key(const Binding& binding) const {
    if (!binding.identity.is_numbered) {
        return rewritten_rows;
    }
    return Sql("(SELECT TOP ({rewrites}) scd_key FROM {rows} GROUP BY scd_key ORDER BY scd_key) AS p",
               {{"rewrites", rewrites}, {"rows", rewritten_rows}});
}

Edit::Action as_written(const Binding& binding, Edit::Action action) {
    const bool refreshes =
        std::ranges::any_of(binding.computed, [&](const auto& each) { return !binding.outlasts_close(each); });
    return action == Edit::Action::Close && refreshes ? Edit::Action::Rewrite : action;
}

sql::Conversion previous_conversion(const Binding& binding, const PreviousField& field, const Sql& alias) {
    return sql::convert(sql::prepare(field.of.captured(alias), field.type, binding.definition.date_order), field,
                        binding.dialect);
}

std::optional<int64_t> planned_value(const RoleField& role, const Edit& edit) {
    return role.spec.is_flag() ? edit.*role.spec.planned_flag : edit.numbers[role.role];
}

}  // namespace scd
