#pragma once

#include "scd_core/planner/draft.hpp"

// Which stored row becomes which version. No row is ever removed, since facts may hold its key.
namespace scd {

// `began` is the tick at which the row's state began.
void take_row(Draft& version, const Draft& row, Instant began, const Policy& policy);

// The row, lasting no time at `tick`. Facts that still point at it see the values of `covering`, if that is not null.
Draft withdraw(const Draft& row, Instant tick, const Draft* covering);

// Returns the withdrawn rows, and then the versions. A version takes the row with its start; or else the one that it
// has as its origin already; or else one with its values; or else one that starts within it.
std::vector<Draft> deal_rows(std::vector<Draft> versions, const std::vector<Version>& rows, const Policy& policy);

}  // namespace scd
