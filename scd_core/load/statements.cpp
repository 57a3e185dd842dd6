#include "scd_core/load/statements.hpp"

#include <algorithm>

#include "scd_core/base/text.hpp"
#include "scd_core/sql/quoting.hpp"

namespace scd {
namespace {

// Works the values out in a derived table, where expressions see the columns of one version and nothing else.
void update_from_versions(Session& session, const Dimension& dimension, std::vector<FieldValue> values,
                          const std::string& condition) {
    if (values.empty()) {
        return;
    }
    std::string columns;
    for (size_t i = 0; i < values.size(); ++i) {
        columns += fmt::format(", {} AS v{}", std::exchange(values[i].sql, fmt::format("fresh.v{}", i)), i);
    }
    update_fields(session, dimension, values,
                  fmt::format("(SELECT {} AS scd_key{} FROM {} AS t WHERE {}) AS fresh", dimension.surrogate.in("t"),
                              columns, dimension.versions(), condition),
                  "fresh.scd_key", "", 0);
}

}  // namespace

int64_t update_fields(Session& session, const Dimension& dimension, const std::vector<FieldValue>& values,
                      const std::string& source, const std::string& key, const std::string& more_joins,
                      int64_t expected) {
    std::optional<int64_t> touched;
    for (const bool in_control : {false, true}) {
        std::vector<std::string> assignments;
        for (const FieldValue& value : values) {
            if (value.field->in_control == in_control) {
                assignments.push_back(value.field->quoted() + " = " + value.sql);
            }
        }
        if (!assignments.empty()) {
            const int64_t rows = session.execute(
                fmt::format("UPDATE t SET {} FROM {} AS t JOIN {} ON {} = {}{}", join(assignments, ", "),
                            (in_control ? *dimension.control : dimension.target).name.quoted(), source, key,
                            dimension.surrogate.in("t"), more_joins));
            touched = touched.value_or(rows) == rows ? rows : -1;
        }
    }
    return touched.value_or(expected);
}

std::string computed_value(const ComputedField& field) {
    return field.type.is_text() || field.type.is_binary()
               ? field.expression
               : fmt::format("CAST({} AS {})", field.expression, type_name(field.type));
}

void refresh_computed(Session& session, const Dimension& dimension, const std::vector<const ComputedField*>& fields,
                      const std::string& condition) {
    std::vector<FieldValue> values;
    values.reserve(fields.size());
    for (const ComputedField* field : fields) {
        values.push_back({field, computed_value(*field)});
    }
    update_from_versions(session, dimension, values, condition);
}

sql::Conversion previous_conversion(const Dimension& dimension, const PreviousField& field, std::string_view alias) {
    const sql::Operand followed = dimension.input_for(field.of).captured(alias);
    return sql::convert(sql::prepare(followed, field.type, dimension.date_order), field, dimension.engine);
}

}  // namespace scd
