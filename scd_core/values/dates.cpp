#include "scd_core/values/dates.hpp"

#include <algorithm>
#include <ctime>

#include "scd_core/values/date_names.hpp"
#include "scd_core/values/datetime_ticks.hpp"
#include "scd_core/values/refusal.hpp"
#include "scd_core/values/text.hpp"

namespace scd::values {
namespace {

using namespace std::chrono;

year_month_day day_of(Instant time) { return {floor<days>(time)}; }
Ticks time_of_day(Instant time) { return time - floor<days>(time); }

Instant rounded(Instant time, Ticks unit) {
    return Instant(floor<days>(time)) + (time_of_day(time) + unit / 2) / unit * unit;
}

Ticks unit_of_scale(int scale) { return scale >= 7 ? Ticks(1) : unit_of_scale(scale + 1) * 10; }

Instant rounded_as_datetime(Instant time) {
    return Instant(floor<days>(time)) + to_ticks(to_datetime_ticks(time_of_day(time)));
}

int digits_at(std::string_view text, size_t at, size_t count) {
    int number = 0;
    for (size_t end = at + count; at < end; ++at) {
        number = number * 10 + (at < text.size() ? text[at] - '0' : 0);
    }
    return number;
}

std::string offset_text(minutes offset) {
    return fmt::format("{}{:02}:{:02}", offset.count() < 0 ? '-' : '+', abs(offset).count() / 60,
                       abs(offset).count() % 60);
}

int64_t month_number(Instant time) {
    return int64_t{static_cast<int>(day_of(time).year())} * 12 + static_cast<unsigned>(day_of(time).month()) - 1;
}

// The length of a part that has a fixed one.
Ticks length_of(DatePart part) {
    switch (part) {
        case DatePart::Week:
            return weeks(1);
        case DatePart::DayOfYear:
        case DatePart::Day:
        case DatePart::Weekday:
            return days(1);
        case DatePart::Hour:
            return hours(1);
        case DatePart::Minute:
            return minutes(1);
        case DatePart::Second:
            return seconds(1);
        case DatePart::Millisecond:
            return milliseconds(1);
        case DatePart::Microsecond:
            return microseconds(1);
        case DatePart::Nanosecond:
            return Ticks(1);
        default:
            reject(9810, "The dateparts iso_week and tzoffset cannot be added or subtracted.");
    }
}

int64_t months_in(DatePart part) { return part == DatePart::Year ? 12 : part == DatePart::Quarter ? 3 : 1; }

}  // namespace

Timestamp read_stored_time(std::string_view text) {
    Timestamp time;
    if (text.size() >= 26 && text[text.size() - 7] == ' ') {
        const minutes size(digits_at(text, text.size() - 5, 2) * 60 + digits_at(text, text.size() - 2, 2));
        time.offset = text[text.size() - 6] == '-' ? -size : size;
        text.remove_suffix(7);
    }
    time.local = midnight(digits_at(text, 0, 4), digits_at(text, 5, 2), digits_at(text, 8, 2)) +
                 hours(digits_at(text, 11, 2)) + minutes(digits_at(text, 14, 2)) + seconds(digits_at(text, 17, 2)) +
                 Ticks(digits_at(text, 20, 7));
    return time;
}

Timestamp local_time_now() {
    const auto now = system_clock::now();
    const std::time_t whole = system_clock::to_time_t(now);
    std::tm parts{};
    localtime_r(&whole, &parts);
    const minutes offset(parts.tm_gmtoff / 60);
    return {floor<Ticks>(now) + offset, offset};
}

Timestamp fit_time(Timestamp time, const SqlType& type) {
    Instant first = first_instant;
    Instant last = last_instant;
    Instant fitted;
    if (type.kind == TypeKind::Date) {
        fitted = floor<days>(time.local);
    } else if (type.kind == TypeKind::DateTime) {
        fitted = rounded_as_datetime(time.local);
        first = midnight(1753, 1, 1);
    } else if (type.kind == TypeKind::SmallDateTime) {
        fitted = rounded(rounded_as_datetime(time.local), minutes(1));
        first = sql_epoch;
        last = midnight(2079, 6, 7) - minutes(1);
    } else {
        fitted = rounded(time.local, unit_of_scale(type.scale));
        fitted -= fitted > last && time.local <= last ? unit_of_scale(type.scale) : Ticks(0);
    }
    Timestamp result{type.kind == TypeKind::Time ? sql_epoch + time_of_day(fitted) : fitted};
    if (type.kind == TypeKind::DateTimeOffset) {
        result.offset = time.offset.value_or(minutes(0));
    }
    if (std::min(result.local, result.utc()) < first || std::max(result.local, result.utc()) > last) {
        reject(242, "{} is out of range for {}.", format_timestamp(time), type_name(type));
    }
    return result;
}

Timestamp time_from_text(std::string_view text, int style) {
    text = trim(text);
    if (text.empty()) {
        return {sql_epoch};
    }
    // What is spelled as it would be stored needs no general parser.
    if (text.find_first_not_of("0123456789") == 4 && (text.size() == 10 || text.size() >= 19)) {
        const Timestamp time = read_stored_time(text);
        if (time.local >= first_instant && !time.offset && format_exact(time.local).starts_with(text)) {
            return time;
        }
    }
    std::string spelling(text);
    const bool month_first = style == 101 || style == 110;
    if ((month_first || (style >= 103 && style <= 105)) && text.size() >= 10 && text[2] == text[5] && text[2] < '0') {
        spelling = fmt::format("{}-{}-{}{}", text.substr(6, 4), text.substr(month_first ? 0 : 3, 2),
                               text.substr(month_first ? 3 : 0, 2), text.substr(10));
    }
    try {
        return parse_timestamp(spelling);
    } catch (const Error& error) {
        reject(241, "Conversion failed: {}", error.what());
    }
}

std::string time_to_text(const Timestamp& time, const SqlType& type, int style) {
    const bool legacy = type.kind == TypeKind::DateTime || type.kind == TypeKind::SmallDateTime;
    const std::string exact = format_exact(legacy ? rounded(time.local, milliseconds(1)) : time.local);
    const std::string yyyy = exact.substr(0, 4);
    const std::string mm = exact.substr(5, 2);
    const std::string dd = exact.substr(8, 2);
    const auto whole = [&](const char* separator, int digits, const char* before_offset) {
        const std::string clock = exact.substr(11, digits == 0 ? 8 : 9 + static_cast<size_t>(digits));
        const std::string day = exact.substr(0, 10);
        return (type.kind == TypeKind::Date   ? day
                : type.kind == TypeKind::Time ? clock
                                              : day + separator + clock) +
               (time.offset ? before_offset + offset_text(*time.offset) : "");
    };
    const int scale = legacy ? 3 : type.scale;
    if (legacy && (style == 0 || style == 100)) {
        const int64_t hour = date_part(DatePart::Hour, time);
        return fmt::format("{:.3} {:2} {} {:2}:{}{}", date_name(DatePart::Month, time), date_part(DatePart::Day, time),
                           yyyy, (hour + 11) % 12 + 1, exact.substr(14, 2), hour < 12 ? "AM" : "PM");
    }
    switch (style) {
        case 0:
        case 21:
        case 25:
        case 121:
            return whole(" ", scale, " ");
        case 20:
        case 120:
            return whole(" ", 0, " ");
        case 126:
            return whole("T", time.local == floor<seconds>(time.local) ? 0 : scale, "");
        case 23:
            return exact.substr(0, 10);
        case 8:
        case 108:
            return exact.substr(11, 8);
        case 101:
            return mm + "/" + dd + "/" + yyyy;
        case 103:
            return dd + "/" + mm + "/" + yyyy;
        case 104:
            return dd + "." + mm + "." + yyyy;
        case 112:
            return yyyy + mm + dd;
        default:
            unsupported("CONVERT style {} for dates", style);
    }
}

DatePart find_date_part(std::string_view name) {
    // In the order of DatePart.
    static constexpr std::string_view spellings[] = {
        " year yy yyyy ", " quarter qq q ",   " month mm m ",      " dayofyear dy y ", " day dd d ",
        " week wk ww ",   " iso_week isowk ", " weekday dw w ",    " hour hh ",        " minute mi n ",
        " second ss s ",  " millisecond ms ", " microsecond mcs ", " nanosecond ns ",  " tzoffset tz "};
    const std::string word = " " + std::string(name) + " ";
    for (size_t part = 0; part < std::size(spellings); ++part) {
        if (spellings[part].contains(word)) {
            return static_cast<DatePart>(part);
        }
    }
    reject(155, "'{}' is not a recognized datepart.", name);
}

int64_t date_part(DatePart part, const Timestamp& time) {
    const sys_days day = floor<days>(time.local);
    const year_month_day date(day);
    const sys_days new_year(date.year() / 1 / 1);
    const hh_mm_ss clock(time_of_day(time.local));
    switch (part) {
        case DatePart::Year:
            return static_cast<int>(date.year());
        case DatePart::Quarter:
            return (static_cast<unsigned>(date.month()) + 2) / 3;
        case DatePart::Month:
            return static_cast<unsigned>(date.month());
        case DatePart::DayOfYear:
            return (day - new_year).count() + 1;
        case DatePart::Day:
            return static_cast<unsigned>(date.day());
        case DatePart::Week:
            return ((day - new_year).count() + weekday(new_year).c_encoding()) / 7 + 1;
        case DatePart::IsoWeek:
            return (date_part(DatePart::DayOfYear, {day - (weekday(day) - Monday) + days(3)}) + 6) / 7;
        case DatePart::Weekday:
            return weekday(day).c_encoding() + 1;
        case DatePart::Hour:
            return clock.hours().count();
        case DatePart::Minute:
            return clock.minutes().count();
        case DatePart::Second:
            return clock.seconds().count();
        case DatePart::Nanosecond:
            return clock.subseconds().count() * 100;
        case DatePart::Offset:
            return time.offset.value_or(minutes(0)).count();
        default:
            return clock.subseconds() / length_of(part);
    }
}

std::string date_name(DatePart part, const Timestamp& time) {
    const int64_t number = date_part(part, time);
    return part == DatePart::Month     ? month_names[number - 1]
           : part == DatePart::Weekday ? day_names[number - 1]
           : part == DatePart::Offset  ? offset_text(minutes(number))
                                       : std::to_string(number);
}

Timestamp date_add(DatePart part, int64_t count, Timestamp time) {
    const bool by_months = part <= DatePart::Month;
    if (part == DatePart::Nanosecond) {
        count = count / 100 + count % 100 / 50;
    }
    const int64_t most =
        (last_instant - first_instant) / (by_months ? days(366) / 12 * months_in(part) : length_of(part));
    const bool in_reach = count >= -most - most / 50 && count <= most + most / 50;
    if (in_reach && by_months) {
        const year_month_day date = day_of(time.local) + months(count * months_in(part));
        time.local =
            (date.ok() ? sys_days(date) : sys_days(date.year() / date.month() / last)) + time_of_day(time.local);
    } else if (in_reach) {
        time.local += count * length_of(part);
    }
    if (!in_reach || time.local < first_instant || time.local > last_instant) {
        reject(517, "Adding a value to a date caused an overflow.");
    }
    return time;
}

int64_t date_difference(DatePart part, const Timestamp& from, const Timestamp& to) {
    if (part <= DatePart::Month) {
        return month_number(to.utc()) / months_in(part) - month_number(from.utc()) / months_in(part);
    }
    const Instant sunday = first_instant - days(1);
    int64_t crossed = (to.utc() - sunday) / length_of(part) - (from.utc() - sunday) / length_of(part);
    if (part == DatePart::Nanosecond && __builtin_mul_overflow(crossed, 100, &crossed)) {
        reject(535, "The datediff function resulted in an overflow.");
    }
    return crossed;
}

}  // namespace scd::values
