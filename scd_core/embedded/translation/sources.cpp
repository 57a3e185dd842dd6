#include <algorithm>

#include "scd_core/embedded/translation/catalog_views.hpp"
#include "scd_core/embedded/translation/server_facts.hpp"
#include "scd_core/embedded/translation/translator.hpp"
#include "scd_core/embedded/value_rules.hpp"
#include "scd_core/values/text.hpp"

namespace scd::embedded {
namespace {

// A source's columns are unqualified until it has an alias.
Source source_of(const Query& query, std::string sql) {
    Source source{.columns = query.wrapped().items, .sql = std::move(sql)};
    for (Expression& column : source.columns) {
        column.type = column.type.kind == TypeKind::Unknown ? int_type : column.type;
        column.collation_is_explicit = false;
    }
    return source;
}

Source source_of(const Query& query) { return source_of(query, "(" + query.sql() + ")"); }

Source source_of(const StoredTable& table) {
    Source source{.name = table.name, .table = table, .sql = table.sql()};
    for (const TableColumn& column : table.columns) {
        source.columns.push_back({.sql = quoted(column.name),
                                  .type = column.type,
                                  .collation = column.collation == default_collation ? "" : column.collation,
                                  .name = column.name});
    }
    return source;
}

Source source_of(std::vector<Expressions> rows) {
    Source source;
    for (size_t position = 0; position < rows[0].size(); ++position) {
        Expressions column;
        for (const Expressions& row : rows) {
            column.push_back(row[position]);
        }
        unify(column);
        for (size_t at = 0; at < rows.size(); ++at) {
            rows[at][position] = column[at];
        }
        source.columns.push_back(derived(fmt::format("column{}", position + 1), column[0].type, {column[0]}));
    }
    const auto row_sql = [](const Expressions& row) { return "(" + join(row, ", ", &Expression::sql) + ")"; };
    source.sql = "(VALUES " + join(rows, ", ", row_sql) + ")";
    return source;
}

Source source_of(const ResultSet& result) {
    Source source;
    for (const Column& column : result.columns) {
        source.columns.push_back(
            {.sql = fmt::format("column{}", source.columns.size() + 1), .type = column.type, .name = column.name});
    }
    const auto row_sql = [](const Row& row) {
        return "(" + join(row, ", ", [](const Value& value) { return constant(value, {}).sql; }) + ")";
    };
    // VALUES needs a row.
    source.sql = result.rows.empty() ? "(SELECT * FROM (VALUES " + row_sql(Row(result.columns.size())) + ") WHERE 0)"
                                     : "(VALUES " + join(result.rows, ", ", row_sql) + ")";
    return source;
}

void rename_columns(Source& source, const std::vector<std::string>& names) {
    if (!names.empty() && names.size() != source.columns.size()) {
        reject(8158, "'{}' has {} columns, but {} are named.", source.name.name, source.columns.size(), names.size());
    }
    for (size_t at = 0; at < names.size(); ++at) {
        source.columns[at].name = names[at];
    }
}

// SQLite's words for the join at the cursor, or none. Its CROSS JOIN would fix the order of the tables.
std::string take_join(Cursor& cursor, bool& needs_condition) {
    needs_condition = !cursor.accept(",") && !cursor.accept_all({"CROSS", "JOIN"});
    if (!needs_condition) {
        return " JOIN ";
    }
    if (cursor.peek(1).is("APPLY")) {
        unsupported("APPLY");
    }
    const std::string_view side = cursor.accept_any({"INNER", "LEFT", "RIGHT", "FULL"});
    if (side.empty() && !cursor.at("JOIN")) {
        return "";
    }
    cursor.accept("OUTER");
    cursor.accept_any({"HASH", "LOOP", "MERGE"});
    cursor.expect("JOIN");
    return fmt::format(" {} JOIN ", side);
}

}  // namespace

bool is_called(const Source& source, const TableName& qualifier) {
    return same_name(source.name.name, qualifier.name) &&
           (qualifier.schema.empty() || same_name(source.name.schema, qualifier.schema));
}

std::string Translator::from_clause(Cursor& cursor) {
    std::string sql;
    bool needs_condition = false;
    for (std::string joint = " "; !joint.empty(); joint = take_join(cursor, needs_condition)) {
        // A derived table sees outer queries, but not its neighbours.
        std::vector<Source> neighbours = std::exchange(scopes_.back().sources, {});
        Source next = source(cursor);
        sql += joint + next.sql + " AS " + next.alias;
        require_bounded(sql);
        neighbours.push_back(std::move(next));
        scopes_.back().sources = std::move(neighbours);
        if (needs_condition) {
            cursor.expect("ON");
            sql += " ON " + condition(cursor).sql;
        }
    }
    return sql;
}

Source Translator::source(Cursor& cursor) {
    Source source;
    const bool is_derived = cursor.at("(");
    if (cursor.accept_all({"(", "VALUES"})) {
        source = source_of(value_rows(cursor));
        cursor.expect(")");
    } else if (is_derived) {
        Query query = subquery(cursor, false);
        // Merged into the outer join, its two temporary tables could be parted by a scan of a third for each row.
        if (query.limit.empty() && query.clauses.contains(" JOIN temp.")) {
            query.limit = " LIMIT -1 OFFSET 0";
        }
        source = source_of(query);
    } else {
        const TableName name = cursor.table_name();
        if (cursor.at("(")) {
            unsupported("the table-valued function {}", name.shown());
        }
        source = named_source(name);
    }
    if (cursor.accept("AS") || cursor.at_name() || is_derived) {
        source.name = {"", "", cursor.name()};
    }
    if (is_derived && cursor.at("(")) {
        rename_columns(source, cursor.names());
    }
    if (cursor.accept("WITH")) {
        cursor.parenthesized();  // locking hints, which one write lock makes needless
    }
    source.alias = fmt::format("t{}", ++aliases_);
    for (Expression& column : source.columns) {
        column.sql = source.alias + "." + column.sql;
        column.stored_form = source.table ? collated(column) : "";
    }
    return source;
}

Source Translator::named_source(const TableName& name) {
    const auto common = std::find_if(common_tables_.rbegin(), common_tables_.rend(),
                                     [&](const Source& each) { return is_called(each, name); });
    if (common != common_tables_.rend()) {
        return *common;
    }
    const std::optional<StoredTable> table = batch_.session.catalog.find(name);
    if (table && !table->has_query()) {
        return source_of(*table);
    }
    // sys.columns translates every view, so no view may read it.
    if (const auto rows = table || is_in_view_ ? std::nullopt : catalog_view(batch_, name)) {
        Source view = source_of(*rows);
        view.name = name;
        return view;
    }
    const std::string text = table ? table->view_query : std::string(system_view(name));
    if (text.empty() && (same_name(name.schema, "sys") || same_name(name.schema, "INFORMATION_SCHEMA"))) {
        unsupported("the system view {}", name.shown());
    }
    if (text.empty()) {
        reject(208, "Invalid object name '{}'.", name.shown());
    }
    Source view = source_of(view_query(text));
    view.name = table ? table->name : name;
    return view;
}

// A view is translated anew at each use, so its types follow its tables'. `text` is all after the view's name.
Query Translator::view_query(const std::string& text) {
    Options defaults{{{"DATEFORMAT", batch_.options.get("DATEFORMAT")}}};
    Batch own{batch_.session, defaults, {}, batch_.listener};
    Translator translator(own);
    translator.depth_ = depth_ + 2;
    translator.aliases_ = aliases_;
    translator.is_in_view_ = true;
    const std::vector<sql::Token> tokens = sql::tokenize(text);
    Cursor cursor(tokens);
    const std::vector<std::string> names = cursor.at("(") ? cursor.names() : std::vector<std::string>();
    cursor.accept_all({"WITH", "SCHEMABINDING"});
    cursor.expect("AS");
    Query query = translator.query(cursor);
    cursor.expect_end();
    if (query.into || (!names.empty() && names.size() != query.items.size())) {
        reject(8158, "A view has no INTO, and names as many columns as it selects.");
    }
    for (size_t at = 0; at < names.size(); ++at) {
        query.items[at].name = names[at];
    }
    aliases_ = translator.aliases_;
    has_subquery = true;
    return query;
}

Expressions Translator::view_columns(const StoredTable& view) { return source_of(view_query(view.view_query)).columns; }

void Translator::define_on(const StoredTable& table) {
    scopes_.back().sources = {source_of(table)};
    is_stored_ = true;
}

std::string Translator::with_clause(Cursor& cursor) {
    if (!cursor.accept("WITH")) {
        return "";
    }
    std::vector<std::string> definitions;
    do {
        const TableName name{"", "", cursor.name()};
        const std::vector<std::string> columns = cursor.at("(") ? cursor.names() : std::vector<std::string>();
        const std::string stored_name = fmt::format("w{}", ++aliases_);
        const auto declare = [&](const Query& query) {
            Source& table = common_tables_.emplace_back(source_of(query, stored_name));
            table.name = name;
            rename_columns(table, columns);
        };
        cursor.expect("AS");
        // A recursive query takes its types from the part before UNION.
        Cursor body = Cursor(cursor).parenthesized();
        Cursor anchor = body.until({"UNION"});
        const std::optional<Query> first =
            body.done() || anchor.at("WITH") ? std::nullopt : std::optional(query(anchor));
        if (first) {
            declare(*first);
        }
        const Query whole = subquery(cursor, false);
        const bool recurses = first && whole.clauses.contains(" " + stored_name + " AS ");
        for (size_t at = 0; recurses && at < whole.items.size(); ++at) {
            if (whole.items[at].type != first->items[at].type) {
                reject(240, "Types don't match between the anchor and the recursive part in column {} of \"{}\".",
                       at + 1, name.name);
            }
        }
        declare(whole);
        definitions.push_back(stored_name + " AS (" + whole.sql() + ")");
    } while (cursor.accept(","));
    return "WITH " + join(definitions, ", ") + " ";
}

}  // namespace scd::embedded
