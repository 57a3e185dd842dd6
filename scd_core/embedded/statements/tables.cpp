#include "scd_core/embedded/statements/tables.hpp"

#include <algorithm>

#include "scd_core/embedded/translation/translator.hpp"
#include "scd_core/embedded/value_rules.hpp"
#include "scd_core/sql/conversion.hpp"
#include "scd_core/values/text.hpp"

namespace scd::embedded {
namespace {

// Constraints are added once the table exists.
struct PendingConstraint {
    Cursor cursor;
    std::string column;
};

struct Definition {
    std::vector<std::string> computed;  // SQLite's expression for each new column, or nothing
    std::vector<PendingConstraint> constraints;
    std::vector<std::string> primary_key;
};

std::string column_sql(const TableColumn& column, const std::string& computed) {
    const Family family = family_of(column.type);
    const std::string collation = sqlite_collation(column.type, column.collation);
    return fmt::format("{} {}{}{}{}", quoted(column.name),
                       family == Family::Integer  ? "INTEGER"
                       : family == Family::Float  ? "REAL"
                       : family == Family::Binary ? "BLOB"
                                                  : "TEXT",
                       collation.empty() ? "" : " COLLATE " + collation,
                       computed.empty() ? "" : " AS (" + computed + ")", column.nullable ? "" : " NOT NULL");
}

void append_column(StoredTable& table, TableColumn column) {
    if (column.name.empty() || table.find(column.name) != nullptr || same_name(column.name, "_rowid_")) {
        reject(2705, "Each column of {} needs a name of its own, and '{}' is not one.", table.name.shown(),
               column.name);
    }
    if (column.type.kind == TypeKind::RowVersion) {
        if (is_temporary(table.name) || table.rowversion_column() != nullptr) {
            unsupported("rowversion in a temporary table, or twice in one table");
        }
        column.generated = true;
    }
    column.type = column.type.kind == TypeKind::Unknown ? int_type : column.type;
    const bool by_default = column.collation.empty() || same_name(column.collation, "DATABASE_DEFAULT");
    column.collation = !column.type.is_text() ? "" : by_default ? default_collation : column.collation;
    table.columns.push_back(std::move(column));
}

void take_identity(Cursor& cursor, StoredTable& table, TableColumn& column) {
    if (table.identity_column() != nullptr || !column.type.is_integer()) {
        unsupported("IDENTITY other than on one integer column");
    }
    if (cursor.accept("(")) {
        table.identity.next = table.identity_seed = cursor.integer();
        cursor.expect(",");
        table.identity.step = cursor.integer();
        cursor.expect(")");
    }
    column.identity = true;
    column.nullable = false;
}

// Passes over one constraint, noting the columns of a primary key.
void defer_constraint(Cursor& cursor, const std::string& column, Definition& definition) {
    const sql::Tokens start = cursor.rest;
    if (cursor.accept("CONSTRAINT")) {
        cursor.name();
    }
    if (cursor.accept_all({"PRIMARY", "KEY"})) {
        cursor.accept_any({"CLUSTERED", "NONCLUSTERED"});
        definition.primary_key.assign(cursor.at("(") ? 0 : 1, column);
        for (const sql::Tokens key : sql::split(cursor.at("(") ? cursor.parenthesized().rest : sql::Tokens())) {
            definition.primary_key.push_back(Cursor(key).name());
        }
    } else if (cursor.accept_all({"FOREIGN", "KEY"})) {
        cursor.until({"REFERENCES"});
        cursor.take();
    } else if (cursor.take().is("DEFAULT")) {
        cursor.accept("NULL");
    }
    do {
        cursor.until({"CONSTRAINT", "PRIMARY", "UNIQUE", "CHECK", "FOREIGN", "REFERENCES", "DEFAULT", "NOT", "NULL",
                      "IDENTITY", "COLLATE", "SET"});
    } while (cursor.accept_all({"SET", "NULL"}));
    definition.constraints.push_back({Cursor(start.first(start.size() - cursor.rest.size())), column});
}

void take_column(Batch& batch, Cursor& cursor, StoredTable& table, Definition& definition) {
    TableColumn column{{cursor.name()}};
    std::string& computed = definition.computed.emplace_back();
    if (cursor.accept("AS")) {
        Translator translator(batch);
        translator.define_on(table);
        const Expression value = translator.value(cursor);
        cursor.accept("PERSISTED");
        computed = value.sql;
        column.type = value.type;
        column.collation = value.collation;
        column.generated = true;
    } else {
        column.type = sql::take_type(cursor.rest);
    }
    while (!cursor.done()) {
        if (cursor.accept_all({"NOT", "NULL"})) {
            column.nullable = false;
        } else if (cursor.accept("COLLATE")) {
            column.collation = cursor.name();
        } else if (cursor.accept("IDENTITY")) {
            take_identity(cursor, table, column);
        } else if (at_constraint(cursor)) {
            defer_constraint(cursor, column.name, definition);
        } else {
            cursor.expect("NULL");
        }
    }
    append_column(table, std::move(column));
}

// Appends the columns to `table`.
Definition take_definition(Batch& batch, StoredTable& table, const Cursor& elements) {
    Definition definition;
    for (const sql::Tokens element : sql::split(elements.rest)) {
        Cursor cursor(element);
        if (at_constraint(cursor)) {
            defer_constraint(cursor, "", definition);
            cursor.expect_end();
        } else if (!cursor.done()) {
            take_column(batch, cursor, table, definition);
        }
    }
    return definition;
}

void add_constraints(Batch& batch, const StoredTable& table, Definition& definition) {
    for (PendingConstraint& constraint : definition.constraints) {
        add_constraint(batch, table, constraint.cursor, constraint.column);
        constraint.cursor.expect_end();
    }
}

void store_table(Batch& batch, StoredTable& table, const Definition& definition) {
    std::vector<std::string> columns;
    for (TableColumn& column : table.columns) {
        const bool is_key = contains_name(definition.primary_key, column.name);
        column.nullable = column.nullable && !is_key;
        // SQLite clusters a table by a lone integer key.
        const bool clusters =
            is_key && definition.primary_key.size() == 1 && column.type.is_integer() && !column.generated;
        columns.push_back(column_sql(column, definition.computed[columns.size()]) + (clusters ? " PRIMARY KEY" : ""));
    }
    batch.session.catalog.add(table);
    batch.session.database.run("CREATE TABLE " + table.sql() + " (" + join(columns, ", ") + ")");
}

}  // namespace

void create_table(Batch& batch, const TableName& name, Cursor elements) {
    StoredTable table{{name}};
    Definition definition = take_definition(batch, table, elements);
    store_table(batch, table, definition);
    add_constraints(batch, table, definition);
}

StoredTable create_table(Batch& batch, const TableName& name, const Expressions& columns) {
    StoredTable table{{name}};
    for (const Expression& column : columns) {
        const bool versions = column.type.kind == TypeKind::RowVersion;
        append_column(table, {{column.name, versions ? SqlType{TypeKind::Binary, 8} : column.type}, column.collation});
    }
    store_table(batch, table, {.computed = std::vector<std::string>(columns.size())});
    return table;
}

void add_to_table(Batch& batch, StoredTable& table, Cursor elements) {
    Database& database = batch.session.database;
    const size_t old_count = table.columns.size();
    Definition definition = take_definition(batch, table, elements);
    for (size_t at = old_count; at < table.columns.size(); ++at) {
        const TableColumn& column = table.columns[at];
        if (column.identity) {
            unsupported("adding an IDENTITY column");
        }
        // SQLite wants a constant for the rows that exist. Their real values follow below.
        database.run("ALTER TABLE " + table.sql() + " ADD COLUMN " +
                     column_sql(column, definition.computed[at - old_count]) +
                     (column.nullable || !definition.computed[at - old_count].empty() ? "" : " DEFAULT 0"));
    }
    batch.session.catalog.save_columns(table);
    add_constraints(batch, table, definition);
    table = batch.session.catalog.table(table.name);
    for (const TableColumn& column : std::span(table.columns).subspan(old_count)) {
        if (&column == table.rowversion_column()) {
            write_rows(batch, table,
                       fmt::format("UPDATE {} SET {} = {}", table.sql(), quoted(column.name), new_rowversion));
        } else if (!column.nullable && !column.generated) {
            database.run(fmt::format("UPDATE {} SET {} = {}", table.sql(), quoted(column.name),
                                     written(default_of(batch, table, column), table.name, column)));
        }
    }
}

void alter_column(Batch& batch, StoredTable& table, Cursor& cursor) {
    StoredTable altered;
    Definition definition;
    take_column(batch, cursor, altered, definition);
    const TableColumn& wanted = altered.columns[0];
    TableColumn& column = table.columns[static_cast<size_t>(&table.column(wanted.name) - table.columns.data())];
    if (!sql::holds_all(wanted.type, column.type) || family_of(wanted.type) != family_of(column.type) ||
        wanted.nullable != column.nullable || !same_name(wanted.collation, column.collation) || column.generated ||
        !definition.constraints.empty()) {
        unsupported(
            "ALTER COLUMN other than to a wider type of the same sort, with the same collation and the same NULL or "
            "NOT NULL");
    }
    const Expression stored{quoted(column.name), std::exchange(column.type, wanted.type), column.collation};
    batch.session.catalog.save_columns(table);
    // Decimals and times are stored with as many digits as their type has.
    if (!column.type.is_text() && !column.type.is_integer()) {
        batch.session.database.run(
            fmt::format("UPDATE {} SET {} = {}", table.sql(), stored.sql, written(stored, table.name, column)));
    }
}

void drop_column(Batch& batch, StoredTable& table, const std::string& name) {
    const TableColumn& column = table.column(name);
    if (column.has_default) {
        reject(5074, "A default constraint depends on column '{}'. Drop it first.", column.name);
    }
    batch.session.database.run("ALTER TABLE " + table.sql() + " DROP COLUMN " + quoted(column.name));
    table.columns.erase(table.columns.begin() + (&column - table.columns.data()));
    batch.session.catalog.save_columns(table);
}

int64_t write_rows(Batch& batch, const StoredTable& table, const std::string& sql) {
    Session& session = batch.session;
    if (table.rowversion_column() == nullptr) {
        return session.database.run(sql);
    }
    session.database.rowversion.next = session.catalog.next_rowversion();
    const int64_t count = session.database.run(sql);
    session.catalog.save_next_rowversion(session.database.rowversion.next);
    return count;
}

Expression default_of(Batch& batch, const StoredTable& table, const TableColumn& column) {
    for (const Constraint& constraint :
         column.has_default ? batch.session.catalog.constraints(table) : std::vector<Constraint>()) {
        if (constraint.column == column.name) {
            const std::vector<sql::Token> tokens = sql::tokenize(constraint.text);
            Cursor cursor(tokens);
            return Translator(batch).value(cursor);
        }
    }
    return constant({}, {});
}

}  // namespace scd::embedded
