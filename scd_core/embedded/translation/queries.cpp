#include <algorithm>

#include "scd_core/embedded/translation/translator.hpp"
#include "scd_core/embedded/value_rules.hpp"
#include "scd_core/values/text.hpp"

namespace scd::embedded {
namespace {

// Joins SELECTs by set operators, converting each column to its common type.
Query combine(std::vector<Query> parts, const std::vector<std::string>& operators) {
    const auto into = std::exchange(parts[0].into, std::nullopt);
    for (Query& part : parts) {
        if (part.items.size() != parts[0].items.size() || part.into || !part.assigned.empty()) {
            reject(205, "The queries of a UNION, INTERSECT or EXCEPT must select equally many expressions.");
        }
        if (part.is_compound || !(part.with + part.order + part.limit).empty()) {
            part = part.wrapped();
        }
    }
    for (size_t position = 0; position < parts[0].items.size(); ++position) {
        Expressions column;
        for (const Query& part : parts) {
            column.push_back(part.items[position]);
        }
        unify(column);
        for (size_t at = 0; at < parts.size(); ++at) {
            parts[at].items[position] = column[at];
        }
    }
    Query result = parts[0];
    for (size_t at = 1; at < parts.size(); ++at) {
        result.clauses += " " + operators[at - 1] + " " + parts[at].sql();
    }
    result.is_compound = true;
    result.into = into;
    return result;
}

// SQLite would show such a column's value from any row of the group.
void require_grouped(const Expressions& read, const Expressions& grouped) {
    for (const Expression& column : read) {
        if (std::none_of(grouped.begin(), grouped.end(), [&](const auto& each) { return each.sql == column.sql; })) {
            reject(8120, "Column '{}' is in neither an aggregate function nor the GROUP BY clause.", column.name);
        }
    }
}

// The position of the select item that an ORDER BY term names by number or alias, or 0.
size_t take_position(Cursor& cursor, const Query& query) {
    if (cursor.rest.size() > 1 && !is_one_of(cursor.peek(1), {",", "ASC", "DESC", "OFFSET", "OPTION"})) {
        return 0;
    }
    if (cursor.peek().kind == sql::TokenKind::Number) {
        const auto position = static_cast<size_t>(cursor.integer());
        if (position < 1 || position > query.items.size()) {
            reject(108, "The ORDER BY position number {} is out of range.", position);
        }
        return position;
    }
    for (size_t at = 0; cursor.at_name() && at < query.items.size(); ++at) {
        if (same_name(query.items[at].name, cursor.peek().unquoted())) {
            cursor.take();
            return at + 1;
        }
    }
    return 0;
}

}  // namespace

std::string Query::sql() const {
    size_t position = 0;
    const auto item = [&](const Expression& each) {
        // Under an outer join SQLite uses no index on a subquery's column that has a COLLATE.
        const std::string full = collated(each);
        return fmt::format("{} AS c{}", full == each.stored_form ? each.sql : full, position++);
    };
    return with + (distinct ? "SELECT DISTINCT " : "SELECT ") + join(items, ", ", item) + clauses + order + limit;
}

std::vector<Column> Query::columns() const {
    std::vector<Column> columns;
    for (const Expression& item : items) {
        columns.push_back({item.name, item.type.kind == TypeKind::Unknown ? int_type : item.type});
    }
    return columns;
}

Query Query::wrapped() const {
    // SQLite keeps the order of a subquery only if it has an OFFSET.
    const char* barrier = order.empty() || limit.contains("OFFSET") ? ""
                          : limit.empty()                           ? " LIMIT -1 OFFSET 0"
                                                                    : " OFFSET 0";
    Query outer{.clauses = " FROM (" + sql() + barrier + ")", .into = into, .assigned = assigned};
    for (const Expression& item : items) {
        outer.items.push_back(derived(fmt::format("c{}", outer.items.size()), item.type, {item}));
        outer.items.back().name = item.name;
    }
    return outer;
}

Query Translator::query(Cursor& cursor) {
    const Nesting nesting(*this);
    const std::string with = with_clause(cursor);
    const size_t outer_scopes = scopes_.size();
    Query result = compound(cursor, true);
    order_clause(cursor, result);
    scopes_.resize(outer_scopes);
    if (cursor.accept("OPTION")) {
        cursor.parenthesized();
    }
    result.with = with + result.with;
    return result;
}

// A lone SELECT leaves its scope open, for the ORDER BY that may follow.
Query Translator::compound(Cursor& cursor, bool unions) {
    const size_t outer_scopes = scopes_.size();
    std::vector<Query> parts{unions ? compound(cursor, false) : select(cursor)};
    std::vector<std::string> operators;
    while (unions ? cursor.at("UNION") || cursor.at("EXCEPT") : cursor.at("INTERSECT")) {
        operators.emplace_back(cursor.take().text);
        operators.back() += same_name(operators.back(), "UNION") && cursor.accept("ALL") ? " ALL" : "";
        scopes_.resize(outer_scopes);
        parts.push_back(unions ? compound(cursor, false) : select(cursor));
    }
    if (operators.empty()) {
        return std::move(parts[0]);
    }
    scopes_.resize(outer_scopes);
    return combine(std::move(parts), operators);
}

Query Translator::select(Cursor& cursor) {
    if (cursor.at("(")) {
        Query inner = subquery(cursor, false).wrapped();
        inner.is_compound = true;
        return inner;
    }
    cursor.expect("SELECT");
    Query query;
    query.distinct = cursor.accept_any({"ALL", "DISTINCT"}) == "DISTINCT";
    query.limit = top_clause(cursor);
    Cursor list =
        cursor.until({"INTO", "FROM", "WHERE", "GROUP", "HAVING", "ORDER", "UNION", "EXCEPT", "INTERSECT", "OPTION"});
    if (cursor.accept("INTO")) {
        query.into = cursor.table_name();
    }
    Scope& scope = scopes_.emplace_back();
    const std::string from = cursor.accept("FROM") ? from_clause(cursor) : "";
    const std::string filter = where_clause(cursor);
    // SQLite would scan a correlated subquery's table for each outer row. It takes _one_row for a large table, and so
    // builds an index, once, on whatever is joined to it.
    const auto leads_filter = [&](const Index& index) {
        return filter.starts_with(fmt::format(" WHERE {}.{} ", scope.sources[0].alias, quoted(index.columns[0])));
    };
    const bool needs_index =
        scope.is_correlated &&
        !(scope.sources.size() == 1 && scope.sources[0].table && !filter.contains(" OR ") &&
          std::ranges::any_of(batch_.session.catalog.indexes(*scope.sources[0].table), leads_filter));
    query.clauses = from.empty() ? filter : (needs_index ? " FROM temp._one_row CROSS JOIN" : " FROM") + from + filter;
    scope.ungrouped.clear();
    if (cursor.accept_all({"GROUP", "BY"})) {
        scope.aggregates = true;
        const char* separator = " GROUP BY ";
        do {
            const Expression key = value(cursor);
            query.clauses += std::exchange(separator, ", ") + (key.constant ? "NULL" : collated(key));
        } while (cursor.accept(","));
    }
    const Expressions grouped = std::exchange(scope.ungrouped, {});
    query.clauses += cursor.accept("HAVING") ? " HAVING " + condition(cursor).sql : "";
    do {
        select_item(list, query);
    } while (list.accept(","));
    list.expect_end();
    if (!query.assigned.empty() && query.assigned.size() != query.items.size()) {
        reject(141, "A SELECT that assigns to a variable cannot also return data.");
    }
    if (scope.aggregates) {
        require_grouped(scope.ungrouped, grouped);
    }
    return query;
}

void Translator::select_item(Cursor& cursor, Query& query) {
    const size_t star = cursor.at("*") ? 0 : cursor.peek(2).is("*") ? 2 : 4;
    if (cursor.peek(star).is("*") && (star == 0 || (cursor.peek(1).is(".") && cursor.peek(star - 1).is(".")))) {
        const TableName qualifier = star == 0 ? TableName() : Cursor(cursor.rest.first(star - 1)).table_name();
        const size_t before = query.items.size();
        for (const Source& source : sources()) {
            if (star == 0 || is_called(source, qualifier)) {
                query.items.insert(query.items.end(), source.columns.begin(), source.columns.end());
            }
        }
        if (query.items.size() == before) {
            reject(107, "The * matches no table in the FROM clause.");
        }
        cursor.rest = cursor.rest.subspan(star + 1);
        return;
    }
    std::optional<std::string> alias;
    if (cursor.peek(1).is("=")) {
        if (cursor.peek().kind == sql::TokenKind::Variable) {
            query.assigned.push_back(batch_.variable(cursor.peek().text).name);
        }
        alias = cursor.take().unquoted();
        cursor.take();
    }
    Expression item = value(cursor);
    if (!alias && (cursor.accept("AS") || cursor.at_name() || cursor.peek().kind == sql::TokenKind::String)) {
        alias = cursor.peek().kind == sql::TokenKind::String ? cursor.take().unquoted() : cursor.name();
    }
    item.name = alias.value_or(item.name);
    query.items.push_back(std::move(item));
}

void Translator::order_clause(Cursor& cursor, Query& query) {
    if (!cursor.accept_all({"ORDER", "BY"})) {
        return;
    }
    const char* separator = " ORDER BY ";
    do {
        std::string term = std::to_string(take_position(cursor, query));
        if (term == "0" && query.is_compound) {
            reject(104, "ORDER BY items must appear in the select list of a UNION, INTERSECT or EXCEPT.");
        } else if (term == "0") {
            const Expression key = value(cursor);
            term = key.constant ? "NULL" : collated(key);
        }
        query.order += std::exchange(separator, ", ") + term;
        query.order += cursor.accept_any({"ASC", "DESC"}) == "DESC" ? " DESC" : "";
    } while (cursor.accept(","));
    if (cursor.accept("OFFSET")) {
        const std::string skipped = row_count(value(cursor));
        std::string kept = "-1";
        cursor.accept_any({"ROW", "ROWS"});
        if (cursor.accept_all({"FETCH", "NEXT"}) || cursor.accept_all({"FETCH", "FIRST"})) {
            kept = row_count(value(cursor));
            cursor.accept_any({"ROW", "ROWS"});
            cursor.expect("ONLY");
        }
        query.limit = " LIMIT " + kept + " OFFSET " + skipped;
    }
}

std::string Translator::top_clause(Cursor& cursor) {
    if (!cursor.accept("TOP")) {
        return "";
    }
    const std::string count = row_count(primary(cursor));
    if (cursor.at("PERCENT") || cursor.peek(1).is("TIES")) {
        unsupported("TOP with PERCENT or WITH TIES");
    }
    return " LIMIT " + count;
}

std::string Translator::row_count(const Expression& count) {
    // To SQLite a negative LIMIT is no limit.
    const std::string sql = converted(count, bigint_type).sql;
    if (count.constant && sql.starts_with("(-")) {
        reject(127, "A TOP, OFFSET or FETCH value may not be negative.");
    }
    return batch_.only_describes() ? "0" : count.constant ? sql : "max(" + sql + ", 0)";
}

std::string Translator::where_clause(Cursor& cursor) {
    return cursor.accept("WHERE") ? " WHERE " + condition(cursor).sql : "";
}

std::vector<Expressions> Translator::value_rows(Cursor& cursor, const Expressions& defaults) {
    std::vector<Expressions> rows;
    do {
        Expressions& row = rows.emplace_back();
        cursor.expect("(");
        do {
            row.push_back(row.size() < defaults.size() && cursor.accept("DEFAULT") ? defaults[row.size()]
                                                                                   : value(cursor));
        } while (cursor.accept(","));
        cursor.expect(")");
        if (row.size() != rows[0].size()) {
            reject(10709, "The number of columns for each row in a table value constructor must be the same.");
        }
    } while (cursor.accept(","));
    return rows;
}

}  // namespace scd::embedded
