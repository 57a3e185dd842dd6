#pragma once

#include "scd_core/definition/dimension.hpp"

// Each dimension has two tables in the scd schema. The journal holds images of written rows, for undo.
// The memory holds event times that the dimension's rows do not show.
namespace scd {

struct SideTable {
    std::string table;  // for inserts
    std::string view;   // for reads and deletes: it shows rows only to logins that may read and update the target
};

SideTable journal_of(const StoredDefinition& definition, Engine engine);
SideTable memory_of(const StoredDefinition& definition, Engine engine);

// The column that keeps a field's values. It is wide enough that widening the field leaves it as it is.
Field side_column(const Field& field, Engine engine);

// The attributes that a remembered event keeps, because no version does.
std::vector<const Input*> remembered_inputs(const Dimension& dimension);

std::vector<Field> journal_columns(const Dimension& dimension);
// Images can be put back only under the layout that wrote them.
std::string journal_layout(const Dimension& dimension);

// Creates or alters the tables to fit the dimension, and updates its stored layout. False if they already did.
bool fit_side_tables(Session& session, Dimension& dimension);
void drop_side_tables(Session& session, const StoredDefinition& definition);

}  // namespace scd
