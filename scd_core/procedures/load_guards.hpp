#pragma once

#include "scd_core/procedures/load.hpp"

// What a load refuses, and advises, as a whole.
namespace scd {

void refuse_awaited_backfill(const Log& log, const Definition& definition);

// @AsOf, or else the clock. Refuses a time that is out of order or too far ahead.
Instant time_of_load(const Binding& binding, Run& run, const std::optional<Timestamp>& as_of, bool may_be_past);

// `live_members` scans the dimension, and is called only if the answer matters.
void refuse_mass_changes(const Definition& definition, const LoadCall& call, const Counts& counts,
                         const std::function<int64_t()>& live_members);

// Adds a message for each index that a slow load of a large dimension missed.
void advise_indexes(Session& session, const Binding& binding, int64_t rows, Report& report);

}  // namespace scd
