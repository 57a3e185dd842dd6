#pragma once

#include "scd_core/definition/binding.hpp"
#include "scd_core/session/session.hpp"

// How the rows that a table already has mark their ends and their current versions.
namespace scd {

// How one version's end relates to the next one's start, counted over all the rows of a table.
struct Joints {
    int64_t equal = 0;
    int64_t one_tick_apart = 0;
    int64_t overlapping = 0;
    // These two are counted when the grain is finer.
    int64_t one_second_apart = 0;
    int64_t one_day_apart = 0;
};

// Needs only the keys, the dates and the grain.
Joints count_joints(Session& session, const Binding& binding);

// The value that most of the versions, aliased t, that meet the condition have. Empty if none does.
std::optional<Value> commonest(Session& session, const Binding& binding, const Field& field, const Sql& condition);

std::optional<Timestamp> commonest_time(Session& session, const Binding& binding, Role date, const Sql& condition);

// True of a member's latest version, aliased t, where only the surrogate keys tell.
Sql has_highest_key(const Binding& binding);

// These note each way in which the rows that are already there contradict the definition.
void check_conventions(Session& session, const Binding& binding, Instant now, Problems& problems);
void check_ends(Session& session, const Binding& binding, Problems& problems);

}  // namespace scd
