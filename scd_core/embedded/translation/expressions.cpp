#include <algorithm>
#include <limits>

#include "scd_core/embedded/translation/functions.hpp"
#include "scd_core/embedded/translation/translator.hpp"
#include "scd_core/embedded/value_rules.hpp"
#include "scd_core/values/hex.hpp"
#include "scd_core/values/text.hpp"

namespace scd::embedded {
namespace {

using sql::TokenKind;

constexpr int deepest_nesting = 100;

Expression require_value(Expression expression) {
    if (expression.is_condition) {
        reject(102, "Incorrect syntax: a condition stands where a value is expected.");
    }
    return expression;
}

Expression require_condition(Expression expression, const Cursor& cursor) {
    if (!expression.is_condition) {
        reject(4145, "A value stands where a condition is expected, near '{}'.", cursor.peek().text);
    }
    return expression;
}

Expression string_literal(const sql::Token& token) {
    // T-SQL drops a backslash and the line break after it.
    const std::string typed = token.unquoted();
    std::string text;
    for (size_t at = 0; at < typed.size(); ++at) {
        const size_t skipped = typed.compare(at, 2, "\\\n") == 0 ? 1 : typed.compare(at, 3, "\\\r\n") == 0 ? 2 : 0;
        text.append(skipped == 0 ? 1 : 0, typed[at]);
        at += skipped;
    }
    const bool unicode = token.text[0] == 'N' || token.text[0] == 'n' || within_code_page(text) != text;
    const int64_t units = std::max<int64_t>(count_units(text), 1);
    const int length = units > (unicode ? 4000 : 8000) ? max_length : static_cast<int>(units);
    return constant(text, unicode ? nvarchar_type(length) : varchar_type(length));
}

Expression number_literal(const std::string& digits) {
    if (digits.find_first_of("eE") != std::string::npos) {
        return constant(convert(digits, varchar_type(), float_type), float_type);
    }
    const Exact number = Exact::parse(digits).value_or(Exact{});
    if (!digits.contains('.') && number.units <= std::numeric_limits<int32_t>::max()) {
        return constant(static_cast<int64_t>(number.units), int_type);
    }
    const int precision = std::max(static_cast<int>(Exact{number.units}.text().size()), number.scale);
    if (precision > 38) {
        reject(1007, "The number '{}' is out of the range for numeric representation.", digits);
    }
    return constant(Decimal{number.text()}, {.kind = TypeKind::Decimal, .precision = precision, .scale = number.scale});
}

Expression binary_literal(std::string_view text) {
    const Bytes bytes = from_binary_literal(text);
    const int length = bytes.size() > 8000 ? max_length : std::max(static_cast<int>(bytes.size()), 1);
    return constant(bytes, {TypeKind::VarBinary, length});
}

Expression negated(const Expression& number) {
    const SqlType type = number.type.kind == TypeKind::TinyInt ? SqlType{TypeKind::SmallInt} : number.type;
    if (!number.constant || is_null(*number.constant) || !type.is_number()) {
        return converted(calculate('-', constant(int64_t{0}, {TypeKind::SmallInt}), number), type);
    }
    const auto* real = std::get_if<double>(&*number.constant);
    return constant(real != nullptr ? -*real : convert(Decimal{(-exact_of(*number.constant)).text()}, type, type),
                    type);
}

// A comparison with the one column of a subquery.
void compare_with_column(Expression& left, Query& query) {
    Expressions pair{left, query.items[0]};
    make_comparable(pair);
    left = pair[0];
    query.items[0] = pair[1];
}

}  // namespace

Translator::Nesting::Nesting(Translator& translator) : depth_(translator.depth_) {
    if (++depth_ > deepest_nesting) {
        reject(191, "Some part of the statement is nested more than {} deep.", deepest_nesting);
    }
}

Expression Translator::value(Cursor& cursor) { return require_value(sum(cursor)); }

Expression Translator::condition(Cursor& cursor) { return require_condition(logical(cursor, "OR"), cursor); }

Expression Translator::logical(Cursor& cursor, std::string_view connective) {
    const auto operand = [&] { return connective == "OR" ? logical(cursor, "AND") : predicate(cursor); };
    Expression result = operand();
    while (cursor.at(connective)) {
        result = require_condition(std::move(result), cursor);
        cursor.take();
        result.sql += fmt::format(" {} {}", connective, require_condition(operand(), cursor).sql);
    }
    return result;
}

Expression Translator::predicate(Cursor& cursor) {
    if (cursor.accept("NOT")) {
        const Nesting nesting(*this);
        return condition_from("NOT " + require_condition(predicate(cursor), cursor).sql);
    }
    if (cursor.accept("EXISTS")) {
        return condition_from("EXISTS (" + subquery(cursor, false).sql() + ")");
    }
    Expression left = sum(cursor);
    if (left.is_condition) {
        return left;
    }
    if (const auto operation = cursor.accept_any({"=", "<>", "!=", "<", "<=", ">", ">="}); !operation.empty()) {
        return comparison(operation, left, value(cursor));
    }
    if (cursor.accept("IS")) {
        const bool negative = cursor.accept("NOT");
        cursor.expect("NULL");
        return condition_from(left.sql + (negative ? " IS NOT NULL" : " IS NULL"));
    }
    const std::string negation = cursor.accept("NOT") ? "NOT " : "";
    if (cursor.accept("IN")) {
        return condition_from(negation + in_list(cursor, left).sql);
    }
    if (cursor.accept("BETWEEN")) {
        const std::string lower = comparison(">=", left, value(cursor)).sql;
        cursor.expect("AND");
        return condition_from(fmt::format("{}({} AND {})", negation, lower, comparison("<=", left, value(cursor)).sql));
    }
    if (cursor.accept("LIKE")) {
        const Expressions texts{converted_to_text(left), converted_to_text(value(cursor))};
        const std::string escape = cursor.accept("ESCAPE") ? converted_to_text(value(cursor)).sql : "''";
        const Expression both = concatenate(texts);
        return condition_from(fmt::format("{}is_like({}, {}, {}, {:d}, {:d})", negation, texts[0].sql, texts[1].sql,
                                          escape, ignores_case(both), both.type.is_unicode()));
    }
    if (!negation.empty()) {
        cursor.unexpected();
    }
    return left;
}

Expression Translator::comparison(std::string_view operation, const Expression& left, const Expression& right) {
    if ((left.sql == "NULL" || right.sql == "NULL") && batch_.options.get("ANSI_NULLS") == "OFF") {
        unsupported("comparing with NULL under SET ANSI_NULLS OFF");
    }
    Expressions pair{left, right};
    make_comparable(pair);
    return condition_from(fmt::format("{} {} {}", collated(pair[0]), operation, pair[1].sql));
}

Expression Translator::in_list(Cursor& cursor, const Expression& left) {
    if (cursor.peek(1).is("SELECT")) {
        Query query = subquery(cursor, true).wrapped();
        Expression sought = left;
        compare_with_column(sought, query);
        return condition_from(collated(sought) + " IN (" + query.sql() + ")");
    }
    Expressions values{left};
    cursor.expect("(");
    do {
        values.push_back(value(cursor));
    } while (cursor.accept(","));
    cursor.expect(")");
    make_comparable(values);
    return condition_from(collated(values[0]) + " IN (" + join(std::span(values).subspan(1), ", ", &Expression::sql) +
                          ")");
}

Expression Translator::sum(Cursor& cursor) {
    Expression result = product(cursor);
    for (std::string_view operation; !(operation = cursor.accept_any({"+", "-", "&", "|"})).empty();) {
        result = calculate(operation[0], require_value(result), require_value(product(cursor)));
        if (result.type.is_text() && batch_.options.get("CONCAT_NULL_YIELDS_NULL") == "OFF") {
            unsupported("joining text with + under SET CONCAT_NULL_YIELDS_NULL OFF");
        }
    }
    return result;
}

Expression Translator::product(Cursor& cursor) {
    Expression result = factor(cursor);
    for (std::string_view operation; !(operation = cursor.accept_any({"*", "/", "%"})).empty();) {
        result = calculate(operation[0], require_value(result), require_value(factor(cursor)));
    }
    return result;
}

Expression Translator::factor(Cursor& cursor) {
    const Nesting nesting(*this);
    if (const auto sign = cursor.accept_any({"+", "-"}); !sign.empty()) {
        const Expression number = require_value(factor(cursor));
        return sign == "-" ? negated(number) : number;
    }
    Expression result = primary(cursor);
    require_bounded(result.sql);
    if (cursor.accept("COLLATE")) {
        if (family_of(result.type) != Family::Text && result.type.kind != TypeKind::Unknown) {
            reject(447, "Expression type {} is invalid for COLLATE clause.", type_name(result.type));
        }
        result.collation = cursor.name();
        result.collation_is_explicit = true;
        result.name.clear();
    }
    while (cursor.accept_all({"AT", "TIME", "ZONE"})) {
        result = at_time_zone(require_value(result), require_value(primary(cursor)));
    }
    return result;
}

Expression Translator::primary(Cursor& cursor) {
    const sql::Token& token = cursor.peek();
    if (token.kind == TokenKind::String ||
        (token.text.starts_with('"') && batch_.options.get("QUOTED_IDENTIFIER") == "OFF")) {
        return string_literal(cursor.take());
    }
    if (token.kind == TokenKind::Number) {
        return number_literal(std::string(cursor.take().text));
    }
    if (token.kind == TokenKind::Binary) {
        return binary_literal(cursor.take().text);
    }
    if (token.kind == TokenKind::Variable && !token.text.starts_with("@@")) {
        const Variable& variable = batch_.variable(cursor.take().text);
        variables_read.push_back(variable.name);
        return constant(convert(variable.value, variable.type, variable.type), variable.type);
    }
    if (token.kind == TokenKind::Variable ||
        is_one_of(token, {"CURRENT_TIMESTAMP", "CURRENT_USER", "SESSION_USER", "SYSTEM_USER", "USER"})) {
        return session_fact(to_upper(cursor.take().text), {});
    }
    if (cursor.accept("NULL")) {
        return constant({}, {});
    }
    if (cursor.accept("CASE")) {
        return case_expression(cursor);
    }
    if (token.is("(") && cursor.peek(1).is("SELECT")) {
        const Query query = subquery(cursor, true);
        const bool single = query.limit == " LIMIT 1" || query.clauses.empty();
        return derived(single ? "(" + query.sql() + ")" : "(SELECT only_value(c0) FROM (" + query.sql() + "))",
                       query.items[0].type, query.items);
    }
    if (cursor.accept("(")) {
        Expression inner = logical(cursor, "OR");
        cursor.expect(")");
        inner.sql = inner.is_condition ? "(" + inner.sql + ")" : inner.sql;
        return inner;
    }
    if (token.kind == TokenKind::Word && cursor.peek(1).is("(")) {
        const std::string name = to_upper(cursor.take().text);
        return call(name, cursor);
    }
    if (!cursor.at_name()) {
        cursor.unexpected();
    }
    const std::vector<std::string> name = sql::take_name(cursor.rest);
    if (cursor.at("(")) {
        unsupported("the function {}", join(name, "."));
    }
    return column(name);
}

Expression Translator::case_expression(Cursor& cursor) {
    const auto subject = cursor.at("WHEN") ? std::nullopt : std::optional(value(cursor));
    std::vector<std::string> tests;
    Expressions results;
    cursor.expect("WHEN");
    do {
        tests.push_back(subject ? comparison("=", *subject, value(cursor)).sql : condition(cursor).sql);
        cursor.expect("THEN");
        results.push_back(value(cursor));
    } while (cursor.accept("WHEN"));
    results.push_back(cursor.accept("ELSE") ? value(cursor) : constant({}, {}));
    cursor.expect("END");
    unify(results);
    std::string sql = "CASE";
    for (size_t at = 0; at < tests.size(); ++at) {
        sql += " WHEN " + tests[at] + " THEN " + results[at].sql;
    }
    return derived(sql + " ELSE " + results.back().sql + " END", results[0].type, results);
}

Expression Translator::column(const std::vector<std::string>& name) {
    const TableName qualifier{"", name.size() > 2 ? name[name.size() - 3] : "",
                              name.size() > 1 ? name[name.size() - 2] : ""};
    for (auto scope = scopes_.rbegin(); scope != scopes_.rend(); ++scope) {
        Expressions found;
        bool qualifier_is_here = false;
        for (const Source& source : scope->sources) {
            if (name.size() == 1 || is_called(source, qualifier)) {
                qualifier_is_here = name.size() > 1;
                std::copy_if(source.columns.begin(), source.columns.end(), std::back_inserter(found),
                             [&](const Expression& each) { return same_name(each.name, name.back()); });
            }
        }
        if (found.size() > 1) {
            reject(209, "Ambiguous column name '{}'.", name.back());
        }
        if (found.size() == 1) {
            scopes_.back().is_correlated |= scope != scopes_.rbegin();
            found[0].name = name.back();
            return scope->ungrouped.emplace_back(found[0]);
        }
        if (qualifier_is_here) {
            reject(207, "Invalid column name '{}'.", name.back());
        }
    }
    if (name.size() > 1) {
        reject(4104, "The multi-part identifier \"{}\" could not be bound.", join(name, "."));
    }
    reject(207, "Invalid column name '{}'.", name.back());
}

Query Translator::subquery(Cursor& cursor, bool one_column) {
    Cursor inside = cursor.parenthesized();
    if (inside.at("WITH")) {
        inside.unexpected();
    }
    Query result = query(inside);
    inside.expect_end();
    if (result.into || !result.assigned.empty() || (one_column && result.items.size() != 1)) {
        reject(116, "A subquery here must select exactly one expression, with no INTO or assignment.");
    }
    has_subquery = true;
    return result;
}

}  // namespace scd::embedded
