#pragma once

#include <optional>
#include <string>
#include <string_view>

namespace scd::values {

// A decimal number, which SQLite lacks. An operation that would pass 38 digits throws.
struct Exact {
    __int128_t units = 0;
    int scale = 0;

    static std::optional<Exact> parse(std::string_view text);

    [[nodiscard]] Exact rounded(int new_scale) const;  // half away from zero
    [[nodiscard]] Exact truncated(int new_scale) const;
    [[nodiscard]] bool fits(int precision) const;
    [[nodiscard]] std::string text() const;

    Exact operator-() const { return {-units, scale}; }
    Exact operator+(const Exact& other) const;
    Exact operator*(const Exact& other) const;
    Exact operator%(const Exact& other) const;
    [[nodiscard]] Exact divided(const Exact& divisor, int new_scale) const;  // truncates, as SQL Server does
};

// Orders two results of Exact::text(), whatever their scales.
int compare_decimals(std::string_view left, std::string_view right);

}  // namespace scd::values
