#pragma once

#include "scd_core/values/exact.hpp"
#include "scd_core/values/value.hpp"

namespace scd::values {

// CAST cuts text that is too long and replaces what the code page lacks. A write refuses both.
enum class Purpose { Cast, TryCast, Write };

// Throws unless SQL Server can convert between the two types.
void require_convertible(const SqlType& from, const SqlType& to);

// `style` is CONVERT's.
Value convert(Value value, const SqlType& from, const SqlType& to, Purpose purpose = Purpose::Cast, int style = 0);

// An integer or a Decimal.
Exact exact_of(const Value& number);

// Turns what SQLite holds, where decimals and times are text, into a value of `type`.
Value from_stored(Value stored, const SqlType& type);

}  // namespace scd::values
