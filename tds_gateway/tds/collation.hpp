#pragma once

#include <array>

#include "tds_gateway/tds/bytes.hpp"

// MS-TDS 2.2.5.1.2. On the wire, all that a collation decides is the code page of char and varchar.
namespace scd::tds {

using Collation = std::array<uint8_t, 5>;

inline constexpr Collation latin1_collation{0x09, 0x04, 0xD0, 0x00, 0x34};  // SQL_Latin1_General_CP1_CI_AS

Collation read_collation(Reader& reader);

// Both throw Error for text that the code page does not hold.
std::string from_code_page(ByteView bytes, const Collation& collation);
Bytes to_code_page(std::string_view text, const Collation& collation);

}  // namespace scd::tds
