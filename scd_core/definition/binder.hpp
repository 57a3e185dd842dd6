#pragma once

#include "scd_core/definition/binding.hpp"
#include "scd_core/session/session.hpp"

namespace scd {

// These throw Error, with a suggestion where there is one.
Table require_table(Session& session, const TableName& name);
Field require_column(const Table& table, const std::string& name);

void use_date_format(Session& session, const Definition& definition);

// Finds the definition's own tables and columns, and notes what is wrong. Throws at once if a table is missing.
// From here on the session runs under the definition's DATEFORMAT.
Binding bind(Session& session, const Definition& definition, Problems& problems);

// Also refuses a login that would misread those tables. Throws unless all is well.
Binding bind_visible(Session& session, const Definition& definition);

}  // namespace scd
