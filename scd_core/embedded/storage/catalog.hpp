#pragma once

#include <optional>
#include <string>
#include <vector>

#include "scd_core/embedded/storage/database.hpp"
#include "scd_core/warehouse/warehouse.hpp"

namespace scd::embedded {

inline constexpr const char* default_collation = "SQL_Latin1_General_CP1_CI_AS";

inline bool is_temporary(const TableName& name) { return name.name.starts_with('#'); }

struct StoredTable : Table {
    std::string view_query;  // T-SQL. A view's columns come from translating it.
    int64_t identity_seed = 1;
    Sequence identity;

    [[nodiscard]] bool has_query() const { return !view_query.empty(); }
    // SQLite's database, its name there, and both as SQL.
    [[nodiscard]] std::string home() const { return is_temporary(name) ? "temp" : "main"; }
    [[nodiscard]] std::string stored_name() const { return is_temporary(name) ? name.name : name.shown(); }
    [[nodiscard]] std::string sql() const { return home() + "." + quoted(stored_name()); }
    [[nodiscard]] const TableColumn* identity_column() const;
    // Throws if there is none.
    [[nodiscard]] const TableColumn& column(std::string_view column_name) const;
};

enum class ConstraintKind { Index, PrimaryKey, Clause, Default };

struct Constraint {
    std::string name;
    ConstraintKind kind;
    std::string column;  // of a Default
    std::string text;    // a Default's T-SQL, a key's columns, or the Clause in SQLite's CREATE TABLE
};

// What SQLite's own catalog cannot say: schemas, T-SQL types, identities, defaults and views.
class Catalog {
public:
    // Prepares a new file, and refuses one that is not ours or is newer.
    Catalog(Database& database, const std::string& path);

    [[nodiscard]] const std::string& database_name() const { return database_name_; }

    // As it was spelled when created.
    std::optional<std::string> find_schema(const std::string& name);
    void add_schema(const std::string& name);
    void drop_schema(const std::string& name);

    std::optional<StoredTable> find(const TableName& name);
    // Throws if there is no such table, or it is a view.
    StoredTable table(const TableName& name);
    // Gives `table` its id and its schema's spelling.
    void add(StoredTable& table);
    void drop(const StoredTable& table);
    int64_t last_temporary_id();
    void drop_temporary_tables(int64_t after_id);
    void save_columns(const StoredTable& table);
    void save_identity(const StoredTable& table);
    int64_t next_rowversion();
    void save_next_rowversion(int64_t next);

    std::vector<Constraint> constraints(const StoredTable& table);
    void add_constraint(const StoredTable& table, const Constraint& constraint);
    void drop_constraint(const StoredTable& table, const std::string& name);

    std::vector<Index> indexes(const StoredTable& table);
    // The foreign keys that refer to the column, or with no column to any of the table's.
    std::vector<ColumnReference> references_to(const StoredTable& table, std::string_view column = "");

private:
    void create_tables(const std::string& home);

    Database& database_;
    std::string database_name_;
};

}  // namespace scd::embedded
