#pragma once

#include "scd_core/warehouse/warehouse.hpp"

// What SQL Server's catalog views say about a table.
namespace scd::catalog_views {

// SQL for the sys schema, and for the id, of the table's database.
std::string sys_of(const TableName& table);
std::string database_id_of(const TableName& table);

std::optional<Table> find_table(Warehouse& warehouse, const TableName& name);
std::vector<Index> indexes(Warehouse& warehouse, const Table& table);
std::vector<ColumnReference> references_to(Warehouse& warehouse, const Table& table, std::string_view column);

}  // namespace scd::catalog_views
