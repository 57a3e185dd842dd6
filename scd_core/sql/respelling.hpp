#pragma once

#include "scd_core/sql/conversion.hpp"

// SQL that rewrites text as a server's conversions need it, and other values as text.
namespace scd::sql {

// Without the spaces, tabs and line ends around it, and NULL if nothing else is there. Its collation is binary.
Operand trimmed(const Operand& text);

// Likewise, and 05/01/2026 becomes 2026-01-05 or 2026-05-01. It stays as it is if `order` does not settle which.
Operand trimmed_date(const Operand& text, DateOrder order);

// A float, money or datetime as CAST writes it where that loses nothing, and otherwise in full. Other types stay.
Operand as_lossless_text(const Operand& value);

}  // namespace scd::sql
