#pragma once

#include "scd_core/values/error.hpp"

namespace scd::values {

// Refuses what SQL Server refuses too, under its message number.
template <typename... Args>
[[noreturn]] void reject(int number, fmt::format_string<Args...> text, Args&&... args) {
    throw WarehouseError(number, fmt::format(text, std::forward<Args>(args)...));
}

// Refuses what only SQL Server can do.
template <typename... Args>
[[noreturn]] void unsupported(fmt::format_string<Args...> what, Args&&... args) {
    throw Error("The embedded warehouse does not support " + fmt::format(what, std::forward<Args>(args)...) + ".");
}

}  // namespace scd::values
