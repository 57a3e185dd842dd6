#pragma once

#include "scd_core/pipeline/run.hpp"

namespace scd {

// Gives the Type 2 columns that await a backfill their source's values on the current versions, in place. The next
// load then makes no version for them. It is a run of its own, and does nothing if no column awaits one.
void fill_new_columns(Session& session, Registration& registration, RunOptions options, int64_t max_rejects,
                      Report& report);

}  // namespace scd
