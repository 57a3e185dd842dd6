#pragma once

#include "scd_core/pipeline/reading.hpp"

// Narrowing picks the members of a snapshot that the planner must see. Each query gives their keys as slots, with
// scd_absent = 1 for a member that the source lacks. It may pass too many, and a key more than once, but never too few.
namespace scd {

// The members that may have changed. `watermark`, if not NULL, limits them to the rows marked at or after it.
Sql changed_members(const Reading& reading, const Value& watermark);

// Those that may have been otherwise at a past time.
Sql restated_members(const Reading& reading, Instant time);

// Every member, which is what the tests compare the other with.
Sql all_members(const Reading& reading);

}  // namespace scd
