#pragma once

#include <fmt/core.h>

#include <stdexcept>
#include <string>
#include <utility>

namespace scd {

// A failure to show the caller. Its text names the cause and what to do.
class Error : public std::runtime_error {
public:
    using std::runtime_error::runtime_error;
};

// The warehouse refused a statement. `number` is SQL Server's message number.
class WarehouseError : public Error {
public:
    WarehouseError(int message_number, const std::string& text) : Error(text), number(message_number) {}
    int number;
};

// Not a number of SQL Server's: the text is ours, but it quotes values, so it must stay out of the log too.
inline constexpr int error_with_values = -1;
inline constexpr int deadlock_error = 1205;
inline constexpr int lock_timeout_error = 1222;

// The link to the warehouse is gone, and with it any open transaction.
class ConnectionLost : public Error {
public:
    using Error::Error;
};

class Cancelled : public Error {
public:
    Cancelled() : Error("The call was cancelled.") {}
};

// After these nothing more can run on the warehouse.
inline bool ends_the_call(const std::exception& error) {
    return dynamic_cast<const ConnectionLost*>(&error) != nullptr || dynamic_cast<const Cancelled*>(&error) != nullptr;
}

template <typename... Args>
[[noreturn]] void fail(fmt::format_string<Args...> text, Args&&... args) {
    throw Error(fmt::format(text, std::forward<Args>(args)...));
}

}  // namespace scd
