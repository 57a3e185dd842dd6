#pragma once

#include "scd_core/load/log.hpp"
#include "scd_core/load/plan.hpp"

namespace scd {

// Runs an uploaded plan as a fixed handful of statements, and checks their row counts against it.
KeyRange apply(Session& session, const Dimension& dimension, const Plan& plan, int64_t load_id);

// Refuses the plan if a member that it changes shares a surrogate key with another.
void refuse_shared_keys(Session& session, const Dimension& dimension, const Plan& plan);

}  // namespace scd
