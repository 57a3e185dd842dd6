#include "scd_core/sql/lexer.hpp"

#include <algorithm>
#include <cctype>
#include <charconv>

#include "scd_core/values/text.hpp"

namespace scd::sql {
namespace {

bool is_digit(char c) { return c >= '0' && c <= '9'; }
bool is_hex_digit(char c) { return std::isxdigit(static_cast<unsigned char>(c)) != 0; }
bool is_word_letter(char c) {
    const auto byte = static_cast<unsigned char>(c);
    return byte >= 0x80 || std::isalnum(byte) != 0 || c == '_' || c == '#' || c == '@' || c == '$';
}

size_t skip(std::string_view sql, size_t at, bool (*belongs)(char)) {
    while (at < sql.size() && belongs(sql[at])) {
        ++at;
    }
    return at;
}

size_t quoted_length(std::string_view sql, size_t opening, char closing) {
    for (size_t at = opening + 1; (at = sql.find(closing, at)) != std::string_view::npos; at += 2) {
        if (at + 1 == sql.size() || sql[at + 1] != closing) {
            return at + 1;
        }
    }
    fail("A closing {} is missing after {}", closing, sql.substr(0, std::min(sql.find('\n'), size_t{40})));
}

size_t number_length(std::string_view sql) {
    size_t at = skip(sql, 0, is_digit);
    if (at < sql.size() && sql[at] == '.') {
        at = skip(sql, at + 1, is_digit);
    }
    if (at + 1 < sql.size() && (sql[at] == 'e' || sql[at] == 'E')) {
        const size_t digits = at + (sql[at + 1] == '+' || sql[at + 1] == '-' ? 2 : 1);
        const size_t end = skip(sql, digits, is_digit);
        at = end > digits ? end : at;
    }
    return at;
}

// The length of the space or comment at the front, or 0.
size_t gap_length(std::string_view sql) {
    if (static_cast<unsigned char>(sql[0]) <= ' ') {
        return 1;
    }
    if (sql.starts_with("\u00A0")) {  // the no-break space that comes with text pasted from a web page
        return 2;
    }
    if (sql.starts_with("--")) {
        return std::min(sql.find_first_of("\r\n"), sql.size());
    }
    if (!sql.starts_with("/*")) {
        return 0;
    }
    for (size_t at = 2, depth = 1; at + 1 < sql.size(); ++at) {
        if (sql.substr(at, 2) == "/*") {
            ++depth;
            ++at;
        } else if (sql.substr(at, 2) == "*/") {
            if (--depth == 0) {
                return at + 2;
            }
            ++at;
        }
    }
    fail("A comment's closing */ is missing.");
}

Token first_token(std::string_view sql) {
    const char first = sql[0];
    const char second = sql.size() > 1 ? sql[1] : '\0';
    if (first == '\'' || ((first == 'N' || first == 'n') && second == '\'')) {
        return {TokenKind::String, sql.substr(0, quoted_length(sql, first == '\'' ? 0 : 1, '\''))};
    }
    if (first == '[' || first == '"') {
        return {TokenKind::QuotedName, sql.substr(0, quoted_length(sql, 0, first == '[' ? ']' : '"'))};
    }
    if (first == '0' && (second == 'x' || second == 'X')) {
        return {TokenKind::Binary, sql.substr(0, skip(sql, 2, is_hex_digit))};
    }
    if (is_digit(first) || (first == '.' && is_digit(second))) {
        return {TokenKind::Number, sql.substr(0, number_length(sql))};
    }
    if (is_word_letter(first)) {
        const std::string_view word = sql.substr(0, skip(sql, 0, is_word_letter));
        return {first == '@' ? TokenKind::Variable : TokenKind::Word, word.substr(0, word.find("\u00A0"))};
    }
    for (const std::string_view pair : {"<>", "<=", ">=", "!=", "!<", "!>", "+=", "-=", "*=", "/=", "::"}) {
        if (sql.starts_with(pair)) {
            return {TokenKind::Symbol, sql.substr(0, 2)};
        }
    }
    return {TokenKind::Symbol, sql.substr(0, 1)};
}

std::vector<int> take_sizes(Tokens& tokens) {
    std::vector<int> sizes;
    while (tokens.size() > 2 && tokens[0].is(sizes.empty() ? "(" : ",")) {
        const std::string_view text = tokens[1].text;
        int size = max_length;
        if (!tokens[1].is("max") && std::from_chars(text.begin(), text.end(), size).ec != std::errc()) {
            fail("'{}' is not the size of a data type.", text);
        }
        sizes.push_back(size);
        if (tokens[2].is(")")) {
            tokens = tokens.subspan(3);
            return sizes;
        }
        tokens = tokens.subspan(2);
    }
    if (!sizes.empty()) {
        fail("A data type's closing ) is missing.");
    }
    return sizes;
}

bool has_valid_size(const SqlType& type) {
    if (type.has_length()) {
        const bool varies =
            type.kind == TypeKind::VarChar || type.kind == TypeKind::NVarChar || type.kind == TypeKind::VarBinary;
        return type.length == max_length ? varies
                                         : type.length >= 1 && type.length <= (type.is_unicode() ? 4000 : 8000);
    }
    if (type.kind == TypeKind::Decimal) {
        return type.precision >= 1 && type.precision <= 38 && type.scale >= 0 && type.scale <= type.precision;
    }
    return type.scale >= 0 && type.scale <= 7;
}

// Year is no column in YEAR(x) or DATEPART(year, x), nor is Date in CAST(x AS date) or CONVERT(date, x).
bool is_part_of_syntax(Tokens tokens, size_t at) {
    const auto takes_keyword = [](const Token& function) {
        return contains_name({"DATEADD", "DATEDIFF", "DATEDIFF_BIG", "DATENAME", "DATEPART", "DATETRUNC", "DATE_BUCKET",
                              "CONVERT", "TRY_CONVERT"},
                             function.text);
    };
    return (at + 1 < tokens.size() && tokens[at + 1].is("(")) || (at > 0 && tokens[at - 1].is("AS")) ||
           (at > 1 && tokens[at - 1].is("(") && takes_keyword(tokens[at - 2]));
}

}  // namespace

bool Token::is(std::string_view keyword_or_symbol) const {
    return (kind == TokenKind::Word || kind == TokenKind::Symbol) && same_name(text, keyword_or_symbol);
}

std::string Token::unquoted() const {
    if (kind != TokenKind::String && kind != TokenKind::QuotedName) {
        return std::string(text);
    }
    const size_t start = text[0] == 'N' || text[0] == 'n' ? 2 : 1;
    return replace_all(text.substr(start, text.size() - start - 1), std::string(2, text.back()),
                       text.substr(text.size() - 1));
}

std::optional<Token> take_token(std::string_view& sql) {
    while (!sql.empty()) {
        const size_t gap = gap_length(sql);
        if (gap == 0) {
            const Token token = first_token(sql);
            sql.remove_prefix(token.text.size());
            return token;
        }
        sql.remove_prefix(gap);
    }
    return std::nullopt;
}

std::vector<Token> tokenize(std::string_view sql) {
    std::vector<Token> tokens;
    while (const std::optional<Token> token = take_token(sql)) {
        if (tokens.size() == max_tokens) {
            throw TooManyTokens(
                fmt::format("This batch has more than {} words, constants and symbols, which is the most that the "
                            "gateway takes apart. Nothing was run. Send it as several batches.",
                            max_tokens));
        }
        tokens.push_back(*token);
    }
    return tokens;
}

std::string_view text_of(Tokens tokens) {
    return tokens.empty() ? "" : std::string_view(tokens.front().text.begin(), tokens.back().text.end());
}

std::vector<Tokens> split(Tokens tokens, std::string_view separator) {
    std::vector<Tokens> parts;
    size_t start = 0;
    int depth = 0;
    for (size_t at = 0; at < tokens.size(); ++at) {
        depth += static_cast<int>(tokens[at].is("(")) - static_cast<int>(tokens[at].is(")"));
        if (depth == 0 && tokens[at].is(separator)) {
            parts.push_back(tokens.subspan(start, at - start));
            start = at + 1;
        }
    }
    if (!tokens.empty()) {
        parts.push_back(tokens.subspan(start));
    }
    return parts;
}

std::vector<std::string> take_name(Tokens& tokens) {
    std::vector<std::string> parts;
    while (!tokens.empty() && (tokens[0].is_name() || tokens[0].is("."))) {
        parts.push_back(tokens[0].is_name() ? tokens[0].unquoted() : "");
        tokens = tokens.subspan(tokens[0].is_name() ? 1 : 0);
        if (tokens.size() < 2 || !tokens[0].is(".") || !(tokens[1].is_name() || tokens[1].is("."))) {
            break;
        }
        tokens = tokens.subspan(1);
    }
    return parts;
}

SqlType take_type(Tokens& tokens, int default_length) {
    const std::string name = tokens.empty() ? "" : tokens[0].unquoted();
    const auto kind = find_type_kind(name);
    if (!kind) {
        fail("'{}' is not a data type.", name);
    }
    tokens = tokens.subspan(1);
    const std::vector<int> sizes = take_sizes(tokens);
    SqlType type{*kind};
    if (type.has_length()) {
        type.length = !sizes.empty() ? sizes[0] : same_name(name, "sysname") ? 128 : default_length;
    } else if (type.has_time_scale()) {
        type.scale = sizes.empty() ? 7 : sizes[0];
    } else if (type.kind == TypeKind::Decimal) {
        type.precision = sizes.empty() ? 18 : sizes[0];
        type.scale = sizes.size() > 1 ? sizes[1] : 0;
    } else if (type.kind == TypeKind::Float && !sizes.empty() && sizes[0] <= 24) {
        type.kind = TypeKind::Real;
    }
    if (!has_valid_size(type)) {
        fail("The size of {} is out of range.", type_name(type));
    }
    return type;
}

SqlType parse_type(std::string_view name) {
    const std::vector<Token> tokens = tokenize(name);
    Tokens rest = tokens;
    return take_type(rest);
}

std::vector<Token> mentions_in(std::string_view sql) {
    const std::vector<Token> tokens = tokenize(sql);
    std::vector<Token> found;
    for (size_t at = 0; at < tokens.size(); ++at) {
        if (tokens[at].kind == TokenKind::Variable || (tokens[at].is_name() && !is_part_of_syntax(tokens, at))) {
            found.push_back(tokens[at]);
        }
    }
    return found;
}

bool mentions(std::string_view sql, std::string_view name_or_variable) {
    return std::ranges::any_of(mentions_in(sql),
                               [&](const Token& token) { return same_name(token.unquoted(), name_or_variable); });
}

}  // namespace scd::sql
