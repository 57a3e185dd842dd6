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

// What changed_members is made of. Each is empty if it can find nothing.
struct Searches {
    // These follow FROM. A source row is aliased s, and a version t.
    Sql unlike_current;  // t is NULL where the member has no current version
    Sql unlike_closed;
    Sql absent;
    Sql repeated;  // a narrowing query
};
Searches search_for_changes(const Reading& reading, const Value& watermark);

// True of such a pair that agree in the group. Empty if it has no columns.
Sql holds_same_values(const Reading& reading, Group group);

}  // namespace scd
