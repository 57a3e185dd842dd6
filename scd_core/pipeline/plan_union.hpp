#pragma once

#include "scd_core/pipeline/plan.hpp"

namespace scd {

// One plan with the edits of both, whose members differ. New rows go in the order of all their business keys.
// Only the first may have issued numbers, and neither may have splits or links.
Plan unite(const Binding& binding, const Plan& first, const Plan& second);

}  // namespace scd
