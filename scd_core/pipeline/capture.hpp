#pragma once

#include "scd_core/definition/clock.hpp"
#include "scd_core/pipeline/faults.hpp"
#include "scd_core/pipeline/reading.hpp"

// #scd_rows holds the only copy of the source that a run takes values from, in the target's types and collations.
// Rows are numbered in key order, and a member has the number of its first row.
namespace scd {

// What a row of #scd_rows is. Versions and remembered events are added when members are read by rank.
enum class Part {
    Observed,
    Version,
    Remembered,
    Formerly,
    Unobserved,  // only a key: of a member that is planned for its parent's sake, or of a rejected event
    Blend,
};

struct Captured {
    int64_t rows = 0;  // the highest number
    Faults faults;
    bool has_repeated_keys = false;
    bool has_former_rows = false;
};

// Captures the source rows of the members that the query `narrowing` gives, or all rows if it is empty.
// A NULL key, and any value that its column cannot hold, is a fault; that many rows of each kind are listed.
Captured capture(Session& session, const Reading& reading, Clock& clock, const Sql& narrowing = {},
                 int64_t faults_listed = 0);

// Adds each captured source row again, with its Type 2 values as format 1 converted them, if any can differ.
// Refuses a key that it converted otherwise.
void capture_as_format_1(Session& session, const Reading& reading, Clock& clock, Captured& captured);

// The change time of a row of Reading::rows, on the dimension's timeline.
Sql captured_time(const Reading& reading, Clock& clock);

// Those of the rows, which are like Reading::rows, that meet the condition. Checks and conversions may read them often.
Sql evaluated_once(const Reading& reading, const Sql& rows, const Sql& condition = {});

// The query that capture runs over the whole source.
Sql capture_query(const Reading& reading, Clock& clock);

// Of the row of #scd_rows aliased r. It is written as a range, which optimizers do not take to be rare.
inline constexpr const char* is_first_row_of_member = "r.scd_row <= r.scd_member";

}  // namespace scd
