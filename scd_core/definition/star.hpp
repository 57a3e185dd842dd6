#pragma once

#include <string>
#include <vector>

#include "scd_core/definition/definition.hpp"
#include "scd_core/sql/table.hpp"

// The * in @Type1 or @Type2.
namespace scd {

// The columns that it stands for: those of the source that have no other role and are not in @Ignore, and those that
// only @Map names.
std::vector<std::string> columns_for_star(const Definition& definition, const Table& source);

}  // namespace scd
