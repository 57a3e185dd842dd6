#pragma once

#include "scd_core/definition/binding.hpp"
#include "scd_core/store/registry.hpp"

// What becomes of a dimension's registration, log and side tables when it is defined again.
namespace scd {

// False when the log, the journal and the memory would describe other rows. A renamed table is still the same.
bool continues(Session& session, const Definition& earlier, const Binding& binding);

// The registration that takes over the earlier one's identity, and knows which new columns await a backfill.
Registration successor_of(Session& session, const Registration& earlier, const Binding& binding, bool has_rows);

// Stores it, with its side tables. `earlier_revision` is 0 for a new dimension.
void register_dimension(Session& session, const Binding& binding, Registration& registration, int64_t earlier_revision,
                        Instant now);

// Leaves only its log.
void forget_dimension(Session& session, const Registration& registration);

}  // namespace scd
