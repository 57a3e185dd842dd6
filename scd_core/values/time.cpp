#include "scd_core/values/time.hpp"

#include <array>
#include <regex>
#include <sstream>

#include "scd_core/values/error.hpp"
#include "scd_core/values/text.hpp"

namespace scd {
namespace {

using std::chrono::days;
using std::chrono::hours;
using std::chrono::minutes;
using std::chrono::seconds;

constexpr size_t longest_spelling = 64;

template <typename Parsed>
bool read(const std::string& text, const char* format, Parsed& parsed) {
    std::istringstream stream(text);
    std::chrono::from_stream(stream, format, parsed);
    return !stream.fail() && stream.peek() == std::char_traits<char>::eof();
}

std::optional<Instant> read_date(const std::string& text) {
    // Four digits of year are required, or 01-02-03 would pass for a date in the year 1.
    static const std::regex year_first(R"((\d{4})[-/.](\d\d?)[-/.](\d\d?)|(\d{4})(\d\d)(\d\d))");
    static const std::regex year_last(R"((\d\d?)[-/.](\d\d?)[-/.](\d{4}))");
    static const std::regex month_named(R"(.*[a-zA-Z].*\d{4})");
    std::chrono::year_month_day day{};
    std::smatch parts;
    if (std::regex_match(text, year_first)) {
        for (const char* format : {"%Y-%m-%d", "%Y/%m/%d", "%Y.%m.%d", "%4Y%2m%2d"}) {
            if (read(text, format, day)) {
                return std::chrono::sys_days(day);
            }
        }
    } else if (std::regex_match(text, parts, year_last)) {
        const int first = std::stoi(parts[1]);
        const int second = std::stoi(parts[2]);
        if (first != second && first <= 12 && second <= 12) {
            fail("'{}' is ambiguous: day or month could come first. Write it as yyyy-mm-dd.", text);
        }
        return read_date(fmt::format("{}-{}-{}", parts.str(3), std::min(first, second), std::max(first, second)));
    } else if (std::regex_match(text, month_named)) {
        for (const char* format : {"%d %b %Y", "%d-%b-%Y", "%b %d, %Y", "%b %d %Y"}) {
            if (read(text, format, day)) {
                return std::chrono::sys_days(day);
            }
        }
    }
    return std::nullopt;
}

std::optional<Ticks> read_time(const std::string& text, const std::string& half_of_day) {
    Instant time;
    const bool has_seconds = text.find(':') != text.rfind(':');
    if (!read("1970-01-01 " + text, has_seconds ? "%F %T" : "%F %R", time)) {
        return std::nullopt;
    }
    const Ticks clock = time.time_since_epoch();
    if (half_of_day.empty() || clock >= hours(13)) {
        return same_name(half_of_day, "AM") ? std::nullopt : std::optional(clock);
    }
    return clock % hours(12) + hours(same_name(half_of_day, "PM") ? 12 : 0);
}

}  // namespace

Timestamp parse_timestamp(std::string_view text) {
    static const std::regex shape(
        R"((.*?)[T ]*(?:(\d\d?:[0-5]\d(?::[0-5]\d(?:\.\d{1,7})?)?)\d{0,2} *([AP]M)? *(Z|([-+])(\d\d?):?([0-5]\d))?)?)",
        std::regex::icase);
    const std::string spelling(trim(text).substr(0, longest_spelling));
    std::smatch parts;
    if (!spelling.empty() && spelling.size() < longest_spelling && std::regex_match(spelling, parts, shape)) {
        const auto day = parts.length(1) == 0 ? sql_epoch : read_date(parts[1]);
        const auto time = parts[2].matched ? read_time(parts[2], parts[3]) : std::optional(Ticks(0));
        std::optional<minutes> offset;
        if (parts[4].matched) {
            offset = parts[5].matched ? hours(std::stoi(parts[6])) + minutes(std::stoi(parts[7])) : minutes(0);
            offset = parts[5] == "-" ? -*offset : *offset;
        }
        if (day && time && *day >= first_instant && std::chrono::abs(offset.value_or(minutes(0))) <= hours(14)) {
            return {*day + *time, offset};
        }
    }
    fail("'{}' is not a date or time. Write it as yyyy-mm-dd, or yyyy-mm-dd hh:mm:ss.", spelling);
}

std::string format_exact(Instant time) {
    const auto start = std::chrono::floor<days>(time);
    const std::chrono::year_month_day day(start);
    const std::chrono::hh_mm_ss clock(time - start);
    return fmt::format("{:04}-{:02}-{:02} {:02}:{:02}:{:02}.{:07}", static_cast<int>(day.year()),
                       static_cast<unsigned>(day.month()), static_cast<unsigned>(day.day()), clock.hours().count(),
                       clock.minutes().count(), clock.seconds().count(), clock.subseconds().count());
}

std::string format_timestamp(const Timestamp& time) {
    std::string text = format_exact(time.local);
    if (time.local == std::chrono::floor<days>(time.local) && !time.offset) {
        text.resize(text.find(' '));
    } else if (time.local == std::chrono::floor<seconds>(time.local)) {
        text.resize(text.find('.'));
    } else {
        text.resize(text.find_last_not_of('0') + 1);
    }
    if (time.offset) {
        const auto size = std::chrono::abs(*time.offset).count();
        text += fmt::format(" {}{:02}:{:02}", time.offset->count() < 0 ? '-' : '+', size / 60, size % 60);
    }
    return text;
}

}  // namespace scd
