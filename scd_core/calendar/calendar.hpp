#pragma once

#include <functional>

#include "scd_core/values/value.hpp"

namespace scd {

struct CalendarRules {
    unsigned fiscal_start_month = 1;
    std::chrono::weekday first_weekday = std::chrono::Monday;
};

using DayFact = std::function<Value(std::chrono::sys_days)>;

// What a calendar column of this name and type holds for a day; empty if the name is not one of the usual ones.
DayFact calendar_column(const Column& column, const CalendarRules& rules);

// Whether the column identifies the day, as a date or as yyyymmdd.
bool identifies_day(const Column& column);

}  // namespace scd
