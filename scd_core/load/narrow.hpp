#pragma once

#include "scd_core/definition/dimension.hpp"

namespace scd {

// The source under the names of our slots: a derived table with the inputs, scd_time, scd_kind and scd_mark.
// Its values are prepared, but not yet converted. `hint` follows the source's name.
std::string mapped_source(const Dimension& dimension, std::string_view more_columns = "", std::string_view hint = "");
// These read `mapped_source`, aliased s.
sql::Operand mapped_value(const Dimension& dimension, const Input& input);
sql::Operand mapped_change_time(const Dimension& dimension);
sql::Conversion conversion_of(const Dimension& dimension, const Input& input);
// The business key of that source equals `keys`, one expression for each column.
std::string source_key_matches(const Dimension& dimension, const std::function<std::string(const Input&)>& keys);

// A query for the keys that may have changed, with scd_absent = 1 for members that the source lacks.
// It may pass too many, and a key more than once, but never too few.
// `watermark`, if not NULL, limits it to the rows marked at or after it.
std::string narrowing_query(const Dimension& dimension, const Value& watermark);

}  // namespace scd
