#pragma once

#include <chrono>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

namespace scd {

// SQL Server's finest unit of time: 100 ns.
using Ticks = std::chrono::duration<int64_t, std::ratio<1, 10'000'000>>;
using Instant = std::chrono::sys_time<Ticks>;

constexpr Instant midnight(int year, unsigned month, unsigned day) {
    return std::chrono::sys_days(std::chrono::year(year) / std::chrono::month(month) / std::chrono::day(day));
}

inline constexpr Instant first_instant = midnight(1, 1, 1);
inline constexpr Instant last_instant = midnight(10000, 1, 1) - Ticks(1);
inline constexpr Instant sql_epoch = midnight(1900, 1, 1);

// A value of any SQL date or time type, as a wall clock shows it. A time of day stands on `sql_epoch`.
struct Timestamp {
    Instant local;
    std::optional<std::chrono::minutes> offset;

    [[nodiscard]] Instant utc() const { return local - offset.value_or(std::chrono::minutes(0)); }
    bool operator==(const Timestamp&) const = default;
};

// Reads the usual spellings of a date, a time or both. Throws Error for the rest, and for an ambiguous 01/02/2026.
Timestamp parse_timestamp(std::string_view text);

// 2026-10-20 10:00:58.9400000
std::string format_exact(Instant time);

// The shortest exact spelling: 2026-10-20, or 2026-10-20 10:00:58.94 +02:00
std::string format_timestamp(const Timestamp& time);

}  // namespace scd
