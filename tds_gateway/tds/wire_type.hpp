#pragma once

#include <optional>

#include "tds_gateway/tds/collation.hpp"

// TYPE_INFO and the framing of values, MS-TDS 2.2.5.4 to 2.2.5.6.
namespace scd::tds {

// What stands in front of a value to give its length.
enum class Prefix : uint8_t { None, Byte, Short, Long, Chunks };

// A few types are written differently in a result than in a request.
enum class Place { Column, Parameter };

struct WireType {
    uint8_t id = 0;
    TypeKind kind = TypeKind::Unknown;  // Unknown: the NULL type, a CLR type or a table
    Prefix prefix = Prefix::None;
    uint32_t size = 0;  // in bytes; the greatest, unless there is no prefix
    uint8_t precision = 0;
    uint8_t scale = 0;
    Collation collation{};
};

WireType read_type(Reader& reader, Place place);
void write_type(Writer& writer, const WireType& type);

// The type of a sql_variant's content. What then remains in the reader is its value.
WireType read_variant_type(Reader& reader);

// The nullable wire type for a SQL type. One that no client needs exactly travels as nvarchar(max) or varbinary(max).
WireType wire_type(const SqlType& type, const Collation& collation);
SqlType sql_type(const WireType& type);

// A value's bytes, or nothing for NULL. Chunks are gathered in `scratch`, or skipped when there is none.
std::optional<ByteView> read_field(Reader& reader, const WireType& type, Place place, Bytes* scratch);
void write_field(Writer& writer, const WireType& type, std::optional<ByteView> bytes);

// The bytes that the time of day takes at this scale.
constexpr size_t time_size(int scale) { return scale <= 2 ? 3 : scale <= 4 ? 4 : 5; }

}  // namespace scd::tds
