#pragma once

#include "scd_core/pipeline/shapes.hpp"

namespace scd {

// Fills #scd_found with what differs between a snapshot and the dimension, in one join. `watermark` is as in narrowing.
Found find_changes(Session& session, const Reading& reading, Clock& clock, const Policy& policy,
                   const Value& watermark);

}  // namespace scd
