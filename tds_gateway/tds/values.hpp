#pragma once

#include "tds_gateway/tds/wire_type.hpp"

namespace scd::tds {

Value read_value(Reader& reader, const WireType& type, Place place);

// The value as a variable of `type` would hold it. Throws Error if it does not fit.
Value fit(const Value& value, const SqlType& type);

// Fits the value to the type first. The type comes from wire_type().
void write_value(Writer& writer, const WireType& type, const Value& value);

}  // namespace scd::tds
