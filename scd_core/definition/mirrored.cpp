#include "scd_core/definition/mirrored.hpp"

#include <algorithm>

#include "scd_core/values/text.hpp"

namespace scd {
namespace {

// The column of the dimension's rows that the current table's has the name of, if there is one.
const TableColumn* original_of(const Binding& binding, const TableColumn& column) {
    for (const Field* field : binding.fields()) {
        if (same_name(field->name, column.name)) {
            return field;
        }
    }
    return binding.target.find(column.name);
}

}  // namespace

std::vector<Field> mirrored_columns(const Binding& binding) {
    std::vector<Field> columns;
    for (const TableColumn& column : binding.current_table.value().columns) {
        if (column.is_written() && original_of(binding, column) != nullptr) {
            columns.push_back({column, false, column.name});
        }
    }
    return columns;
}

sql::Conversion mirror_conversion(const Binding& binding, const Field& column) {
    const Field original{*original_of(binding, column)};
    const bool is_key = std::ranges::contains(binding.key, original.name, &Input::name);
    const sql::Operand prepared = sql::prepare(original.operand("t"), column.type, binding.definition.date_order);
    return (is_key ? sql::convert_key : sql::convert)(prepared, column, binding.dialect);
}

Sql is_live(const Binding& binding, const Sql& alias) {
    return sql::all_of({binding.is_current(alias), sql::only_if(binding[DeletedFlag].has_value(),
                                                                sql::is_not(binding.is_set(DeletedFlag, alias)))});
}

Sql is_mirror_of_member(const Binding& binding) {
    const Identity& identity = binding.identity;
    const bool holds_identity = binding.current_table.value().find(identity.column.name) != nullptr;
    return sql::all_of({are_not_null(binding.key.in("c")),
                        sql::only_if(holds_identity, sql::is_not(identity.is_special(identity.in("c"))))});
}

Sql is_stray_mirror(const Binding& binding) {
    return Sql(R"(
        {is_of_member}
        AND NOT EXISTS (SELECT 1 FROM {versions} AS t
            WHERE {is_same_member} AND {is_live}))",
               {{"is_of_member", is_mirror_of_member(binding)},
                {"versions", binding.versions()},
                {"is_same_member", are_equal(binding.key.in("c"), binding.key.in("t"))},
                {"is_live", is_live(binding, "t")}});
}

}  // namespace scd
