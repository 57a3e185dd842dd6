#pragma once

#include "scd_core/definition/resolve.hpp"

namespace scd {

// How one version's end relates to the next one's start, counted over all the rows of a table.
struct Joints {
    int64_t equal = 0;
    int64_t one_tick_apart = 0;
    // These two are counted when the grain is finer.
    int64_t one_second_apart = 0;
    int64_t one_day_apart = 0;
};

// Needs only the keys, the dates and the grain.
Joints count_joints(Session& session, const Dimension& dimension);

// True when `later` is the tick after `earlier`.
std::string is_next_tick(const Dimension& dimension, const std::string& earlier, const std::string& later);

// These note each way in which the rows that are already there contradict the definition.
void check_conventions(Session& session, const Dimension& dimension, Instant now, Problems& problems);
void check_ends(Session& session, const Dimension& dimension, Problems& problems);

}  // namespace scd
