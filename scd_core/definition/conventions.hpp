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

// The versions, without the rows that a feed's correction withdrew.
std::string versions_in_effect(const Dimension& dimension);
std::string is_withdrawn(const Dimension& dimension, std::string_view alias);

// A query for the keys of the members whose versions disagree on the field. NULL is a value.
std::string members_with_history(const Dimension& dimension, const Field& field);

// These note each way in which the rows that are already there contradict the definition.
void check_conventions(Session& session, const Dimension& dimension, Instant now, Problems& problems);
void check_ends(Session& session, const Dimension& dimension, Problems& problems);

}  // namespace scd
