#pragma once

#include "scd_core/definition/binding.hpp"

// What makes a definition loadable, beyond its names being right.
namespace scd {

// Parameters that need or exclude each other.
void check_settings(const Definition& definition, Problems& problems);

// Whether the tables can take the rows that a load would write.
void check_tables(const Binding& binding, Instant now, Problems& problems);

}  // namespace scd
