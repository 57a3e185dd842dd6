#pragma once

#include <string>
#include <vector>

#include "scd_core/embedded/session.hpp"
#include "scd_core/embedded/translation/cursor.hpp"
#include "scd_core/embedded/translation/expression.hpp"

// The parts of a table's definition. All run inside Transactions::atomically().
namespace scd::embedded {

// tables.cpp. `elements` lists columns and constraints.
void create_table(Batch& batch, const TableName& name, Cursor elements);
StoredTable create_table(Batch& batch, const TableName& name, const Expressions& columns);
void add_to_table(Batch& batch, StoredTable& table, Cursor elements);
// Only to a type that holds all the values of the old one.
void alter_column(Batch& batch, StoredTable& table, Cursor& cursor);
void drop_column(Batch& batch, StoredTable& table, const std::string& name);
// What a column gets when a statement gives it nothing.
Expression default_of(Batch& batch, const StoredTable& table, const TableColumn& column);

// Runs SQL that gives each row that it writes a `new_rowversion`, if the table has such a column.
int64_t write_rows(Batch& batch, const StoredTable& table, const std::string& sql);
inline constexpr const char* new_rowversion = "cast_value(next_rowversion(), 'bigint', 'rowversion', 0)";

// constraints.cpp
bool at_constraint(const Cursor& cursor);
// Takes one constraint, which follows the definition of `column` unless that is empty.
void add_constraint(Batch& batch, const StoredTable& table, Cursor& cursor, const std::string& column);
// Takes all from the key columns on.
void add_index(Batch& batch, const StoredTable& table, Cursor& cursor, const std::string& name, bool unique);
// Also drops an index. False if there is none of that name.
bool drop_constraint(Batch& batch, const StoredTable& table, const std::string& name);

}  // namespace scd::embedded
