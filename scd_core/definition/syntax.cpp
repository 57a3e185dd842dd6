#include "scd_core/definition/syntax.hpp"

#include <algorithm>
#include <charconv>

#include "scd_core/sql/lexer.hpp"
#include "scd_core/values/error.hpp"
#include "scd_core/values/text.hpp"

namespace scd {
namespace {

using sql::Token;
using sql::TokenKind;
using sql::Tokens;

// A name with spaces is often typed without its brackets.
std::string name_in(Tokens tokens) {
    if (tokens.empty()) {
        fail("A name is missing.");
    }
    return tokens.size() == 1 ? tokens[0].unquoted() : std::string(sql::text_of(tokens));
}

std::vector<Tokens> list_items(const std::vector<Token>& tokens) {
    std::vector<Tokens> items = sql::split(tokens);
    std::erase_if(items, [](Tokens item) { return item.empty(); });
    return items;
}

bool is_niladic(const Token& token) {
    return token.kind == TokenKind::Word &&
           contains_name({"NULL", "CURRENT_TIMESTAMP", "CURRENT_USER", "SYSTEM_USER", "SESSION_USER"}, token.text);
}

Sql expression_in(Tokens tokens) {
    int depth = 0;
    for (const Token& token : tokens) {
        depth += static_cast<int>(token.is("(")) - static_cast<int>(token.is(")"));
        if (depth < 0 || token.is(";") || (depth == 0 && token.is(","))) {
            fail("{} is not one expression: it has a stray {}", sql::text_of(tokens), token.text);
        }
    }
    if (tokens.empty() || depth > 0) {
        fail("{}",
             tokens.empty() ? "An expression is missing." : std::string(sql::text_of(tokens)) + " lacks a closing )");
    }
    if (tokens.size() == 1 && tokens[0].is_name() && !is_niladic(tokens[0])) {
        return sql::name(tokens[0].unquoted());
    }
    return Sql::trusted(fmt::format("({})", sql::text_of(tokens)));
}

}  // namespace

TableName parse_table_name(std::string_view text) {
    const std::vector<Token> tokens = sql::tokenize(text);
    std::vector<std::string> parts;
    for (const Tokens part : sql::split(tokens, ".")) {
        parts.push_back(part.empty() ? "" : name_in(part));
    }
    if (parts.empty() || parts.size() > 3 || parts.back().empty()) {
        fail("'{}' is not a table name of the form [database.][schema.]table.", text);
    }
    parts.insert(parts.begin(), 3 - parts.size(), "");
    return {parts[0], parts[1], parts[2]};
}

std::vector<std::string> parse_names(std::string_view text) {
    const std::vector<Token> tokens = sql::tokenize(text);
    std::vector<std::string> names;
    for (const Tokens item : list_items(tokens)) {
        names.push_back(name_in(item));
    }
    return names;
}

std::vector<Assignment> parse_assignments(std::string_view text) {
    const std::vector<Token> tokens = sql::tokenize(text);
    std::vector<Assignment> assignments;
    for (const Tokens item : list_items(tokens)) {
        const auto equals = std::find_if(item.begin(), item.end(), [](const Token& token) { return token.is("="); });
        if (equals == item.end()) {
            fail("'{}' is not of the form column = expression.", sql::text_of(item));
        }
        assignments.push_back({name_in({item.begin(), equals}), expression_in({equals + 1, item.end()})});
    }
    return assignments;
}

std::vector<Value> parse_constants(std::string_view text) {
    const std::vector<Token> tokens = sql::tokenize(text);
    std::vector<Value> values;
    for (const Tokens item : list_items(tokens)) {
        values.push_back(item.size() == 1 && item[0].is("NULL") ? Value() : name_in(item));
    }
    return values;
}

std::vector<int64_t> parse_integers(std::string_view text) {
    std::vector<int64_t> numbers;
    for (const std::string& typed : parse_names(text)) {
        const std::string digits = replace_all(typed, " ", "");
        const auto [end, error] = std::from_chars(digits.data(), digits.data() + digits.size(), numbers.emplace_back());
        if (error != std::errc() || end != digits.data() + digits.size()) {
            fail("'{}' is not a whole number.", shortened(typed));
        }
    }
    if (numbers.empty()) {
        fail("Give at least one number.");
    }
    return numbers;
}

Sql parse_expression(std::string_view text) { return expression_in(sql::tokenize(text)); }

std::optional<std::string> bare_name(const Sql& expression) {
    const std::string text = expression.text();
    const std::vector<Token> tokens = sql::tokenize(text);
    return tokens.size() == 1 && tokens[0].is_name() ? std::optional(tokens[0].unquoted()) : std::nullopt;
}

bool mentions(const Sql& sql, std::string_view name_or_variable) { return sql::mentions(sql.text(), name_or_variable); }

std::string write_arguments(const Arguments& arguments) {
    return join(arguments.all(), ", ", [](const auto& argument) {
        return fmt::format("@{} = N'{}'", argument.first, replace_all(to_text(argument.second), "'", "''"));
    });
}

Arguments read_arguments(std::string_view text) {
    const std::vector<Token> tokens = sql::tokenize(text);
    Arguments arguments;
    for (const Tokens item : sql::split(tokens)) {
        if (item.size() != 3 || item[0].kind != TokenKind::Variable || !item[1].is("=") ||
            item[2].kind != TokenKind::String) {
            fail("The stored definition is damaged near: {}. Run scd.DefineDimension again.",
                 sql::text_of(item).substr(0, 80));
        }
        arguments.set(std::string(item[0].text.substr(1)), item[2].unquoted());
    }
    return arguments;
}

}  // namespace scd
