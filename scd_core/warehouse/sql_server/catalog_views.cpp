#include "scd_core/warehouse/sql_server/catalog_views.hpp"

#include <fmt/core.h>

#include <map>

#include <algorithm>
#include "scd_core/sql/quoting.hpp"
#include "scd_core/values/text.hpp"

namespace scd::catalog_views {
namespace {

// An alias type stands for its base type, but the built-in CLR types all share one.
constexpr std::string_view table_query =
    "DECLARE @id int = OBJECT_ID({name}); IF @id IS NULL RETURN; "
    "SELECT @id, OBJECT_SCHEMA_NAME(@id, {database_id}), OBJECT_NAME(@id, {database_id}); "
    "SELECT name, TYPE_NAME(CASE WHEN system_type_id = 240 THEN user_type_id ELSE system_type_id END), "
    "max_length, precision, scale, collation_name, is_nullable, is_identity, "
    "CASE WHEN is_computed = 1 OR generated_always_type <> 0 THEN 1 ELSE 0 END, default_object_id, column_id, "
    "{is_column_set} "
    "FROM {sys}.columns WHERE object_id = @id ORDER BY column_id; ";
// For a view, a server's sys.columns keeps the types of the day it was made, so it is also described, if the caller
// may read it.
constexpr std::string_view view_query =
    "IF NOT EXISTS (SELECT 1 FROM {sys}.views WHERE object_id = @id) RETURN; "
    "IF HAS_PERMS_BY_NAME({name}, 'OBJECT', 'SELECT') = 0 RETURN; "
    "DECLARE @all nvarchar(max) = N'SELECT * FROM ' + {name}; EXEC sp_describe_first_result_set @all";
constexpr size_t catalog_row_width = 12;

// From a type's name, size, precision, scale and collation.
void read_type(std::span<const Value> cells, TableColumn& column) {
    const auto number = [&](size_t i) { return static_cast<int>(std::get<int64_t>(cells[i])); };
    const std::string name = to_text(cells[0]);
    SqlType& type = column.type;
    type = {find_type_kind(name.substr(0, name.find('('))).value_or(TypeKind::Unknown)};
    if (type.has_length()) {
        type.length = number(1) < 0 ? max_length : number(1) / (type.is_unicode() ? 2 : 1);
    } else if (type.kind == TypeKind::Decimal || type.has_time_scale()) {
        type.precision = type.kind == TypeKind::Decimal ? number(2) : 0;
        type.scale = number(3);
    }
    column.collation = type.is_text() && !is_null(cells[4]) ? to_text(cells[4]) : "";
}

// From a row of sp_describe_first_result_set, which names no CLR type.
void refresh_column(Table& view, const Row& described) {
    constexpr size_t name = 2;
    constexpr size_t is_nullable = 3;
    constexpr size_t type = 5;
    if (const TableColumn* found = view.find(to_text(described.at(name))); found != nullptr) {
        TableColumn& column = view.columns[static_cast<size_t>(found - view.columns.data())];
        column.nullable = described[is_nullable] != Value(int64_t{0});
        if (!is_null(described.at(type))) {
            read_type(std::span(described).subspan(type), column);
        }
    }
}

TableColumn read_column(const Row& row) {
    const auto number = [&](size_t i) { return std::get<int64_t>(row[i]); };
    TableColumn column{{to_text(row[0])}};
    read_type(std::span(row).subspan(1), column);
    column.nullable = number(6) != 0;
    column.identity = number(7) != 0;
    // A column set is only another view of the sparse columns, and no statement may write both.
    column.is_column_set = number(11) != 0;
    column.generated = number(8) != 0 || column.is_column_set || column.type.kind == TypeKind::RowVersion;
    column.has_default = number(9) != 0;
    return column;
}

// Not every warehouse shows the catalog of tempdb, so the table describes itself.
std::optional<Table> find_temporary_table(Warehouse& warehouse, const TableName& name) {
    std::optional<Table> table;
    warehouse.query(fmt::format("SELECT 1 WHERE OBJECT_ID({}) IS NOT NULL",
                                sql::quote_text("tempdb.." + sql::quote_name(name.name))),
                    {}, [&](const Row& /*row*/) { table = Table{{.name = name.name}}; });
    if (table) {
        for (Column& column : warehouse.describe("SELECT * FROM " + table->name.quoted(), {})) {
            table->columns.push_back({std::move(column)});
        }
    }
    return table;
}

}  // namespace

std::string sys_of(const TableName& table) {
    return table.database.empty() ? "sys" : sql::quote_name(table.database) + ".sys";
}

std::string database_id_of(const TableName& table) {
    return fmt::format("DB_ID({})", table.database.empty() ? "" : sql::quote_text(table.database));
}

std::optional<Table> find_table(Warehouse& warehouse, const TableName& name) {
    if (name.name.starts_with('#')) {
        return find_temporary_table(warehouse, name);
    }
    std::optional<Table> table;
    std::string query =
        fmt::format(table_query, fmt::arg("name", sql::quote_text(name.quoted())),
                    fmt::arg("database_id", database_id_of(name)), fmt::arg("sys", sys_of(name)),
                    fmt::arg("is_column_set", warehouse.dialect().has_column_sets ? "is_column_set" : "0"));
    if (warehouse.dialect().views_can_go_stale) {
        query +=
            fmt::format(view_query, fmt::arg("name", sql::quote_text(name.quoted())), fmt::arg("sys", sys_of(name)));
    }
    warehouse.query(query, {}, [&](const Row& row) {
        if (table && row.size() > catalog_row_width) {
            refresh_column(*table, row);
            return;
        }
        if (table) {
            table->columns.push_back(read_column(row));
            table->generation = std::get<int64_t>(row[10]);
            return;
        }
        const std::string schema = is_null(row[1]) ? name.schema : to_text(row[1]);
        // Where the two differ only in case, the user's spelling reads better.
        const bool as_typed = is_null(row[2]) || same_name(to_text(row[2]), name.name);
        table = Table{{name.database, schema, as_typed ? name.name : to_text(row[2])}, std::get<int64_t>(row[0])};
    });
    return table && !table->columns.empty() ? table : std::nullopt;
}

std::vector<Index> indexes(Warehouse& warehouse, const Table& table) {
    std::map<int64_t, Index> by_id;
    warehouse.query(fmt::format("SELECT k.index_id, c.name, CAST(i.is_unique AS int) FROM {0}.index_columns AS k "
                                "JOIN {0}.columns AS c ON c.column_id = k.column_id AND c.object_id = {1} "
                                "LEFT JOIN {0}.indexes AS i ON i.index_id = k.index_id AND i.object_id = {1} "
                                "WHERE k.object_id = {1} AND k.key_ordinal > 0 ORDER BY k.key_ordinal",
                                sys_of(table.name), table.object_id),
                    {}, [&](const Row& row) {
                        Index& index = by_id[std::get<int64_t>(row[0])];
                        index.columns.push_back(to_text(row[1]));
                        index.is_unique = row[2] == Value(int64_t{1});
                    });
    std::vector<Index> all;
    std::ranges::transform(by_id, std::back_inserter(all), [](const auto& each) { return each.second; });
    return all;
}

std::vector<ColumnReference> references_to(Warehouse& warehouse, const Table& table, std::string_view column) {
    std::vector<ColumnReference> references;
    warehouse.query(
        fmt::format("SELECT OBJECT_SCHEMA_NAME(parent_object_id), OBJECT_NAME(parent_object_id), "
                    "COL_NAME(parent_object_id, parent_column_id) FROM sys.foreign_key_columns "
                    "WHERE referenced_object_id = {} AND COL_NAME(referenced_object_id, referenced_column_id) = {}",
                    table.name.database.empty() ? table.object_id : 0, sql::quote_text(column)),
        {}, [&](const Row& row) { references.push_back({{"", to_text(row[0]), to_text(row[1])}, to_text(row[2])}); });
    return references;
}

}  // namespace scd::catalog_views
