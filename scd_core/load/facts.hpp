#pragma once

#include "scd_core/definition/dimension.hpp"

namespace scd {

// The fact columns known to hold the dimension's keys: by a foreign key, or because scd.AssignFactKeys filled them.
std::vector<ColumnReference> known_facts(Session& session, const Dimension& dimension);
void remember_fact(Session& session, const Dimension& dimension, const ColumnReference& fact);

// What a column holds in the unknown member and in inferred ones: a SQL constant, or empty for NULL or its default.
std::string placeholder_for(const TableColumn& column, bool is_key);

}  // namespace scd
