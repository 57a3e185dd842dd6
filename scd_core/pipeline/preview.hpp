#pragma once

#include "scd_core/pipeline/plan.hpp"
#include "scd_core/session/session.hpp"

namespace scd {

// Adds the first `limit` edits of a plan to the report, as a result set in key order.
void list_edits(Session& session, const Binding& binding, const Plan& plan, int64_t limit, Report& report);

// "City: Oslo -> Bern; Zip: 0150 -> 3011", from the attributes' values. A first version has no `before`:
// "City: Oslo; Zip: 0150".
std::string describe_changes(const Binding& binding, const Row& before, const Row& after);

// The attributes of the version aliased t, in types that a client can read.
SqlList readable_attributes(const Binding& binding);

}  // namespace scd
