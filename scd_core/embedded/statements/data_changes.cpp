#include <algorithm>

#include "scd_core/embedded/statements/statements.hpp"
#include "scd_core/embedded/statements/tables.hpp"
#include "scd_core/embedded/value_rules.hpp"
#include "scd_core/values/text.hpp"

namespace scd::embedded {
namespace {

using Columns = std::vector<const TableColumn*>;

std::string limit_of(const Batch& batch, const std::string& top) {
    if (!top.empty() && !row_count_limit(batch).empty()) {
        unsupported("changing TOP rows under SET ROWCOUNT");
    }
    return top + row_count_limit(batch);
}

void skip_hints(Cursor& cursor, std::string_view word) {
    if (cursor.accept(word)) {
        cursor.parenthesized();
    }
}

void add_written_column(Columns& columns, const TableColumn& column) {
    if (column.generated) {
        reject(271, "The column \"{}\" cannot be modified because it is computed or a rowversion.", column.name);
    }
    if (std::ranges::contains(columns, &column)) {
        reject(264, "The column name '{}' is specified more than once.", column.name);
    }
    columns.push_back(&column);
}

Columns take_inserted_columns(Batch& batch, Cursor& cursor, const StoredTable& table) {
    Columns columns;
    if (cursor.at("(") && !cursor.peek(1).is("SELECT")) {
        for (const std::string& name : cursor.names()) {
            add_written_column(columns, table.column(name));
        }
    } else if (!cursor.at("DEFAULT")) {
        for (const TableColumn& column : table.columns) {
            columns.insert(columns.end(), column.identity || column.generated ? 0 : 1, &column);
        }
    }
    const bool gives_identity = std::ranges::contains(columns, table.identity_column());
    if (gives_identity != (batch.options.get("IDENTITY_INSERT") == table.sql())) {
        reject(544, "An INSERT into {} must name its identity column when IDENTITY_INSERT is ON, and only then.",
               table.name.shown());
    }
    return columns;
}

void require_count(size_t given, const Columns& columns) {
    if (given != columns.size()) {
        reject(213, "The INSERT gives {} values for {} columns.", given, columns.size());
    }
}

// The inserted rows, with their items already as the columns store them.
Query take_inserted_rows(Batch& batch, Translator& translator, Cursor& cursor, const StoredTable& table,
                         const Columns& columns) {
    if (cursor.accept_all({"DEFAULT", "VALUES"})) {
        return {};
    }
    Query rows;
    if (!cursor.accept("VALUES")) {
        rows = translator.query(cursor).wrapped();
        require_count(rows.into || !rows.assigned.empty() ? 0 : rows.items.size(), columns);
        for (size_t at = 0; at < columns.size(); ++at) {
            rows.items[at].sql = written(rows.items[at], table.name, *columns[at]);
        }
        return rows;
    }
    Expressions defaults;
    for (const TableColumn* column : columns) {
        defaults.push_back(default_of(batch, table, *column));
        rows.items.push_back({fmt::format("column{}", defaults.size())});
    }
    const auto row_sql = [&](const Expressions& row) {
        require_count(row.size(), columns);
        size_t at = 0;
        return "(" +
               join(row, ", ", [&](const Expression& each) { return written(each, table.name, *columns[at++]); }) + ")";
    };
    rows.clauses = " FROM (VALUES " + join(translator.value_rows(cursor, defaults), ", ", row_sql) + ")";
    return rows;
}

// Where a key clusters the table, SQLite would make a value up for a NULL.
std::string never_null(const std::string& sql, const StoredTable& table, const TableColumn& column) {
    return column.nullable || !column.type.is_integer()
               ? sql
               : fmt::format("coalesce({}, refuse_null({}))", sql,
                             text_constant(table.name.shown() + "." + column.name).sql);
}

// Moves the identity past the values that were inserted by hand.
void catch_up_identity(Database& database, StoredTable& table, const TableColumn& column) {
    Sequence& identity = table.identity;
    const Value furthest = database
                               .rows(fmt::format("SELECT {}({}) FROM {}", identity.step > 0 ? "max" : "min",
                                                 quoted(column.name), table.sql()))
                               .at(0)
                               .at(0);
    int64_t next = 0;
    if (!is_null(furthest) && !__builtin_add_overflow(std::get<int64_t>(furthest), identity.step, &next)) {
        identity.next = identity.step > 0 ? std::max(identity.next, next) : std::min(identity.next, next);
    }
}

// The rows that an UPDATE or DELETE changes.
struct Target {
    StoredTable table;
    std::string alias;
    std::string clauses;  // FROM and WHERE
    std::string filter;   // WHERE alone
};

// Takes the statement's FROM and WHERE. `named` holds the table or alias that it began with.
Target take_target(Batch& batch, Translator& translator, Cursor named, Cursor& cursor) {
    const TableName name = Cursor(named).table_name();
    std::string from = cursor.accept("FROM") ? translator.from_clause(cursor) : "";
    const auto& sources = translator.sources();
    auto found =
        std::find_if(sources.begin(), sources.end(), [&](const Source& each) { return is_called(each, name); });
    if (const auto table = batch.session.catalog.find(name); found == sources.end() && table) {
        found = std::find_if(sources.begin(), sources.end(),
                             [&](const Source& each) { return each.table && each.table->sql() == table->sql(); });
    }
    if (found == sources.end()) {
        from += (from.empty() ? "" : " JOIN ") + translator.from_clause(named);
        found = sources.end() - 1;
    }
    const Source target = *found;
    if (!target.table) {
        unsupported("changing rows through the view or query {}", name.shown());
    }
    const std::string filter = translator.where_clause(cursor);
    skip_hints(cursor, "OPTION");
    cursor.expect_end();
    return {*target.table, target.alias, " FROM " + from + filter, filter};
}

Cursor take_target_name(Cursor& cursor) {
    const sql::Tokens start = cursor.rest;
    cursor.table_name();
    const Cursor name(start.first(start.size() - cursor.rest.size()));
    skip_hints(cursor, "WITH");
    return name;
}

int64_t run_atomically(Batch& batch, const StoredTable& table, const std::string& sql) {
    int64_t count = 0;
    batch.session.transactions.atomically(is_temporary(table.name), [&] { count = write_rows(batch, table, sql); });
    return count;
}

Expression take_new_value(Batch& batch, Translator& translator, Cursor& cursor, const Target& target,
                          const TableColumn& column) {
    const std::string_view operation = cursor.accept_any({"=", "+=", "-=", "*=", "/="});
    if (operation.empty()) {
        cursor.unexpected();
    }
    if (column.identity) {
        reject(8102, "Cannot update identity column '{}'.", column.name);
    }
    const Expression value =
        cursor.accept("DEFAULT") ? default_of(batch, target.table, column) : translator.value(cursor);
    return operation == "=" ? value
                            : calculate(operation[0], {target.alias + "." + quoted(column.name), column.type}, value);
}

}  // namespace

int64_t insert_rows(Batch& batch, StoredTable& table, const Columns& given, const Query& rows) {
    Session& session = batch.session;
    std::vector<std::string> names;
    std::vector<std::string> values;
    for (const TableColumn& column : table.columns) {
        const auto at = static_cast<size_t>(std::find(given.begin(), given.end(), &column) - given.begin());
        if (&column == table.rowversion_column()) {
            names.push_back(quoted(column.name));
            values.emplace_back(new_rowversion);
        } else if (!column.generated) {
            names.push_back(quoted(column.name));
            const Expression otherwise = at < given.size() ? Expression()
                                         : column.identity ? Expression{"next_identity()", bigint_type}
                                                           : default_of(batch, table, column);
            values.push_back(never_null(at < given.size() ? rows.items[at].sql : written(otherwise, table.name, column),
                                        table, column));
        }
    }
    session.database.identity = table.identity;
    const int64_t count = write_rows(batch, table,
                                     fmt::format("{}INSERT INTO {} ({}) SELECT {}{}{}", rows.with, table.sql(),
                                                 join(names, ", "), join(values, ", "), rows.clauses, rows.limit));
    if (const TableColumn* column = table.identity_column(); column != nullptr && count > 0) {
        table.identity = session.database.identity;
        if (std::ranges::contains(given, column)) {
            catch_up_identity(session.database, table, *column);
        }
        session.last_identity = table.identity.next - table.identity.step;
        session.catalog.save_identity(table);
    }
    return count;
}

int64_t insert(Batch& batch, Translator& translator, Cursor& cursor, const std::string& with) {
    const std::string limit = limit_of(batch, translator.top_clause(cursor));
    cursor.accept("INTO");
    const TableName name = cursor.table_name();
    skip_hints(cursor, "WITH");
    int64_t count = 0;
    batch.session.transactions.atomically(is_temporary(name), [&] {
        StoredTable table = batch.session.catalog.table(name);
        const Columns columns = take_inserted_columns(batch, cursor, table);
        Query rows = take_inserted_rows(batch, translator, cursor, table, columns);
        cursor.expect_end();
        rows.with = with;
        rows.limit = limit;
        count = insert_rows(batch, table, columns, rows);
    });
    return count;
}

int64_t select_into(Batch& batch, const TableName& name, const Query& query) {
    int64_t count = 0;
    batch.session.transactions.atomically(is_temporary(name), [&] {
        count = batch.session.database.run("INSERT INTO " + create_table(batch, name, query.items).sql() + " " +
                                           query.sql());
    });
    return count;
}

int64_t update(Batch& batch, Translator& translator, Cursor& cursor, const std::string& with) {
    const std::string limit = limit_of(batch, translator.top_clause(cursor));
    const Cursor name = take_target_name(cursor);
    cursor.expect("SET");
    Cursor assignments = cursor.until({"FROM", "WHERE", "OPTION"});
    const Target target = take_target(batch, translator, name, cursor);
    Columns columns;
    std::vector<std::string> values;
    do {
        const TableColumn& column = target.table.column(assignments.table_name().name);
        add_written_column(columns, column);
        values.push_back(
            written(take_new_value(batch, translator, assignments, target, column), target.table.name, column));
    } while (assignments.accept(","));
    assignments.expect_end();

    // SQLite lets a subquery see the rows already updated, unless the new values come from a join.
    const bool joins = translator.sources().size() > 1 || translator.has_subquery || !limit.empty();
    std::string sets;
    std::string selected;
    for (size_t at = 0; at < columns.size(); ++at) {
        sets += fmt::format("{}{} = {}", at == 0 ? "" : ", ", quoted(columns[at]->name),
                            joins ? fmt::format("changed.c{}", at) : values[at]);
        selected += fmt::format(", {} AS c{}", values[at], at);
    }
    if (const TableColumn* version = target.table.rowversion_column()) {
        sets += fmt::format(", {} = {}", quoted(version->name), new_rowversion);
    }
    return run_atomically(
        batch, target.table,
        joins ? fmt::format("{}UPDATE {} AS target SET {} FROM (SELECT {}._rowid_ AS id{}{}{}) AS changed WHERE "
                            "target._rowid_ = changed.id",
                            with, target.table.sql(), sets, target.alias, selected, target.clauses, limit)
              : fmt::format("UPDATE {} AS {} SET {}{}", target.table.sql(), target.alias, sets, target.filter));
}

int64_t delete_rows(Batch& batch, Translator& translator, Cursor& cursor, const std::string& with) {
    const std::string limit = limit_of(batch, translator.top_clause(cursor));
    cursor.accept("FROM");
    const Cursor name = take_target_name(cursor);
    const Target target = take_target(batch, translator, name, cursor);
    const bool joins = translator.sources().size() > 1 || translator.has_subquery || !limit.empty();
    return run_atomically(batch, target.table,
                          joins
                              ? fmt::format("{}DELETE FROM {} WHERE _rowid_ IN (SELECT {}._rowid_{}{})", with,
                                            target.table.sql(), target.alias, target.clauses, limit)
                              : fmt::format("DELETE FROM {} AS {}{}", target.table.sql(), target.alias, target.filter));
}

void truncate(Batch& batch, Cursor& cursor) {
    cursor.expect("TABLE");
    const TableName name = cursor.table_name();
    cursor.expect_end();
    batch.session.transactions.atomically(is_temporary(name), [&] {
        StoredTable table = batch.session.catalog.table(name);
        if (!is_temporary(name) && !batch.session.catalog.references_to(table).empty()) {
            reject(4712, "Cannot truncate table '{}' because it is being referenced by a FOREIGN KEY constraint.",
                   name.shown());
        }
        batch.session.database.run("DELETE FROM " + table.sql());
        table.identity.next = table.identity_seed;
        batch.session.catalog.save_identity(table);
    });
}

}  // namespace scd::embedded
