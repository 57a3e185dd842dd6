#pragma once

#include "scd_core/sql/sql.hpp"

namespace scd {

// What a column holds in the unknown member and in inferred ones: a constant, or empty for NULL or its default.
Sql placeholder_for(const TableColumn& column, bool is_key);

}  // namespace scd
