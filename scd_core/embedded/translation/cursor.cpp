#include "scd_core/embedded/translation/cursor.hpp"

#include <algorithm>
#include <charconv>

#include "scd_core/embedded/value_rules.hpp"
#include "scd_core/values/text.hpp"

namespace scd::embedded {

bool is_one_of(const sql::Token& token, Words words) {
    return std::any_of(words.begin(), words.end(), [&](std::string_view word) { return token.is(word); });
}

bool is_reserved(const sql::Token& token) {
    static constexpr std::string_view reserved =
        " add all alter and any as asc begin between by case check collate column commit constraint create cross "
        "current declare default delete desc distinct drop else end escape except exec execute exists fetch for "
        "foreign from full group having identity if in index inner insert intersect into is join key left like merge "
        "not null of on option or order outer over percent pivot primary references right select set some table "
        "tablesample then to top union unique unpivot update user values view when where with ";
    return token.kind == sql::TokenKind::Word && reserved.contains(" " + to_lower(token.text) + " ");
}

const sql::Token& Cursor::peek(size_t ahead) const {
    static constexpr sql::Token end{sql::TokenKind::Symbol, ""};
    return ahead < rest.size() ? rest[ahead] : end;
}

const sql::Token& Cursor::take() {
    if (done()) {
        unexpected();
    }
    const sql::Token& token = rest.front();
    rest = rest.subspan(1);
    return token;
}

bool Cursor::accept(std::string_view word) { return accept_all({word}); }

bool Cursor::accept_all(Words words) {
    size_t count = 0;
    if (!std::all_of(words.begin(), words.end(), [&](std::string_view word) { return peek(count++).is(word); })) {
        return false;
    }
    rest = rest.subspan(count);
    return true;
}

std::string_view Cursor::accept_any(Words words) {
    const auto* found = std::find_if(words.begin(), words.end(), [&](std::string_view word) { return accept(word); });
    return found == words.end() ? "" : *found;
}

void Cursor::expect(std::string_view word) {
    if (!accept(word)) {
        unexpected();
    }
}

void Cursor::expect_end() const {
    if (!done()) {
        unexpected();
    }
}

std::string Cursor::name() {
    if (!at_name()) {
        unexpected();
    }
    std::string name = take().unquoted();
    if (name.empty() || name.contains('\0')) {
        reject(1038, "An object or column name is missing or empty.");
    }
    return name;
}

TableName Cursor::table_name() {
    if (peek().kind == sql::TokenKind::Variable) {
        unsupported("table variables");
    }
    if (!at_name()) {
        unexpected();
    }
    std::vector<std::string> parts = sql::take_name(rest);
    if (parts.size() > 3) {
        unsupported("linked servers");
    }
    parts.insert(parts.begin(), 3 - parts.size(), "");
    return {parts[0], parts[1], parts[2]};
}

std::vector<std::string> Cursor::names() {
    std::vector<std::string> names;
    expect("(");
    do {
        names.push_back(name());
    } while (accept(","));
    expect(")");
    return names;
}

int64_t Cursor::integer() {
    std::string digits = accept_any({"-", "+"}) == "-" ? "-" : "";
    digits += peek().text;
    int64_t number = 0;
    const auto read = std::from_chars(digits.data(), digits.data() + digits.size(), number);
    if (read.ec != std::errc() || read.ptr != digits.data() + digits.size()) {
        unexpected();
    }
    take();
    return number;
}

Cursor Cursor::parenthesized() {
    expect("(");
    const Cursor inside = until({")"});
    expect(")");
    return inside;
}

Cursor Cursor::until(Words words) {
    size_t count = 0;
    for (int depth = 0; count < rest.size() && (depth > 0 || !is_one_of(rest[count], words)); ++count) {
        depth += static_cast<int>(rest[count].is("(")) - static_cast<int>(rest[count].is(")"));
    }
    const Cursor taken(rest.first(count));
    rest = rest.subspan(count);
    return taken;
}

void Cursor::unexpected() const {
    if (done()) {
        reject(102, "Incorrect syntax: the statement ends too soon.");
    }
    if (is_one_of(peek(), {"APPLY", "PIVOT", "UNPIVOT", "OUTPUT", "FOR", "PERCENT", "TABLESAMPLE", "WITHIN", "ANY",
                           "SOME", "ALL", "AT", "CURSOR", "EXEC", "EXECUTE"})) {
        unsupported("{} in this place", to_upper(peek().text));
    }
    reject(102, "Incorrect syntax near '{}', or T-SQL that the embedded warehouse does not support.",
           peek().text.substr(0, 100));
}

}  // namespace scd::embedded
