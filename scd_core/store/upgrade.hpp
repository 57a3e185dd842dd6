#pragma once

#include "scd_core/session/session.hpp"

namespace scd {

// Excludes other changes to the definitions until the transaction ends.
void lock_registry(Session& session);

// Brings the scd tables from an earlier format to the present one, in the call's transaction.
// Returns the format that it found, which is 0 if there are no such tables.
int64_t upgrade_store(Session& session);

}  // namespace scd
