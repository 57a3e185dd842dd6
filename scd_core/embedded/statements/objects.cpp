#include "scd_core/embedded/statements/statements.hpp"
#include "scd_core/embedded/statements/tables.hpp"
#include "scd_core/embedded/value_rules.hpp"
#include "scd_core/values/text.hpp"

namespace scd::embedded {
namespace {

// Runs `work` on the table named at the cursor. It is undone unless it takes the rest of the statement.
void change_table(Batch& batch, Cursor& cursor, const std::function<void(StoredTable&)>& work) {
    const TableName name = cursor.table_name();
    batch.session.transactions.atomically(is_temporary(name), [&] {
        StoredTable table = batch.session.catalog.table(name);
        work(table);
        cursor.expect_end();
    });
}

void define_view(Batch& batch, Cursor& cursor, bool replaces) {
    Catalog& catalog = batch.session.catalog;
    StoredTable view{{cursor.table_name()}};
    view.view_query = sql::text_of(cursor.rest);
    batch.session.transactions.atomically(false, [&] {
        if (const auto old = catalog.find(view.name); old && old->has_query() && replaces) {
            catalog.drop(*old);
        }
        std::vector<std::string> names;
        for (const Expression& column : Translator(batch).view_columns(view)) {
            if (column.name.empty() || contains_name(names, column.name)) {
                reject(4511, "Column {} of the view {} needs a name of its own.", names.size() + 1, view.name.shown());
            }
            names.push_back(column.name);
        }
        catalog.add(view);
    });
}

void drop_table(Batch& batch, const TableName& name, bool is_view, bool if_exists) {
    Catalog& catalog = batch.session.catalog;
    const std::optional<StoredTable> table = catalog.find(name);
    if (!table && if_exists) {
        return;
    }
    if (!table || table->has_query() != is_view) {
        reject(3701, "Cannot drop the {} '{}', because it does not exist.", is_view ? "view" : "table", name.shown());
    }
    for (const ColumnReference& reference :
         is_temporary(name) ? std::vector<ColumnReference>() : catalog.references_to(*table)) {
        if (reference.table.shown() != table->name.shown()) {
            reject(3726, "Could not drop '{}', because a FOREIGN KEY of {} refers to it.", name.shown(),
                   reference.table.shown());
        }
    }
    catalog.drop(*table);
}

void drop_named(Batch& batch, const StoredTable& table, const std::string& name, bool if_exists) {
    if (!drop_constraint(batch, table, name) && !if_exists) {
        reject(3728, "{} has no index or constraint named '{}'.", table.name.shown(), name);
    }
}

}  // namespace

void create(Batch& batch, Cursor& cursor) {
    if (cursor.accept("TABLE")) {
        const TableName name = cursor.table_name();
        const Cursor elements = cursor.parenthesized();
        cursor.accept_all({"ON", "PRIMARY"});
        cursor.expect_end();
        batch.session.transactions.atomically(is_temporary(name), [&] { create_table(batch, name, elements); });
        return;
    }
    if (cursor.accept("SCHEMA")) {
        const std::string name = cursor.name();
        cursor.accept_all({"AUTHORIZATION", "dbo"});
        cursor.expect_end();
        batch.session.transactions.atomically(false, [&] { batch.session.catalog.add_schema(name); });
        return;
    }
    const bool replaces = cursor.accept_all({"OR", "ALTER"});
    if (cursor.accept("VIEW")) {
        define_view(batch, cursor, replaces);
        return;
    }
    const bool unique = cursor.accept("UNIQUE");
    cursor.accept_any({"CLUSTERED", "NONCLUSTERED"});
    if (!cursor.accept("INDEX")) {
        unsupported("CREATE {}", to_upper(cursor.take().text));
    }
    const std::string name = cursor.name();
    cursor.expect("ON");
    change_table(batch, cursor, [&](StoredTable& table) { add_index(batch, table, cursor, name, unique); });
}

void alter(Batch& batch, Cursor& cursor) {
    if (cursor.accept("VIEW")) {
        define_view(batch, cursor, true);
        return;
    }
    if (!cursor.accept("TABLE")) {
        unsupported("ALTER {}", to_upper(cursor.take().text));
    }
    change_table(batch, cursor, [&](StoredTable& table) {
        cursor.accept_all({"WITH", "CHECK"});
        if (cursor.accept("ADD")) {
            add_to_table(batch, table, cursor.until({}));
            return;
        }
        if (cursor.accept_all({"ALTER", "COLUMN"})) {
            alter_column(batch, table, cursor);
            return;
        }
        if (!cursor.accept("DROP")) {
            unsupported("ALTER TABLE ... {}",
                        to_upper(sql::text_of(cursor.rest.first(std::min<size_t>(2, cursor.rest.size())))));
        }
        const bool columns = cursor.accept_any({"COLUMN", "CONSTRAINT"}) == "COLUMN";
        const bool if_exists = cursor.accept_all({"IF", "EXISTS"});
        do {
            const std::string name = cursor.name();
            if (!columns) {
                drop_named(batch, table, name, if_exists);
            } else if (!if_exists || table.find(name) != nullptr) {
                drop_column(batch, table, name);
            }
        } while (cursor.accept(","));
    });
}

void drop(Batch& batch, Cursor& cursor) {
    const std::string_view kind = cursor.accept_any({"TABLE", "VIEW", "INDEX", "SCHEMA"});
    if (kind.empty()) {
        unsupported("DROP {}", to_upper(cursor.take().text));
    }
    const bool if_exists = cursor.accept_all({"IF", "EXISTS"});
    if (kind == "INDEX") {
        const std::string name = cursor.name();
        cursor.expect("ON");
        change_table(batch, cursor, [&](StoredTable& table) { drop_named(batch, table, name, if_exists); });
        return;
    }
    std::vector<TableName> names;
    do {
        names.push_back(cursor.table_name());
    } while (cursor.accept(","));
    cursor.expect_end();
    for (const TableName& name : names) {
        batch.session.transactions.atomically(is_temporary(name), [&] {
            if (kind != "SCHEMA") {
                drop_table(batch, name, kind == "VIEW", if_exists);
            } else if (!if_exists || batch.session.catalog.find_schema(name.name)) {
                batch.session.catalog.drop_schema(name.name);
            }
        });
    }
}

}  // namespace scd::embedded
