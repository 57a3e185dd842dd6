#include "scd_core/pipeline/reading.hpp"

namespace scd {

sql::Operand Reading::prepare(const sql::Operand& value, const SqlType& type) const {
    return sql::prepare(value, type, binding.definition.date_order);
}

Sql Reading::rows(const SqlList& more_columns, const Sql& hint) const {
    SqlList columns;
    for (const Mapped* input : source.captured()) {
        columns.push_back(sql::as(input->is_supplied() ? prepared_expression(*input) : "NULL", input->slot));
    }
    if (!source.end_time.sql.empty()) {
        columns.push_back(sql::as(prepare(source.end_time, datetime2_type).sql, "scd_end"));
    }
    if (!source.change_time.sql.empty()) {
        columns.push_back(sql::as(prepare(source.change_time, datetime2_type).sql, "scd_time"));
    }
    if (!source.watermark.sql.empty()) {
        columns.push_back(sql::as(source.watermark.sql, "scd_mark"));
    }
    const bool marks_deletes = !source.delete_when.empty();
    const Sql kind =
        marks_deletes ? sql::choose(source.delete_when, EventKind::Delete, EventKind::State) : EventKind::State;
    columns.insert(columns.end(), more_columns.begin(), more_columns.end());
    columns.push_back(sql::as(kind, "scd_kind"));
    return sql::subquery(
        select(sql::list(columns), source.relation + hint)
            .add_line(sql::where(Sql::join(
                {source.filter, sql::only_if(marks_deletes && source.skips_deletes, kind + " = 0")}, "", "AND "))));
}

sql::Operand Reading::prepared(const Mapped& input) const {
    sql::Operand value = prepare(input.value, input.type);
    value.sql = input.slot_in("s");
    return value;
}

sql::Operand Reading::prepared_change_time() const {
    return {"s.scd_time", prepare(source.change_time, datetime2_type).type};
}

sql::Operand Reading::prepared_end_time() const {
    const SqlType type = prepare(source.end_time, datetime2_type).type;
    const Sql has_ended = type.has_date() ? "YEAR(s.scd_end) < 9999" : "LEFT(s.scd_end, 4) <> '9999'";
    return {"CASE WHEN " + has_ended + " THEN s.scd_end END", type};
}

Sql Reading::is_in_scope() const {
    const std::vector<Input>& scope = binding.delete_scope;
    if (scope.empty()) {
        return {};
    }
    const auto listed = [&](const Input& column) {
        return sql::as(conversion(source[column]).stored.sql, column.slot);
    };
    // A delete may carry nothing but its key.
    const Sql gives_scope =
        "s.scd_kind = 0 OR " +
        sql::subquery(are_not_null(sql::each(scope, [](const Input& column) { return column.slot_in("s"); })));
    const auto is_same = [](const Input& column) {
        const Sql own = column.in("t");
        const Sql theirs = column.slot_in("scope");
        return column.is_key || !column.nullable
                   ? own + " = " + theirs
                   : sql::any_of({own + " = " + theirs, sql::subquery(own + " IS NULL AND " + theirs + " IS NULL")});
    };
    return Sql(R"(
        EXISTS (SELECT 1
            FROM (SELECT DISTINCT {columns}
                FROM {source} AS s
                {where}) AS scope
            WHERE {is_same}))",
               {{"columns", sql::list(scope, listed)},
                {"source", rows()},
                {"where", sql::only_if(!source.delete_when.empty(), sql::where(gives_scope))},
                {"is_same", sql::all_of(scope, is_same)}});
}

sql::Conversion Reading::conversion(const Mapped& input) const {
    return (input.is_key ? sql::convert_key : sql::convert)(prepared(input), input, binding.dialect);
}

SqlList Reading::converted_key() const {
    return sql::each(source.keys(), [&](const Mapped& key) { return conversion(key).stored.sql; });
}

}  // namespace scd
