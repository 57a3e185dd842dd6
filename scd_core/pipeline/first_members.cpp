#include "scd_core/pipeline/first_members.hpp"

#include <algorithm>

#include "scd_core/definition/versions.hpp"
#include "scd_core/pipeline/bad_rows.hpp"
#include "scd_core/pipeline/capture.hpp"

namespace scd {
namespace {

// A view or a subquery may be slow to read, an expression may give another key or time at each reading, and only
// numbered rows can be found again without the source.
bool can_stand_for_copy(Session& session, const Reading& reading) {
    const Binding& binding = reading.binding;
    const Sql& change_time = reading.source.change_time.sql;
    const auto needs_copy = [&](const Mapped& input) {
        const SqlType type = reading.conversion(input).stored.type;
        const bool has_its_type =
            type == input.type ||
            (type.kind == input.type.kind && (type.kind == TypeKind::VarChar || type.kind == TypeKind::NVarChar));
        return has_query(input.value.sql) || (input.is_key && !bare_name(input.value.sql)) ||
               (binding.is_computed_from(input) && (!has_its_type || is_new_id(input.value.sql)));
    };
    return binding.identity.is_numbered && !binding.control &&
           std::ranges::none_of(reading.source.inputs, needs_copy) && (change_time.empty() || bare_name(change_time)) &&
           session.number(Sql("SELECT OBJECT_ID({source}, 'U')",
                              {{"source", sql::value(reading.source.table.name.quoted())}})) != 0;
}

// The source may change after it was checked. So the rows that are no longer as they were found are left out, and the
// writes' counts show that. Unicode text needs no such test: uncut, it is refused by the write if it does not fit.
Sql as_checked(const Reading& reading, Clock& clock, std::vector<FoundColumn> columns, const ShapeCount& found) {
    std::vector<ValueCheck> checks = checks_of(reading, clock);
    for (const Mapped& input : reading.source.attributes()) {
        if (input.type.is_unicode() && !reading.binding.is_computed_from(input)) {
            std::ranges::find(columns, input.slot, &FoundColumn::name)->value =
                reading.conversion(input).comparable.sql;
            std::erase_if(checks, [&](const ValueCheck& check) { return check.column == input.shown; });
        }
    }
    SqlList is_as_found = sql::each(checks, [](const ValueCheck& check) { return sql::is_not(check.fails()); });
    is_as_found.push_back(sql::only_if(!reading.source.delete_when.empty(), "s.scd_kind = 0"));
    if (!reading.source.change_time.sql.empty()) {
        is_as_found.push_back(captured_time(reading, clock) +
                              (found.times[1] ? " <= " + Sql(*found.times[1]) : " IS NULL"));
    }
    columns.front().value = found.shape;
    const Sql rows = checks.empty() ? reading.rows() : evaluated_once(reading, reading.rows());
    return sql::as(sql::subquery(select(sql::named(values_of(columns)), sql::as(rows, "s"))
                                     .add_line(sql::where(Sql::join(is_as_found, "", "AND ")))),
                   "f");
}

}  // namespace

Found find_first_members(Session& session, const Reading& reading, Clock& clock) {
    const Binding& binding = reading.binding;
    std::vector<FoundColumn> columns = source_columns(reading, clock, 0, {}, {});
    columns.push_back({"scd_key", id_column(binding), sql::cast("NULL", id_column(binding).type)});
    columns.push_back(
        {"scd_start", {{"", binding.dialect.finest_time()}}, sql::cast("NULL", binding.dialect.finest_time())});
    const Sql source = sql::as(reading.rows(), "s");
    if (can_stand_for_copy(session, reading)) {
        const std::vector<ShapeCount> shapes =
            count_shapes(session, sql::as(sql::subquery(select(sql::named(values_of(columns)), source)), "f"));
        if (shapes.size() == 1 && (shapes[0].shape & ~IsDated) == 0 &&
            count_distinct(session, reading.converted_key(), source) == shapes[0].rows) {
            return {as_checked(reading, clock, columns, shapes[0]), shapes, {}, true};
        }
    }
    create_found_table(session, columns);
    session.execute(
        sql::insert_rows(found_table, values_of(columns), sql::as(evaluated_once(reading, reading.rows()), "s")));
    const Sql rows = sql::as(found_table, "f");
    return {rows, count_shapes(session, rows)};
}

}  // namespace scd
