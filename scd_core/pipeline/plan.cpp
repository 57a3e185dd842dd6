#include "scd_core/pipeline/plan.hpp"

#include <algorithm>

namespace scd {

const PlannedValue& Plan::operator[](const Input& input) const {
    return *std::ranges::find(inputs, input.name, [](const PlannedValue& each) { return each.field->name; });
}

// A key that comes twice is left out, and the row count then shows it.
Sql Plan::closes_by_key() const {
    return Sql(R"(
        (SELECT TOP ({closes}) scd_key, MAX(scd_end) AS scd_end
            FROM {closed_rows}
            GROUP BY scd_key
            HAVING COUNT(*) < 2
            ORDER BY scd_key) AS p)",
               {{"closes", closes}, {"closed_rows", closed_rows}});
}

Sql Plan::rewrites_by_key() const {
    return Sql("(SELECT TOP ({rewrites}) scd_key FROM #scd_rewrites GROUP BY scd_key ORDER BY scd_key) AS p",
               {{"rewrites", rewrites}});
}

sql::Conversion previous_conversion(const Binding& binding, const PreviousField& field, const Sql& alias) {
    return sql::convert(sql::prepare(field.of.captured(alias), field.type, binding.definition.date_order), field,
                        binding.dialect);
}

std::optional<int64_t> planned_value(const RoleField& role, const Edit& edit) {
    return role.spec.is_flag() ? edit.*role.spec.planned_flag : edit.numbers[role.role];
}

}  // namespace scd
