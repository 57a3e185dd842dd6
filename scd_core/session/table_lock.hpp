#pragma once

#include "scd_core/sql/sql.hpp"

#include <functional>

namespace scd {

enum class Lock { WholeTable, RowsForUpdate };

// Calls `run` with the hint that takes a lock, if that `is_wanted`. Where SQL Server takes no hint, as on a
// memory-optimized or remote table, it calls `run` again with none.
void with_table_lock(Lock lock, bool is_wanted, const std::function<void(const Sql& hint)>& run);

}  // namespace scd
