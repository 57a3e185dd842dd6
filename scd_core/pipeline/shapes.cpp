#include "scd_core/pipeline/shapes.hpp"

#include <algorithm>

#include "scd_core/pipeline/bad_rows.hpp"
#include "scd_core/pipeline/capture.hpp"
#include "scd_core/pipeline/ticks.hpp"

namespace scd {

sql::Settings values_of(const std::vector<FoundColumn>& columns) {
    sql::Settings values;
    for (const FoundColumn& column : columns) {
        values.push_back({column.name, column.value});
    }
    return values;
}

std::vector<FoundColumn> source_columns(const Reading& reading, Clock& clock, const Sql& of_version, const Sql& start,
                                        const SqlList& first_cases) {
    const Sql time = captured_time(reading, clock);
    const Sql is_dated = sql::only_if(!reading.source.change_time.sql.empty(), time + " IS NOT NULL");
    const Sql later = start.empty()
                          ? Sql(IsDated)
                          : sql::choose(tick_of_change(reading, time) + " > " + start, IsDated + IsLater, IsDated);
    const Sql traits =
        sql::sum_of({of_version, sql::only_if(!reading.source.delete_when.empty(), "s.scd_kind * " + Sql(IsDeleted)),
                     sql::only_if(!is_dated.empty(), sql::choose(is_dated, later, 0))});
    SqlList cases = first_cases;
    for (const ValueCheck& check : checks_of(reading, clock)) {
        cases.insert(cases.begin() + static_cast<int>(!first_cases.empty()),
                     "WHEN " + check.fails() + " THEN " + faulty_shape);
    }
    const Sql shape = cases.empty()
                          ? traits
                          : Sql("CASE {cases} ELSE {traits} END", {{"cases", sql::lines(cases)}, {"traits", traits}});
    std::vector<FoundColumn> columns{{"scd_shape", {{"", int_type}}, shape},
                                     {"scd_kind", {{"", int_type}}, "s.scd_kind"},
                                     {"scd_time", {{"", reading.binding.dialect.finest_time()}}, time}};
    for (const Mapped& input : reading.source.inputs) {
        columns.push_back({input.slot, input, reading.conversion(input).stored.sql});
    }
    return columns;
}

TableColumn id_column(const Binding& binding) {
    return {{"", binding.identity.is_numbered ? bigint_type : binding.dialect.finest_time()}};
}

void create_found_table(Session& session, const std::vector<FoundColumn>& columns) {
    session.create_temporary(found_table, sql::list(columns, [](const FoundColumn& each) {
                                 return sql::declaration(each.name, each.like);
                             }));
}

std::vector<ShapeCount> count_shapes(Session& session, const Sql& rows) {
    std::vector<ShapeCount> shapes;
    ShapeCount next;
    session.each({{"f.scd_shape", &next.shape},
                  {"COUNT_BIG(*)", &next.rows},
                  {"MIN(f.scd_time)", &next.times.front()},
                  {"MAX(f.scd_time)", &next.times.back()},
                  {"MIN(f.scd_start)", &next.starts.front()},
                  {"MAX(f.scd_start)", &next.starts.back()}},
                 sql::lines({rows, "GROUP BY f.scd_shape"}), [&] { shapes.push_back(next); });
    std::ranges::sort(shapes, {}, &ShapeCount::shape);
    return shapes;
}

// Only a column's type is known for sure, and moving a time to another zone moves it off its day.
Sql tick_of_change(const Reading& reading, const Sql& time) {
    const sql::Operand& given = reading.source.change_time;
    const Grain& grain = reading.binding.grain;
    const bool is_known = bare_name(given.sql) && !grain.is_day();
    return tick_of(grain, time, is_known ? given.type : datetime2_type, reading.binding.dialect);
}

Sql start_of_version(const Binding& binding) {
    const Sql ever = sql::cast("'00010101'", binding.dialect.finest_time());
    const std::optional<Field>& start = binding[ValidFrom];
    return !start ? ever
           : start->nullable || binding.control || !start->type.has_date()
               ? sql::call("COALESCE", {binding.plain_time(ValidFrom, "t"), ever})
               : binding.plain_time(ValidFrom, "t");
}

}  // namespace scd
