#pragma once

#include "scd_core/sql/dialect.hpp"
#include "scd_core/sql/sql.hpp"

// Statements that write, from one list that pairs each column with its value.
namespace scd::sql {

struct Setting {
    Sql column;
    Sql value;
};
using Settings = std::vector<Setting>;

// As a select list.
Sql named(const Settings& columns);
Sql insert_row(const Sql& table, const Settings& row);
// `from` is all that follows FROM.
Sql insert_rows(const Sql& table, const Settings& columns, const Sql& from);
// `alias` names the table to change among those that follow FROM.
Sql update_rows(const Sql& alias, const Settings& columns, const Sql& from);

struct NewIndex {
    Sql name;
    Sql columns;  // empty for no index
    bool is_clustered = false;
};

Sql create_index(const Sql& table, const NewIndex& index);
// The statements that create a table and, where the warehouse has them, its index.
SqlList create_table(const Sql& table, const Sql& columns, const NewIndex& index, const Dialect& dialect);

}  // namespace scd::sql
