#pragma once

#include "scd_core/definition/binding.hpp"
#include "scd_core/store/registry.hpp"

// Each dimension has two tables in the scd schema. The journal holds images of written rows, for undo.
// The memory holds a feed's events, and the change times that a snapshot's rows do not show.
namespace scd {

// The names through which they are read and written. They admit only logins that may read and update the target.
TableName journal_of(const Binding& binding);
TableName memory_of(const Binding& binding);

// The column that keeps a field's values. It is wide enough that widening the field leaves it as it is.
Field side_column(const TableColumn& field, const Dialect& dialect);
Field side_column(const OutsideField& field, const Dialect& dialect);
Sql declarations_of(const std::vector<Field>& columns);

// What a remembered event keeps, besides its key and its time.
std::vector<const Input*> remembered_inputs(const Binding& binding);
bool remembers_ends(const Binding& binding);
// For each group, names the columns that a remembered event keeps.
PerGroup<std::string> memory_layout(const Binding& binding);
inline constexpr std::string_view no_layout = "--------";

// The columns of the current table that an undo can put back.
std::vector<Field> journaled_mirror_columns(const Binding& binding);
std::vector<Field> journal_columns(const Binding& binding, const std::vector<Field>& of_mirror,
                                   const std::vector<OutsideField>& outside);
// Images can be put back only under the layout that wrote them. It names the defined columns alone.
std::string journal_layout(const Binding& binding);

// Anyone may add a column to the target, and a loader may not alter the journal. So only a definition or an upgrade
// makes room for the columns outside the definition.
enum class Fit { DefinedColumns, AllColumns };

// Creates or alters the tables to fit the binding, and updates the registration's layout. False if that stays as it
// was.
bool fit_side_tables(Session& session, const Binding& binding, Registration& registration, Fit fit);
// The outside fields that the journal has room for.
std::vector<OutsideField> journaled_outside_fields(Session& session, const Binding& binding);
// Format 1 let loaders insert into the tables themselves.
void revoke_direct_inserts(Session& session, const Definition& definition);
void drop_side_tables(Session& session, const Definition& definition);

}  // namespace scd
