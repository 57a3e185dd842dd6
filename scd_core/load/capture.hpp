#pragma once

#include "scd_core/definition/clock.hpp"

// #scd_rows holds the only copy of the source that a load takes values from, in the target's types and collations.
// Rows are numbered in key order, and a member has the number of its first row.
namespace scd {

// What a row of #scd_rows is. Versions and remembered events are added when members are read by rank.
enum class Part { Observed = 0, Version = 1, Remembered = 2, Formerly = 3 };

struct Captured {
    int64_t rows = 0;
    bool has_repeated_keys = false;
    bool has_former_rows = false;
    std::vector<std::optional<Instant>>
        extreme_times;  // the earliest and latest change time, and none if a row has none
};

// Captures the source rows whose keys `narrowing` selects, or all rows when it is empty.
// Refuses a NULL key and any value that its column cannot hold.
Captured capture(Session& session, const Dimension& dimension, Clock& clock, const std::string& narrowing);

// Adds each captured source row again, with its Type 2 values as format 1 converted them, if any can differ.
// Refuses a key that it converted otherwise.
void capture_as_format_1(Session& session, const Dimension& dimension, Clock& clock, Captured& captured);

// The query that capture runs over the whole source.
std::string capture_query(const Dimension& dimension, Clock& clock);

}  // namespace scd
