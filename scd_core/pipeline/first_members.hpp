#pragma once

#include "scd_core/pipeline/shapes.hpp"

namespace scd {

// The found rows of a dimension without versions. A table of sound rows that have one shape is not copied.
Found find_first_members(Session& session, const Reading& reading, Clock& clock);

}  // namespace scd
