#include "scd_core/definition/syntax.hpp"

#include <algorithm>
#include <charconv>

#include <functional>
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

// `replacement` gives an empty one for a mention that stays.
Sql replace_mentions(const Sql& expression, const std::function<Sql(const Token&, bool is_qualified)>& replacement) {
    const std::string text = expression.text();
    std::string result;
    size_t copied = 0;
    for (const Token& token : sql::mentions_in(text)) {
        const auto at = static_cast<size_t>(token.text.data() - text.data());
        const size_t end = at + token.text.size();
        if (const Sql other = replacement(token, (at > 0 && text[at - 1] == '.') || text[end] == '.'); !other.empty()) {
            result += text.substr(copied, at - copied) + other.text();
            copied = end;
        }
    }
    return Sql::trusted(result + text.substr(copied));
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

std::vector<Followed> parse_followed(std::string_view text) {
    const std::vector<Token> tokens = sql::tokenize(text);
    std::vector<Followed> list;
    for (const Tokens item : list_items(tokens)) {
        const auto equals = std::find_if(item.begin(), item.end(), [](const Token& token) { return token.is("="); });
        if (item.end() - equals < 5 || !equals[2].is("(") || !item.back().is(")")) {
            fail("'{}' is not of the form column = Dimension(source columns).", sql::text_of(item));
        }
        list.push_back({name_in({item.begin(), equals}), equals[1].unquoted(),
                        sql::each(sql::split({equals + 3, item.end() - 1}), expression_in)});
    }
    return list;
}

SqlList parse_expressions(std::string_view text) {
    const std::vector<Token> tokens = sql::tokenize(text);
    return sql::each(list_items(tokens), expression_in);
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

std::optional<std::string> name_in_table(const Sql& expression, const Table& table) {
    const std::string text = expression.text();
    const bool is_typed_bare = text.starts_with('(') && sql::tokenize(text).size() > 3;
    const TableColumn* column = is_typed_bare ? table.find(text.substr(1, text.size() - 2)) : nullptr;
    return column != nullptr ? column->name : bare_name(expression);
}

bool has_keyword(const Sql& expression, std::string_view keyword) {
    const std::string text = expression.text();
    return std::ranges::any_of(sql::tokenize(text), [&](const Token& token) { return token.is(keyword); });
}

bool has_query(const Sql& expression) { return has_keyword(expression, "SELECT"); }

bool is_call_of(const Sql& expression, std::string_view function) {
    const std::string text = expression.text();
    const std::vector<Token> tokens = sql::tokenize(text);
    if (tokens.size() < 5 || !tokens[1].is(function)) {
        return false;
    }
    // Inside the parentheses that an expression gets, the call's own must be the last to close.
    int depth = 0;
    return std::all_of(tokens.begin() + 2, tokens.end() - 2, [&](const Token& token) {
        depth += static_cast<int>(token.is("(")) - static_cast<int>(token.is(")"));
        return depth > 0;
    });
}

Sql qualify_columns(const Sql& expression, const Table& table, const Sql& alias) {
    return has_query(expression)
               ? expression
               : replace_mentions(expression, [&](const Token& token, bool is_qualified) {
                     const TableColumn* column = is_qualified ? nullptr : table.find(token.unquoted());
                     return column == nullptr ? Sql() : alias + "." + sql::name(column->name);
                 });
}

Sql replace_variable(const Sql& expression, std::string_view variable, const Sql& replacement) {
    return replace_mentions(expression, [&](const Token& token, bool /*is_qualified*/) {
        return sql::only_if(token.kind == TokenKind::Variable && same_name(token.text, variable), replacement);
    });
}

bool is_new_id(const Sql& expression) {
    const std::string text = expression.text();
    const auto is_word = [](const Token& token) { return token.is("AS") || token.is("max"); };
    return std::ranges::all_of(sql::mentions_in(text), is_word) &&
           std::ranges::any_of(sql::tokenize(text), [](const Token& token) { return token.is("NEWID"); });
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
