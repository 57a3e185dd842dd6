#pragma once

#include "scd_core/values/time.hpp"

// The type datetime counts three-hundredths of a second. No duration here may be negative.
namespace scd {

using DateTimeTicks = std::chrono::duration<int64_t, std::ratio<1, 300>>;

// A half rounds up, as on SQL Server: .005 becomes .007.
constexpr DateTimeTicks to_datetime_ticks(Ticks time) { return DateTimeTicks((time.count() * 3 + 50'000) / 100'000); }

// As a datetime is shown: .000, .003 or .007.
constexpr std::chrono::milliseconds to_milliseconds(DateTimeTicks time) {
    return std::chrono::round<std::chrono::milliseconds>(time);
}

// As a datetime2 holds it: .0033333 or .0066667.
constexpr Ticks to_ticks(DateTimeTicks time) { return std::chrono::round<Ticks>(time); }

}  // namespace scd
