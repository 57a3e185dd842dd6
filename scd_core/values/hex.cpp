#include "scd_core/values/hex.hpp"

#include <fmt/format.h>

#include <charconv>

namespace scd {

std::string to_hex(std::span<const uint8_t> bytes) { return fmt::format("{:02X}", fmt::join(bytes, "")); }

std::optional<Bytes> from_hex(std::string_view digits) {
    Bytes bytes;
    for (; digits.size() >= 2; digits.remove_prefix(2)) {
        const char* end = digits.data() + 2;
        if (std::from_chars(digits.data(), end, bytes.emplace_back(), 16).ptr != end) {
            return std::nullopt;
        }
    }
    return digits.empty() ? std::optional(std::move(bytes)) : std::nullopt;
}

Bytes from_binary_literal(std::string_view literal) {
    return from_hex(std::string(literal.size() % 2, '0').append(literal.substr(2))).value();
}

std::string to_guid_text(std::span<const uint8_t> bytes) {
    return to_hex(bytes).insert(20, "-").insert(16, "-").insert(12, "-").insert(8, "-");
}

}  // namespace scd
