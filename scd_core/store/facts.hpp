#pragma once

#include "scd_core/definition/binding.hpp"
#include "scd_core/session/session.hpp"

namespace scd {

// The fact columns known to hold the dimension's keys: by a foreign key, or because scd.AssignFactKeys filled them.
std::vector<ColumnReference> known_facts(Session& session, int64_t dimension_id, const Binding& binding);
void remember_fact(Session& session, int64_t dimension_id, const ColumnReference& fact);

}  // namespace scd
