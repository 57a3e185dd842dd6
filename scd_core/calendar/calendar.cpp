#include "scd_core/calendar/calendar.hpp"

#include <algorithm>
#include <array>

#include "scd_core/values/date_names.hpp"
#include "scd_core/values/text.hpp"

namespace scd {
namespace {

using namespace std::chrono;

struct Day {
    Day(sys_days day, const CalendarRules& calendar_rules) : serial(day), date(day), rules(calendar_rules) {}

    [[nodiscard]] int64_t year() const { return static_cast<int>(date.year()); }
    [[nodiscard]] int64_t month() const { return static_cast<unsigned>(date.month()); }
    [[nodiscard]] int64_t day() const { return static_cast<unsigned>(date.day()); }
    [[nodiscard]] int64_t fiscal_month() const { return (month() + 12 - rules.fiscal_start_month) % 12 + 1; }
    [[nodiscard]] sys_days month_end() const { return date.year() / date.month() / last; }
    [[nodiscard]] int64_t day_of_year() const { return (serial - sys_days(date.year() / 1 / 1)).count() + 1; }
    // An ISO week belongs to the year of its Thursday.
    [[nodiscard]] Day thursday() const { return {serial - (weekday(serial) - Monday) + days(3), rules}; }

    sys_days serial;
    year_month_day date;
    const CalendarRules& rules;
};

enum class Holds { Number, Name, Date, YesOrNo };

struct Meaning {
    Holds holds;
    std::vector<std::string> names;  // without spaces or underscores
    Value (*of)(const Day&);
};

// The first two identify the day.
const std::vector<Meaning>& meanings() {
    using enum Holds;
    static const std::vector<Meaning> all{
        {Date,
         {"FullDate", "Date", "CalendarDate", "FullDateAlternateKey", "TheDate", "DateKey"},
         [](const Day& d) -> Value { return Timestamp{d.serial}; }},
        {Number,
         {"DateKey", "DateId", "DateSK"},
         [](const Day& d) -> Value { return d.year() * 10000 + d.month() * 100 + d.day(); }},
        {Name,
         {"DayName", "WeekdayName", "DayOfWeekName", "DayNameOfWeek", "EnglishDayNameOfWeek", "Weekday", "DayOfWeek"},
         [](const Day& d) -> Value { return day_names.at(weekday(d.serial).c_encoding()); }},
        {Number, {"DayNumber", "DayOfMonth", "DayNumberOfMonth", "Day"}, [](const Day& d) -> Value { return d.day(); }},
        {Number,
         {"WeekdayNumber", "DayOfWeek", "DayOfWeekNumber", "DayNumberOfWeek", "Weekday"},
         [](const Day& d) -> Value { return int64_t{(weekday(d.serial) - d.rules.first_weekday).count() + 1}; }},
        {Number, {"DayOfYear", "DayNumberOfYear"}, [](const Day& d) -> Value { return d.day_of_year(); }},
        {Number,
         {"IsoWeek", "IsoWeekNumber", "IsoWeekOfYear"},
         [](const Day& d) -> Value { return (d.thursday().day_of_year() + 6) / 7; }},
        {Number, {"IsoYear", "IsoWeekYear"}, [](const Day& d) -> Value { return d.thursday().year(); }},
        {Name,
         {"MonthName", "EnglishMonthName", "Month"},
         [](const Day& d) -> Value { return month_names.at(static_cast<size_t>(d.month() - 1)); }},
        {Number,
         {"MonthNumber", "MonthOfYear", "MonthNumberOfYear", "Month"},
         [](const Day& d) -> Value { return d.month(); }},
        {Date,
         {"MonthStart", "MonthStartDate", "FirstDayOfMonth"},
         [](const Day& d) -> Value { return Timestamp{d.serial - days(d.day() - 1)}; }},
        {Date,
         {"MonthEnd", "MonthEndDate", "EndOfMonth", "LastDayOfMonth"},
         [](const Day& d) -> Value { return Timestamp{d.month_end()}; }},
        {YesOrNo,
         {"IsMonthEnd", "MonthEnd", "MonthEndFlag", "IsLastDayOfMonth"},
         [](const Day& d) -> Value { return int64_t{d.serial == d.month_end()}; }},
        {YesOrNo,
         {"IsWeekend", "Weekend", "WeekendFlag"},
         [](const Day& d) -> Value { return int64_t{weekday(d.serial).iso_encoding() > 5}; }},
        {YesOrNo,
         {"IsWeekday", "WeekdayFlag"},
         [](const Day& d) -> Value { return int64_t{weekday(d.serial).iso_encoding() <= 5}; }},
        {Number,
         {"QuarterNumber", "Quarter", "CalendarQuarter"},
         [](const Day& d) -> Value { return (d.month() + 2) / 3; }},
        {Number, {"Year", "YearNumber", "CalendarYear"}, [](const Day& d) -> Value { return d.year(); }},
        {Number, {"FiscalMonth", "FiscalMonthNumber"}, [](const Day& d) -> Value { return d.fiscal_month(); }},
        {Number,
         {"FiscalQuarter", "FiscalQuarterNumber"},
         [](const Day& d) -> Value { return (d.fiscal_month() + 2) / 3; }},
        // A fiscal year has the number of the year in which it ends.
        {Number,
         {"FiscalYear"},
         [](const Day& d) -> Value { return d.year() + int64_t{d.fiscal_month() < d.month()}; }},
    };
    return all;
}

const Meaning* meaning_of(const Column& column) {
    const std::string name = replace_all(replace_all(column.name, "_", ""), " ", "");
    const SqlType& type = column.type;
    const auto found = std::ranges::find_if(meanings(), [&](const Meaning& meaning) {
        const bool fits = meaning.holds == Holds::Date ? type.has_date()
                          : meaning.holds == Holds::Name
                              ? type.is_text()
                              : type.is_number() || (meaning.holds == Holds::YesOrNo && type.is_text());
        return fits && contains_name(meaning.names, name);
    });
    return found == meanings().end() ? nullptr : &*found;
}

}  // namespace

DayFact calendar_column(const Column& column, const CalendarRules& rules) {
    const Meaning* meaning = meaning_of(column);
    if (meaning == nullptr) {
        return {};
    }
    const bool as_letter = meaning->holds == Holds::YesOrNo && column.type.is_text();
    return [=](sys_days day) -> Value {
        Value value = meaning->of(Day(day, rules));
        return as_letter ? Value(std::get<int64_t>(value) == 1 ? "Y" : "N") : value;
    };
}

bool identifies_day(const Column& column) {
    const Meaning* meaning = meaning_of(column);
    return meaning != nullptr && meaning - meanings().data() < 2;
}

}  // namespace scd
