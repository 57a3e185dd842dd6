#pragma once

#include "scd_core/definition/dimension.hpp"

// #scd_rows holds the only copy of the source that a load takes values from, in the target's types and collations.
// Rows are numbered in key order, and a member has the number of its first row.
namespace scd {

// What a row of #scd_rows is. The last two are added when members are read by rank.
enum class Part { Observed = 0, Version = 1, Remembered = 2 };

struct Captured {
    int64_t rows = 0;
    bool has_repeated_keys = false;
    std::vector<std::optional<Instant>>
        extreme_times;  // the earliest and latest change time, and none if a row has none
};

// Captures the source rows whose keys `narrowing` selects, or all rows when it is empty.
// Refuses a NULL key and any value that its column cannot hold.
Captured capture(Session& session, const Dimension& dimension, const std::string& narrowing);

// The query that capture runs over the whole source.
std::string capture_query(const Dimension& dimension);

}  // namespace scd
