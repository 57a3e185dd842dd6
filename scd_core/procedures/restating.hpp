#pragma once

#include "scd_core/pipeline/plan.hpp"
#include "scd_core/session/session.hpp"

// What a load says about a snapshot of the past.
namespace scd {

// Throws unless the dimension can take one.
void refuse_restatement(const Binding& binding);

// Before the plan is applied. Adds a message for each known fact column that holds keys which the plan may outdate.
void name_facts_to_key(Session& session, int64_t dimension_id, const Binding& binding, const Plan& plan,
                       Report& report);

}  // namespace scd
