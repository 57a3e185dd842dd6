#include "tds_gateway/router/exec_statement.hpp"

#include <algorithm>
#include <charconv>

#include "scd_core/sql/quoting.hpp"
#include "scd_core/values/error.hpp"
#include "scd_core/values/hex.hpp"
#include "scd_core/values/text.hpp"

namespace scd::router {
namespace {

using sql::TokenKind;
using sql::Tokens;

// clang-format off
constexpr std::string_view statement_keywords[] = {  // sorted
    "alter", "backup", "begin", "break", "bulk", "checkpoint", "close", "commit", "continue", "create", "dbcc",
    "deallocate", "declare", "delete", "deny", "drop", "else", "end", "exec", "execute", "fetch", "goto", "grant", "if",
    "insert", "kill", "merge", "open", "print", "raiserror", "readtext", "reconfigure", "restore", "return", "revert",
    "revoke", "rollback", "save", "select", "set", "setuser", "shutdown", "truncate", "update", "updatetext", "use",
    "waitfor", "while", "writetext",
};
// clang-format on

bool take(Tokens& tokens, std::string_view keyword_or_symbol) {
    const bool found = !tokens.empty() && tokens[0].is(keyword_or_symbol);
    tokens = tokens.subspan(found ? 1 : 0);
    return found;
}

std::string take_assigned_variable(Tokens& tokens) {
    if (tokens.size() < 2 || tokens[0].kind != TokenKind::Variable || !tokens[1].is("=")) {
        return "";
    }
    return std::string(std::exchange(tokens, tokens.subspan(2))[0].text);
}

bool ends_statement(Tokens tokens) { return tokens.empty() || tokens[0].is(";") || is_statement_keyword(tokens[0]); }

Value number_of(const std::string& text) {
    const char* end = text.data() + text.size();
    if (int64_t integer = 0; std::from_chars(text.data(), end, integer) == std::from_chars_result{end, std::errc()}) {
        return integer;
    }
    if (text.find_first_of("eE") == std::string::npos) {
        return Decimal{text};
    }
    double number = 0;
    if (std::from_chars(text.data(), end, number).ec != std::errc()) {
        fail("The number {} is out of range.", text);
    }
    return number;
}

// In a literal, a backslash at the end of a line joins it to the next.
std::string string_of(const sql::Token& token) {
    const std::string typed = token.unquoted();
    std::string text;
    for (std::string_view rest = typed; !rest.empty();) {
        const size_t joint = rest.starts_with("\\\n") ? 2 : rest.starts_with("\\\r\n") ? 3 : 0;
        text.append(rest.substr(0, joint > 0 ? 0 : 1));
        rest.remove_prefix(std::max<size_t>(joint, 1));
    }
    return text;
}

[[noreturn]] void refuse_operand(const ExecStatement& statement, Tokens near) {
    fail(
        "Incorrect syntax in the call of {}.{} {}. Arguments are separated by commas, and each is a constant or a "
        "variable: put a name or a date in quotes, and an expression in a variable first.",
        statement.name.schema.empty() ? "sys" : statement.name.schema, statement.name.procedure,
        near.empty() ? "at its end" : fmt::format("near '{}'", near[0].text.substr(0, 40)));
}

Operand take_operand(Tokens& tokens, const ExecStatement& statement) {
    Operand operand{take_assigned_variable(tokens)};
    // ODBC writes a date as {d '2026-01-31'}.
    if (tokens.size() >= 4 && tokens[0].is("{") && tokens[2].kind == TokenKind::String && tokens[3].is("}")) {
        operand.constant = string_of(std::exchange(tokens, tokens.subspan(4))[2]);
        return operand;
    }
    const bool negative = take(tokens, "-");
    const bool has_sign = negative || take(tokens, "+");
    if (ends_statement(tokens) || tokens[0].kind == TokenKind::Symbol || tokens[0].text.starts_with("@@") ||
        (has_sign && tokens[0].kind != TokenKind::Number)) {
        refuse_operand(statement, tokens);
    }
    const sql::Token& token = std::exchange(tokens, tokens.subspan(1))[0];
    if (token.kind == TokenKind::Variable) {
        operand.variable = token.text;
    } else if (token.kind == TokenKind::Number) {
        operand.constant = number_of(std::string(negative ? "-" : "").append(token.text));
    } else if (token.kind == TokenKind::Binary) {
        operand.constant = from_binary_literal(token.text);
    } else if (token.is("NULL")) {
        operand.constant.emplace();
    } else if (!token.is("DEFAULT")) {
        operand.constant = string_of(token);  // a bare or quoted name is a string here
    }
    operand.output = take(tokens, "OUTPUT") || take(tokens, "OUT");
    if (operand.output && operand.variable.empty()) {
        fail("Only a variable can be passed as OUTPUT, and {} is not one.", token.text.substr(0, 40));
    }
    return operand;
}

}  // namespace

bool ProcedureName::is_call() const { return server.empty() && same_name(schema, "scd"); }

bool ProcedureName::is_system(std::string_view name) const {
    return same_name(procedure, name) && server.empty() &&
           (schema.empty() || same_name(schema, "sys") || same_name(schema, "dbo"));
}

std::string ProcedureName::quoted() const {
    std::string text;
    for (const std::string* part : {&server, &database, &schema}) {
        text += !part->empty() ? sql::quote_name(*part) + "." : text.empty() ? "" : ".";
    }
    return text + sql::quote_name(procedure);
}

std::optional<ProcedureName> take_procedure_name(Tokens& tokens) {
    std::vector<std::string> parts = sql::take_name(tokens);
    if (parts.empty() || parts.size() > 4) {
        return std::nullopt;
    }
    if (tokens.size() >= 2 && tokens[0].is(";") && tokens[1].text == "1") {
        tokens = tokens.subspan(2);
    }
    parts.insert(parts.begin(), 4 - parts.size(), "");
    return ProcedureName{parts[0], parts[1], parts[2], parts[3]};
}

std::optional<ProcedureName> parse_procedure_name(std::string_view text) {
    const std::vector<sql::Token> all = sql::tokenize(text);
    Tokens tokens = all;
    auto name = take_procedure_name(tokens);
    return tokens.empty() ? name : std::nullopt;
}

std::optional<ExecStatement> take_exec_head(Tokens& tokens) {
    if (!tokens.empty() && tokens[0].is("(")) {
        const bool is_one_local_text = tokens.size() >= 3 && tokens[2].is(")") &&
                                       (tokens.size() == 3 || !(tokens[3].is("AT") || tokens[3].is("AS")));
        return is_one_local_text ? std::optional(ExecStatement{.name = {.procedure = "sp_executesql"}}) : std::nullopt;
    }
    std::string status_variable = take_assigned_variable(tokens);
    const auto name = take_procedure_name(tokens);
    return name ? std::optional(ExecStatement{std::move(status_variable), *name}) : std::nullopt;
}

void take_operands(Tokens& tokens, ExecStatement& statement) {
    const bool parenthesized = !statement.name.is_call() && take(tokens, "(");
    if (!ends_statement(tokens) && !tokens[0].is("WITH")) {
        do {
            statement.operands.push_back(take_operand(tokens, statement));
        } while (take(tokens, ","));
    }
    if (parenthesized) {
        take(tokens, ")");
    }
    if (tokens.size() >= 2 && tokens[0].is("WITH") && tokens[1].is("RECOMPILE")) {
        tokens = tokens.subspan(2);
    }
    if (!ends_statement(tokens)) {
        refuse_operand(statement, tokens);
    }
}

bool is_statement_keyword(const sql::Token& token) {
    return token.kind == TokenKind::Word && token.text.size() <= 11 &&
           std::binary_search(std::begin(statement_keywords), std::end(statement_keywords), to_lower(token.text));
}

}  // namespace scd::router
