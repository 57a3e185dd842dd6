#include "scd_core/calendar/calendar.hpp"

#include <algorithm>

#include "scd_core/definition/binder.hpp"
#include "scd_core/procedures/procedures.hpp"
#include "scd_core/sql/writes.hpp"
#include "scd_core/store/locks.hpp"

namespace scd {
namespace {

using std::chrono::days;
using std::chrono::sys_days;

enum class FirstWeekday { Monday, Sunday };

struct CalendarCall : Call {
    Spelled<TableName> target;
    std::optional<Timestamp> from = Timestamp{midnight(2010, 1, 1)};
    std::optional<Timestamp> to = Timestamp{midnight(2030, 12, 31)};
    int64_t fiscal_start_month = 1;
    FirstWeekday first_weekday = FirstWeekday::Monday;
    std::string after_load;
    Assignments map;

    void declare(Parameters& parameters) {
        parameters.add("Target", target, "The calendar table.").defaults_to("Dimension.Date");
        parameters.add("From", from, "The first day.");
        parameters.add("To", to, "The last day.");
        parameters.add("FiscalStartMonth", fiscal_start_month,
                       "The first month of the fiscal year, which is named for the year in which it ends.");
        parameters.add("FirstWeekday", first_weekday, {"MONDAY", "SUNDAY"}, "The day whose weekday number is 1.");
        add_run_and_task(parameters);
        parameters.add("AfterLoad", after_load,
                       "SQL run in the same transaction. Its variables: @RowsInserted, @Message, @RunID and @TaskID.");
        add_execute(parameters);
        add_lock_timeout(parameters);
        parameters.add_count("DateRows", "Rows after the call.");
        parameters.add_count("AddedNow", "Days added.");
        parameters.add(
            "Map", map,
            "column = expression, for any other column. It may use @Date, and the columns that are filled by name.");
    }
};

std::vector<Column> calendar_columns() {
    return {{"date_rows", int_type}, {"first_day", date_type}, {"last_day", date_type}, {"added_now", int_type}};
}

sys_days day_of(Instant time) { return std::chrono::floor<days>(time); }

// A date, or yyyymmdd. Rows such as an unknown day with key -1 have none.
std::optional<sys_days> day_in(const Value& value) {
    if (const auto* time = std::get_if<Timestamp>(&value)) {
        return day_of(time->local);
    }
    const auto number = static_cast<int>(std::clamp<int64_t>(to_integer(value).value_or(0), 0, 99'999'999));
    const auto date = std::chrono::year(number / 10000) / (number / 100 % 100) / (number % 100);
    return date.ok() ? std::optional<sys_days>(date) : std::nullopt;
}

struct CalendarTable {
    Table table;
    sql::Setting day;             // the column that identifies the day
    std::vector<Column> columns;  // as the bulk copy holds them
    sql::Settings copied;         // from there
    std::vector<DayFact> facts;
    sql::Settings mapped;  // over the copied columns under their own names, and scd_day
};

CalendarTable read_calendar_table(Session& session, const CalendarCall& call) {
    const int64_t fiscal_start = call.fiscal_start_month;
    if (fiscal_start < 1 || fiscal_start > 12) {
        fail("@FiscalStartMonth is {}, not a month from 1 to 12.", fiscal_start);
    }
    const CalendarRules rules{static_cast<unsigned>(fiscal_start),
                              call.first_weekday == FirstWeekday::Sunday ? std::chrono::Sunday : std::chrono::Monday};
    CalendarTable calendar{require_table(session, *call.target)};
    Problems problems;
    std::vector<std::string> mapped;
    for (const Assignment& map : *call.map) {
        problems.guard(call.map.parameter, [&] {
            const Field column = require_column(calendar.table, map.column);
            if (!column.is_written() || contains_name(mapped, column.name)) {
                fail("{} is {}.", column.name, column.is_written() ? "mapped twice" : "filled by the warehouse");
            }
            mapped.push_back(column.name);
            calendar.mapped.push_back({column.quoted(), replace_variable(map.expression, "@Date", "days.scd_day")});
        });
    }
    for (const TableColumn& column : calendar.table.columns) {
        if (contains_name(mapped, column.name)) {
            continue;
        }
        DayFact fact = column.is_written() ? calendar_column(column, rules) : DayFact();
        if (fact) {
            const SqlType type = column.type.is_text()    ? nvarchar_type(20)
                                 : column.type.has_date() ? datetime2_type
                                                          : int_type;
            calendar.columns.push_back({fmt::format("c{}", calendar.columns.size()), type});
            calendar.copied.push_back({sql::name(column.name), sql::name(calendar.columns.back().name)});
            calendar.facts.push_back(std::move(fact));
            if (identifies_day(column) && (calendar.day.column.empty() || column.type.has_date())) {
                calendar.day = calendar.copied.back();
            }
        } else if (column.needs_value()) {
            problems.add(
                "{} ({}) is not a calendar column that this procedure knows, and needs a default, NULL or @Map.",
                column.name, type_name(column.type));
        }
    }
    if (calendar.day.column.empty()) {
        problems.add("{} needs a date column named FullDate, or an integer DateKey.", calendar.table.name.shown());
    }
    problems.throw_if_any();
    if (!mapped.empty()) {
        calendar.columns.push_back({"scd_day", datetime2_type});
        calendar.facts.emplace_back([](sys_days day) { return Value(Timestamp{day}); });
    }
    return calendar;
}

void insert_days(Session& session, const CalendarTable& calendar, const std::vector<sys_days>& missing) {
    session.create_temporary("#scd_days", sql::list(calendar.columns, [&](const Column& column) {
                                 const SqlType type = column.type.is_text()
                                                          ? session.dialect().wide_text(column.type.length)
                                                      : column.type.has_date() ? session.dialect().finest_time()
                                                                               : column.type;
                                 return sql::name(column.name) + " " + type + " NULL";
                             }));
    auto next = missing.begin();
    session.bulk_insert("#scd_days", calendar.columns, [&](Row& row) {
        if (next == missing.end()) {
            return false;
        }
        row.clear();
        for (const DayFact& fact : calendar.facts) {
            row.push_back(fact(*next));
        }
        ++next;
        return true;
    });
    SqlList named{sql::only_if(!calendar.mapped.empty(), sql::as(sql::cast("scd_day", date_type), "scd_day"))};
    sql::Settings columns = calendar.mapped;
    for (const auto& [column, value] : calendar.copied) {
        const SqlType& type = calendar.table.find(bare_name(column).value())->type;
        named.push_back(sql::as(type.has_date() ? sql::cast(value, type) : value, column));
        columns.push_back({column, column});
    }
    session.execute(sql::insert_rows(calendar.table.name, columns,
                                     Sql("(SELECT {named} FROM #scd_days) AS days ORDER BY {day}",
                                         {{"named", sql::list(named)}, {"day", calendar.day.column}})));
}

Report fill_calendar(Session& session, const CalendarCall& call) {
    const sys_days from = day_of(call.from.value().local);
    const sys_days to = day_of(call.to.value().local);
    if (from > to) {
        fail("@From, {}, is after @To, {}.", format_timestamp(*call.from), format_timestamp(*call.to));
    }
    lock_target(session, *call.target);
    const CalendarTable calendar = read_calendar_table(session, call);
    std::vector<bool> is_present(static_cast<size_t>((to - from).count() + 1));
    int64_t rows = 0;
    sys_days first = from;
    sys_days last = to;
    session.query(select(calendar.day.column, calendar.table.name), [&](const Row& row) {
        ++rows;
        if (const auto day = day_in(row[0])) {
            first = std::min(first, *day);
            last = std::max(last, *day);
            if (day >= from && day <= to) {
                is_present[static_cast<size_t>((*day - from).count())] = true;
            }
        }
    });
    std::vector<sys_days> missing;
    for (sys_days day = from; day <= to; day += days(1)) {
        if (!is_present[static_cast<size_t>((day - from).count())]) {
            missing.push_back(day);
        }
    }
    const int64_t added = std::ssize(missing);
    if (call.executes() && added > 0) {
        insert_days(session, calendar, missing);
    }
    if (call.executes() && !call.after_load.empty()) {
        const auto year_of = [](sys_days day) { return static_cast<int>(std::chrono::year_month_day(day).year()); };
        session.declare("@RowsInserted", int_type, added);
        session.declare("@Message", nvarchar_type(400), fmt::format("calendar {}-{}", year_of(from), year_of(to)));
        session.run_users_sql("@AfterLoad", call.after_load);
    }
    return {.results = {{calendar_columns(), {{rows + added, Timestamp{first}, Timestamp{last}, added}}}},
            .outputs = {rows + added, added}};
}

Report load_calendar(Session& session, const CalendarCall& call) {
    return session.transact(call.executes(), [&] { return fill_calendar(session, call); });
}

}  // namespace

CoreProcedure calendar_procedure() {
    return declare_procedure(
        "LoadDimDate", "Adds the missing days to a calendar table, filling whichever of the usual columns it has.",
        load_calendar, calendar_columns());
}

}  // namespace scd
