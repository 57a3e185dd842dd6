#pragma once

#include <optional>
#include <span>
#include <string>
#include <string_view>

#include "scd_core/values/value.hpp"

namespace scd {

// Two capital digits for each byte, with no prefix.
std::string to_hex(std::span<const uint8_t> bytes);

// Nothing, unless the text is whole pairs of digits, in either case.
std::optional<Bytes> from_hex(std::string_view digits);

// The value of a binary literal as the lexer finds it. 0xABC is 0x0ABC.
Bytes from_binary_literal(std::string_view literal);

// Sixteen bytes, in the order given, as 00112233-4455-6677-8899-AABBCCDDEEFF.
std::string to_guid_text(std::span<const uint8_t> bytes);

}  // namespace scd
