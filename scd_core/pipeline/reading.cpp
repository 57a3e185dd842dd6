#include "scd_core/pipeline/reading.hpp"

namespace scd {

sql::Operand Reading::prepare(const sql::Operand& value, const SqlType& type) const {
    return sql::prepare(value, type, binding.definition.date_order);
}

Sql Reading::rows(const SqlList& more_columns, const Sql& hint) const {
    SqlList columns;
    for (const Mapped& input : source.inputs) {
        columns.push_back(sql::as(input.is_supplied() ? prepare(input.value, input.type).sql : "NULL", input.slot));
        if (!input.is_key && !input.uncut.sql.empty()) {
            columns.push_back(sql::as(input.uncut.sql, input.slot + "_uncut"));
        }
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
    return sql::subquery(select(sql::list(columns), source.relation + hint)
                             .add_line(sql::only_if(marks_deletes && source.skips_deletes, sql::where(kind + " = 0"))));
}

sql::Operand Reading::prepared(const Mapped& input) const {
    sql::Operand value = prepare(input.value, input.type);
    value.sql = input.slot_in("s");
    return value;
}

sql::Operand Reading::prepared_change_time() const {
    return {"s.scd_time", prepare(source.change_time, datetime2_type).type};
}

sql::Conversion Reading::conversion(const Mapped& input) const {
    return (input.is_key ? sql::convert_key : sql::convert)(prepared(input), input, binding.dialect);
}

SqlList Reading::converted_key() const {
    return sql::each(source.keys(), [&](const Mapped& key) { return conversion(key).stored.sql; });
}

}  // namespace scd
