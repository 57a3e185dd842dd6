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

template <typename... Args>
[[noreturn]] void fail(fmt::format_string<Args...> text, Args&&... args) {
    throw Error(fmt::format(text, std::forward<Args>(args)...));
}

}  // namespace scd
