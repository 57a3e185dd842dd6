#pragma once

#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "scd_core/values/error.hpp"
#include "scd_core/values/sql_type.hpp"

namespace scd::sql {

enum class TokenKind { Word, QuotedName, Variable, String, Number, Binary, Symbol };

struct Token {
    TokenKind kind;
    std::string_view text;  // exactly as typed; points into the tokenized SQL

    // Whether this is the given keyword (in any letter case) or symbol.
    [[nodiscard]] bool is(std::string_view keyword_or_symbol) const;
    [[nodiscard]] bool is_name() const { return kind == TokenKind::Word || kind == TokenKind::QuotedName; }
    // A name or string without its quotes and doubled delimiters.
    [[nodiscard]] std::string unquoted() const;
};

using Tokens = std::span<const Token>;

// A token takes up to 24 times the memory of its text, so a list of them has a limit.
inline constexpr size_t max_tokens = 2'000'000;

class TooManyTokens : public Error {
public:
    using Error::Error;
};

// Takes a token off the front of `sql`, skipping spaces and comments. Throws Error for an unclosed quote or comment.
std::optional<Token> take_token(std::string_view& sql);

// All the tokens. Also throws TooManyTokens.
std::vector<Token> tokenize(std::string_view sql);

// The SQL from the first token to the last, as typed.
std::string_view text_of(Tokens tokens);

// Splits at each `separator` that stands outside parentheses.
std::vector<Tokens> split(Tokens tokens, std::string_view separator = ",");

// Takes a dotted name off the front of `tokens`. A part that was left out is empty; no name gives no parts.
std::vector<std::string> take_name(Tokens& tokens);

// Takes a data type off the front of `tokens`. `default_length` is 1 in a declaration and 30 in a CAST.
SqlType take_type(Tokens& tokens, int default_length = 1);
SqlType parse_type(std::string_view name);

// What may be a column or a variable, as against a function, a type or a part of a date.
std::vector<Token> mentions_in(std::string_view sql);
bool mentions(std::string_view sql, std::string_view name_or_variable);

}  // namespace scd::sql
