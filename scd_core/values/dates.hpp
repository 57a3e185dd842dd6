#pragma once

#include <string>
#include <string_view>

#include "scd_core/values/value.hpp"

namespace scd::values {

// clang-format off
enum class DatePart {
    Year, Quarter, Month, DayOfYear, Day, Week, IsoWeek, Weekday,
    Hour, Minute, Second, Millisecond, Microsecond, Nanosecond, Offset,
};
// clang-format on

// Times are stored as format_timestamp() spells them, which sorts as text when there is no offset.
Timestamp read_stored_time(std::string_view text);

Timestamp local_time_now();

// Rounds to what `type` holds, and throws outside its range.
Timestamp fit_time(Timestamp time, const SqlType& type);

// `style` is CONVERT's.
Timestamp time_from_text(std::string_view text, int style);
std::string time_to_text(const Timestamp& time, const SqlType& type, int style);

// The name is in small letters.
DatePart find_date_part(std::string_view name);
int64_t date_part(DatePart part, const Timestamp& time);
std::string date_name(DatePart part, const Timestamp& time);
Timestamp date_add(DatePart part, int64_t count, Timestamp time);
int64_t date_difference(DatePart part, const Timestamp& from, const Timestamp& to);

}  // namespace scd::values
