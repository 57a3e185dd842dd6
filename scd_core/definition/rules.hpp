#pragma once

#include "scd_core/definition/resolve.hpp"

// What makes a definition loadable, beyond its names being right.
namespace scd {

// Parameters that need or exclude each other.
void check_arguments(const Arguments& definition, Problems& problems);

// Whether the tables can take the rows that a load would write.
void check_tables(const Dimension& dimension, Instant now, Problems& problems);

}  // namespace scd
