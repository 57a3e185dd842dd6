#pragma once

#include "scd_core/definition/binding.hpp"
#include "scd_core/session/session.hpp"

// Questions about a dimension's stored versions.
namespace scd {

// What follows FROM, for the versions, aliased t, that meet the condition.
Sql versions_where(const Binding& binding, const Sql& condition);
bool has_versions(Session& session, const Binding& binding, const Sql& condition = {});

// True when `later` is the tick after `earlier`.
Sql is_next_tick(const Grain& grain, const Sql& earlier, const Sql& later);

// A derived table of the versions, without the rows that a correction withdrew.
Sql versions_in_effect(const Binding& binding);
Sql lasts_no_time(const Binding& binding, const Sql& alias);
Sql is_withdrawn(const Binding& binding, const Sql& alias);

// A query for the keys, as slots, of the members whose versions disagree on the field. NULL is a value.
Sql members_with_history(const Binding& binding, const Field& field);

// How many different keys the `values` make in what follows FROM.
int64_t count_distinct(Session& session, const SqlList& values, const Sql& from);

// How many members an error message names.
inline constexpr size_t members_shown = 10;

// "Id = 1; Id = 2", for the first members whose key `values` come from what follows FROM. Empty if there are none.
std::string name_members(Session& session, const BusinessKey& key, const SqlList& values, const Sql& from);
// The same for a query that gives the keys as slots.
std::string name_members(Session& session, const BusinessKey& key, const Sql& query);

}  // namespace scd
