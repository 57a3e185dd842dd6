#pragma once

#include "scd_core/planner/grain.hpp"
#include "scd_core/sql/dialect.hpp"
#include "scd_core/sql/sql.hpp"

// A grain's arithmetic in SQL, on times of the dialect's finest type.
namespace scd {

// The tick that a time falls in. `given_as` is the type that the time had, which may leave nothing to cut.
Sql tick_of(const Grain& grain, const Sql& time, const SqlType& given_as, const Dialect& dialect);

// These two take a tick. Under a datetime's uneven ticks, the first may fall a millisecond short.
Sql next_tick(const Grain& grain, const Sql& tick);
Sql previous_tick(const Grain& grain, const Sql& tick, const Dialect& dialect);

}  // namespace scd
