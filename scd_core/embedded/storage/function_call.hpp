#pragma once

#include <span>
#include <string_view>

#include "scd_core/values/value.hpp"

struct sqlite3_context;
struct sqlite3_value;

namespace scd::embedded {

// The arguments of one call from SQLite. The translation has already given each its type.
struct FunctionCall {
    sqlite3_context* context;
    std::span<sqlite3_value*> arguments;

    [[nodiscard]] Value value(size_t at) const;
    [[nodiscard]] std::string_view text(size_t at) const;
    [[nodiscard]] int64_t integer(size_t at) const;
    [[nodiscard]] double real(size_t at) const;
    [[nodiscard]] Timestamp time(size_t at) const;
    [[nodiscard]] SqlType type(size_t at) const;  // given by name
};

// It is not called when an argument is NULL: the result is NULL.
struct ScalarFunction {
    const char* name;
    Value (*run)(const FunctionCall&);
    bool deterministic = true;
};

std::span<const ScalarFunction> scalar_functions();

}  // namespace scd::embedded
