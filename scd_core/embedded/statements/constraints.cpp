#include <algorithm>

#include "scd_core/embedded/statements/tables.hpp"
#include "scd_core/embedded/translation/translator.hpp"
#include "scd_core/embedded/value_rules.hpp"
#include "scd_core/values/text.hpp"

namespace scd::embedded {
namespace {

// An index's name is its table's own in T-SQL, but the whole file's in SQLite.
std::string index_sql(const StoredTable& table, const std::string& name) {
    return table.home() + "." + quoted(table.stored_name() + "/" + name);
}

// SQLite has no ALTER TABLE for constraints, and documents editing the table's stored text instead.
void edit_table_text(Database& database, const StoredTable& table, const std::string& new_text,
                     const std::string& clause) {
    database.run("PRAGMA writable_schema = ON");
    try {
        database.run(fmt::format("UPDATE {}.sqlite_master SET sql = {} WHERE type = 'table' AND name = ?2",
                                 table.home(), new_text),
                     {clause, table.stored_name()});
    } catch (...) {
        database.insist("PRAGMA writable_schema = RESET");
        throw;
    }
    // A real change of schema tells every connection, and a later rollback, to read it anew.
    database.insist("PRAGMA writable_schema = RESET");
    database.run("CREATE TABLE " + table.home() + "._changed (x)");
    database.run("DROP TABLE " + table.home() + "._changed");
}

void add_clause(Batch& batch, const StoredTable& table, const std::string& name, const std::string& body) {
    const std::string clause = ", CONSTRAINT " + quoted(name) + " " + body;
    batch.session.catalog.add_constraint(table, {name, ConstraintKind::Clause, "", clause});
    edit_table_text(batch.session.database, table, "substr(sql, 1, length(sql) - 1) || ?1 || ')'", clause);
}

std::string stored_condition(Batch& batch, const StoredTable& table, Cursor& cursor) {
    Translator translator(batch);
    translator.define_on(table);
    return translator.condition(cursor).sql;
}

void add_check(Batch& batch, const StoredTable& table, Cursor& cursor, const std::string& name) {
    Cursor inside = cursor.parenthesized();
    const std::string test = stored_condition(batch, table, inside);
    inside.expect_end();
    if (!batch.session.database.rows("SELECT 1 FROM " + table.sql() + " WHERE NOT (" + test + ") LIMIT 1").empty()) {
        reject(547, "The ALTER TABLE statement conflicted with the CHECK constraint \"{}\".", name);
    }
    add_clause(batch, table, name, "CHECK (" + test + ")");
}

std::string column_list(const StoredTable& table, const std::vector<std::string>& names) {
    return join(names, ", ", [&](const std::string& name) { return quoted(table.column(name).name); });
}

std::string primary_key_list(Batch& batch, const StoredTable& table) {
    for (const Constraint& constraint : batch.session.catalog.constraints(table)) {
        if (constraint.kind == ConstraintKind::PrimaryKey) {
            return constraint.text;
        }
    }
    return "";
}

void add_foreign_key(Batch& batch, const StoredTable& table, Cursor& cursor, const std::string& name,
                     const std::string& column) {
    const std::string own = column_list(table, cursor.at("(") ? cursor.names() : std::vector{column});
    cursor.expect("REFERENCES");
    const StoredTable parent = batch.session.catalog.table(cursor.table_name());
    const std::string keys = cursor.at("(") ? column_list(parent, cursor.names()) : primary_key_list(batch, parent);
    if (keys.empty() || is_temporary(table.name) || is_temporary(parent.name)) {
        reject(1773, "Foreign key '{}' needs a key to refer to, and two permanent tables.", name);
    }
    std::string body = fmt::format("FOREIGN KEY ({}) REFERENCES {} ({})", own, quoted(parent.stored_name()), keys);
    while (cursor.accept("ON")) {
        body += fmt::format(" ON {}", cursor.accept_any({"DELETE", "UPDATE"}));
        body += cursor.accept_all({"NO", "ACTION"})  ? " NO ACTION"
                : cursor.accept_all({"SET", "NULL"}) ? " SET NULL"
                                                     : (cursor.expect("CASCADE"), " CASCADE");
    }
    add_clause(batch, table, name, body);
    if (!batch.session.database.rows("SELECT 1 FROM pragma_foreign_key_check(?) LIMIT 1", {table.stored_name()})
             .empty()) {
        reject(547, "The ALTER TABLE statement conflicted with the FOREIGN KEY constraint \"{}\".", name);
    }
}

void add_default(Batch& batch, const StoredTable& table, Cursor& cursor, const std::string& name,
                 const std::string& column) {
    Cursor value = cursor.until({"FOR"});
    const std::string text(sql::text_of(value.rest));
    Batch without_variables{batch.session, batch.options, {}, batch.listener};
    Translator(without_variables).value(value);
    value.expect_end();
    const TableColumn& target = table.column(cursor.accept("FOR") ? cursor.name() : column);
    if (target.has_default) {
        reject(1781, "Column '{}' already has a default.", target.name);
    }
    batch.session.catalog.add_constraint(table, {name, ConstraintKind::Default, target.name, text});
}

std::vector<std::string> take_key_columns(Cursor& cursor) {
    std::vector<std::string> names;
    cursor.expect("(");
    do {
        names.push_back(cursor.name());
        cursor.accept_any({"ASC", "DESC"});
    } while (cursor.accept(","));
    cursor.expect(")");
    return names;
}

void skip_storage_options(Cursor& cursor) {
    if (cursor.accept("WITH")) {
        Cursor options = cursor.parenthesized();
        options.until({"IGNORE_DUP_KEY"});
        if (options.peek(2).is("ON")) {
            unsupported("IGNORE_DUP_KEY");
        }
    }
    if (cursor.accept("ON")) {
        cursor.take();
    }
}

void store_index(Batch& batch, const StoredTable& table, const Constraint& index, const std::vector<std::string>& keys,
                 bool unique, const std::string& filter) {
    Database& database = batch.session.database;
    batch.session.catalog.add_constraint(table, index);
    const auto create = [&](bool is_unique, const std::string& name, const std::string& terms) {
        database.run(fmt::format("CREATE {}INDEX {} ON {} ({}){}", is_unique ? "UNIQUE " : "", index_sql(table, name),
                                 quoted(table.stored_name()), terms, filter));
    };
    const bool is_clustering =
        index.kind == ConstraintKind::PrimaryKey &&
        !database.rows("SELECT 1 FROM pragma_table_info(?, ?) WHERE pk", {table.stored_name(), table.home()}).empty();
    if (!is_clustering) {
        create(unique, index.name, column_list(table, keys));
    }
    // To SQL Server two NULLs are duplicates, so a second index holds a stand-in for NULL.
    if (unique && std::any_of(keys.begin(), keys.end(), [&](const auto& key) { return table.column(key).nullable; })) {
        create(true, index.name + "/nulls", join(keys, ", ", [&](const std::string& key) {
                   const TableColumn& column = table.column(key);
                   return collated(
                       {fmt::format("ifnull({}, {})", quoted(column.name), column.type.is_binary() ? "0" : "x''"),
                        column.type, column.collation});
               }));
    }
}

void add_key(Batch& batch, const StoredTable& table, Cursor& cursor, Constraint key, const std::string& column) {
    cursor.accept_any({"CLUSTERED", "NONCLUSTERED"});
    const std::vector<std::string> keys = cursor.at("(") ? take_key_columns(cursor) : std::vector{column};
    skip_storage_options(cursor);
    const bool nullable =
        std::any_of(keys.begin(), keys.end(), [&](const auto& each) { return table.column(each).nullable; });
    if (key.kind == ConstraintKind::PrimaryKey && (nullable || !primary_key_list(batch, table).empty())) {
        reject(8111, "{} can have one PRIMARY KEY, on columns that are NOT NULL.", table.name.shown());
    }
    key.text = column_list(table, keys);
    store_index(batch, table, key, keys, true, "");
}

}  // namespace

bool at_constraint(const Cursor& cursor) {
    return is_one_of(cursor.peek(),
                     {"CONSTRAINT", "PRIMARY", "UNIQUE", "CHECK", "FOREIGN", "REFERENCES", "DEFAULT", "INDEX"});
}

void add_constraint(Batch& batch, const StoredTable& table, Cursor& cursor, const std::string& column) {
    const std::string name =
        cursor.accept("CONSTRAINT")
            ? cursor.name()
            : fmt::format("{}_{}_{}", to_upper(cursor.peek().text), column.empty() ? table.name.name : column,
                          batch.session.catalog.constraints(table).size() + 1);
    if (cursor.accept_all({"PRIMARY", "KEY"})) {
        add_key(batch, table, cursor, {name, ConstraintKind::PrimaryKey}, column);
    } else if (cursor.accept("UNIQUE")) {
        add_key(batch, table, cursor, {name, ConstraintKind::Index}, column);
    } else if (cursor.accept("CHECK")) {
        add_check(batch, table, cursor, name);
    } else if (cursor.accept("DEFAULT")) {
        add_default(batch, table, cursor, name, column);
    } else if (cursor.accept("INDEX")) {
        const std::string index = cursor.name();
        cursor.accept_any({"CLUSTERED", "NONCLUSTERED"});
        add_index(batch, table, cursor, index, false);
    } else {
        cursor.accept_all({"FOREIGN", "KEY"});
        add_foreign_key(batch, table, cursor, name, column);
    }
}

void add_index(Batch& batch, const StoredTable& table, Cursor& cursor, const std::string& name, bool unique) {
    const std::vector<std::string> keys = take_key_columns(cursor);
    if (cursor.accept("INCLUDE")) {
        column_list(table, cursor.names());
    }
    const std::string filter = cursor.accept("WHERE") ? " WHERE " + stored_condition(batch, table, cursor) : "";
    skip_storage_options(cursor);
    store_index(batch, table, {name, ConstraintKind::Index}, keys, unique, filter);
}

bool drop_constraint(Batch& batch, const StoredTable& table, const std::string& name) {
    Database& database = batch.session.database;
    for (const Constraint& constraint : batch.session.catalog.constraints(table)) {
        if (!same_name(constraint.name, name)) {
            continue;
        }
        if (constraint.kind == ConstraintKind::PrimaryKey) {
            unsupported("dropping a PRIMARY KEY");
        } else if (constraint.kind == ConstraintKind::Index) {
            database.run("DROP INDEX " + index_sql(table, constraint.name));
            database.run("DROP INDEX IF EXISTS " + index_sql(table, constraint.name + "/nulls"));
        } else if (constraint.kind == ConstraintKind::Clause) {
            edit_table_text(database, table, "replace(sql, ?1, '')", constraint.text);
        }
        batch.session.catalog.drop_constraint(table, name);
        return true;
    }
    return false;
}

}  // namespace scd::embedded
