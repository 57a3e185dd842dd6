#include "scd_core/values/exact.hpp"

#include <algorithm>

#include "scd_core/values/refusal.hpp"

namespace scd::values {
namespace {

constexpr int most_digits = 38;

[[noreturn]] void overflow() { reject(8115, "Arithmetic overflow: a decimal number would pass 38 digits."); }

__int128_t product(__int128_t left, __int128_t right) {
    __int128_t result = 0;
    if (__builtin_mul_overflow(left, right, &result)) {
        overflow();
    }
    return result;
}

__int128_t shifted(__int128_t units, int digits) {
    for (; digits > 0; --digits) {
        units = product(units, 10);
    }
    for (; digits < 0; ++digits) {
        units /= 10;
    }
    return units;
}

Exact without_trailing_zeros(Exact number) {
    while (number.scale > 0 && number.units % 10 == 0) {
        number = {number.units / 10, number.scale - 1};
    }
    return number;
}

}  // namespace

std::optional<Exact> Exact::parse(std::string_view text) {
    const bool negative = text.starts_with('-');
    text.remove_prefix(negative || text.starts_with('+') ? 1 : 0);
    if (text.find_first_not_of("0123456789.") != std::string_view::npos || text.find('.') != text.rfind('.') ||
        text.empty() || text == ".") {
        return std::nullopt;
    }
    Exact number;
    bool in_fraction = false;
    int digits = 0;
    for (const char letter : text) {
        if (letter == '.') {
            in_fraction = true;
        } else if (digits < most_digits) {
            number.units = number.units * 10 + (letter - '0');
            number.scale += in_fraction ? 1 : 0;
            digits += number.units == 0 ? 0 : 1;
        } else if (!in_fraction) {
            overflow();
        }
    }
    return negative ? -number : number;
}

Exact Exact::truncated(int new_scale) const { return {shifted(units, new_scale - scale), new_scale}; }

Exact Exact::rounded(int new_scale) const {
    if (new_scale >= scale) {
        return truncated(new_scale);
    }
    return {(truncated(new_scale + 1).units + (units < 0 ? -5 : 5)) / 10, new_scale};
}

bool Exact::fits(int precision) const { return (units < 0 ? -units : units) < shifted(1, precision); }

std::string Exact::text() const {
    std::string digits = fmt::format("{:0{}}", units < 0 ? -units : units, scale + 1);
    if (scale > 0) {
        digits.insert(digits.size() - static_cast<size_t>(scale), ".");
    }
    return units < 0 ? "-" + digits : digits;
}

Exact Exact::operator+(const Exact& other) const {
    Exact sum{0, std::max(scale, other.scale)};
    if (__builtin_add_overflow(truncated(sum.scale).units, other.truncated(sum.scale).units, &sum.units)) {
        overflow();
    }
    return sum;
}

Exact Exact::operator*(const Exact& other) const {
    const Exact left = without_trailing_zeros(*this);
    const Exact right = without_trailing_zeros(other);
    return {product(left.units, right.units), left.scale + right.scale};
}

Exact Exact::operator%(const Exact& other) const {
    const int common = std::max(scale, other.scale);
    return {truncated(common).units % other.truncated(common).units, common};
}

Exact Exact::divided(const Exact& divisor, int new_scale) const {
    Exact quotient{units / divisor.units, scale - divisor.scale};
    for (__int128_t rest = units % divisor.units; quotient.scale < new_scale; rest %= divisor.units) {
        rest = product(rest, 10);
        quotient = quotient + Exact{rest / divisor.units, quotient.scale + 1};
    }
    return quotient.truncated(new_scale);
}

int compare_decimals(std::string_view left, std::string_view right) {
    if (left.starts_with('-') != right.starts_with('-')) {
        return left.starts_with('-') ? -1 : 1;
    }
    const int sign = left.starts_with('-') ? -1 : 1;
    const size_t left_whole = std::min(left.find('.'), left.size());
    const size_t right_whole = std::min(right.find('.'), right.size());
    if (left_whole != right_whole) {
        return left_whole < right_whole ? -sign : sign;
    }
    for (size_t at = 0; at < std::max(left.size(), right.size()); ++at) {
        const char a = at < left.size() ? left[at] : '0';
        const char b = at < right.size() ? right[at] : '0';
        if (a != b && at != left_whole) {
            return a < b ? -sign : sign;
        }
    }
    return 0;
}

}  // namespace scd::values
