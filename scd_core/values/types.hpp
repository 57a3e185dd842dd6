#pragma once

#include <string_view>

#include "scd_core/values/value.hpp"

namespace scd::values {

// Types of one family are stored alike, so they compare without conversion. They are in order of T-SQL precedence.
enum class Family { Null, Binary, Text, Guid, Integer, Exact, Float, Temporal };

inline constexpr SqlType float_type{TypeKind::Float};
inline constexpr SqlType datetime_type{TypeKind::DateTime};
inline constexpr SqlType datetimeoffset_type{.kind = TypeKind::DateTimeOffset, .scale = 7};
constexpr SqlType varchar_type(int length = max_length) { return {TypeKind::VarChar, length}; }

// Throws for a type that cannot be held.
Family family_of(const SqlType& type);

// The narrowest decimal that holds every value of an integer, money or decimal type.
SqlType as_decimal(const SqlType& type);

// The varying text type that holds every value of `type`.
SqlType as_text(const SqlType& type);

// The type of a CASE or UNION over both.
SqlType common_type(const SqlType& left, const SqlType& right);

// The type of `left operation right` for numbers, with SQL Server's precision and scale.
SqlType arithmetic_type(char operation, const SqlType& left, const SqlType& right);

// Whether every stored value of `from` is, unchanged, a stored value of `to`.
bool widens(const SqlType& from, const SqlType& to);

}  // namespace scd::values
