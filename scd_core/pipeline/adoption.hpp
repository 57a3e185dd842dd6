#pragma once

#include "scd_core/definition/clock.hpp"
#include "scd_core/pipeline/reading.hpp"

// What a definition would do to the rows and tables that are there already.
namespace scd {

// Notes what its loads would erase, and so needs @Confirm. `earlier` is the definition that it continues, or empty.
void guard_existing_rows(Session& session, const Reading& reading, Clock& clock, const Definition& earlier,
                         bool has_rows, Problems& problems);

// A load deletes from its current table, so that may be no table that another dimension writes.
void refuse_shared_current_table(Session& session, const Definition& definition, Problems& problems);

}  // namespace scd
