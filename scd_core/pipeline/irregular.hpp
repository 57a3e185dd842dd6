#pragma once

#include "scd_core/pipeline/shapes.hpp"

namespace scd {

// A shape speaks for a member only if that has one source row, a tidy history, and no remembered time that is as late
// as its change. Gives all found rows of the others the irregular shape, and counts those members.
// `answered` are the shapes that the planner has an answer for.
int64_t mark_irregular_members(Session& session, const Reading& reading, const Policy& policy,
                               const std::vector<ShapeCount>& answered, bool has_versions);

}  // namespace scd
