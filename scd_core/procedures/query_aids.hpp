#pragma once

#include <functional>

#include "scd_core/definition/binding.hpp"
#include "scd_core/session/session.hpp"

// What scd.CreateDimension makes beside a table: an index, the view <table>Current and the function <table>AsOf.
namespace scd {

// The statement that creates the index.
Sql index_of_versions(const Definition& definition);
// The statement that drops it, or nothing if the table has none like it. A key cannot be widened under it.
Sql without_index_of_versions(Session& session, const Definition& definition, const Table& target);

// The view and the function. Each statement must be alone in its batch.
SqlList query_aids(const Binding& binding);

// Runs `alter`, and has those two show the table's columns as they then are. A site's own of those names are left
// alone.
void around_query_aids(Session& session, const TableName& table, const std::function<void()>& alter);

}  // namespace scd
