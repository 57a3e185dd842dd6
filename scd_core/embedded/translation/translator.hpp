#pragma once

#include <deque>
#include <optional>
#include <string>
#include <vector>

#include "scd_core/embedded/session.hpp"
#include "scd_core/embedded/translation/cursor.hpp"
#include "scd_core/embedded/translation/expression.hpp"

namespace scd::embedded {

// A SELECT in parts, so that its items can still be converted. SQLite knows its columns as c0, c1 and so on.
struct Query {
    std::string with;
    bool distinct = false;
    Expressions items;
    std::string clauses;  // from FROM on
    std::string order;
    std::string limit;
    bool is_compound = false;
    std::optional<TableName> into;
    std::vector<std::string> assigned;  // the variable that each item is assigned to

    [[nodiscard]] std::string sql() const;
    [[nodiscard]] std::vector<Column> columns() const;
    // The same rows in the same order, as a plain SELECT from this one.
    [[nodiscard]] Query wrapped() const;
};

// Something in a FROM clause.
struct Source {
    TableName name;     // its alias, if it has one
    std::string alias;  // in SQLite
    Expressions columns;
    std::optional<StoredTable> table;
    std::string sql;
};

// Rewrites one T-SQL statement's queries and expressions for SQLite, which plans and runs them. Names are resolved
// here and every conversion is spelled out, so SQLite's own loose typing never decides a result.
class Translator {
public:
    explicit Translator(Batch& batch) : batch_(batch) { scopes_.emplace_back(); }

    Expression value(Cursor& cursor);
    Expression condition(Cursor& cursor);
    Query query(Cursor& cursor);
    // The rows after VALUES. `defaults`, if any, stand for DEFAULT.
    std::vector<Expressions> value_rows(Cursor& cursor, const Expressions& defaults = {});
    // The clause that defines common table expressions, if the cursor is at WITH.
    std::string with_clause(Cursor& cursor);
    // The LIMIT for a TOP, if the cursor is at one.
    std::string top_clause(Cursor& cursor);
    // Puts the sources in scope.
    std::string from_clause(Cursor& cursor);
    std::string where_clause(Cursor& cursor);
    // Puts a table in scope for SQL that SQLite will store, where columns are unqualified and the session is unknown.
    void define_on(const StoredTable& table);
    Expressions view_columns(const StoredTable& view);

    [[nodiscard]] const std::vector<Source>& sources() const { return scopes_.back().sources; }
    std::vector<std::string> variables_read;
    bool has_subquery = false;

private:
    struct Scope {
        std::vector<Source> sources;
        Expressions ungrouped;  // the columns read outside aggregates
        bool aggregates = false;
        bool is_correlated = false;
    };
    class Nesting;

    // expressions.cpp
    Expression logical(Cursor& cursor, std::string_view connective);
    Expression predicate(Cursor& cursor);
    Expression in_list(Cursor& cursor, const Expression& left);
    Expression comparison(std::string_view operation, const Expression& left, const Expression& right);
    Expression sum(Cursor& cursor);
    Expression product(Cursor& cursor);
    Expression factor(Cursor& cursor);
    Expression primary(Cursor& cursor);
    Expression case_expression(Cursor& cursor);
    Expression column(const std::vector<std::string>& name);
    Query subquery(Cursor& cursor, bool one_column);

    // calls.cpp
    Expression call(const std::string& name, Cursor& cursor);
    Expression conversion(const std::string& name, Cursor& arguments);
    Expression aggregate(const std::string& name, Cursor& arguments, Cursor& cursor);
    std::string window(Cursor& cursor);
    Expression session_fact(const std::string& name, const Expressions& arguments);

    // queries.cpp
    Query compound(Cursor& cursor, bool unions);
    Query select(Cursor& cursor);
    void select_item(Cursor& cursor, Query& query);
    void order_clause(Cursor& cursor, Query& query);
    std::string row_count(const Expression& count);

    // sources.cpp
    Source source(Cursor& cursor);
    Source named_source(const TableName& name);
    Query view_query(const std::string& text);

    Batch& batch_;
    std::deque<Scope> scopes_;
    std::vector<Source> common_tables_;
    int aliases_ = 0;
    int depth_ = 0;
    bool is_stored_ = false;
    bool is_in_view_ = false;
};

// Counts one level of nesting for as long as it lives, and refuses too many.
class Translator::Nesting {
public:
    explicit Nesting(Translator& translator);
    ~Nesting() { --depth_; }
    Nesting(const Nesting&) = delete;
    Nesting& operator=(const Nesting&) = delete;

private:
    int& depth_;
};

// Whether a column qualified like this could belong to `source`.
bool is_called(const Source& source, const TableName& qualifier);

}  // namespace scd::embedded
