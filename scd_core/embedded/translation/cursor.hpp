#pragma once

#include <initializer_list>
#include <string>
#include <string_view>
#include <vector>

#include "scd_core/sql/lexer.hpp"
#include "scd_core/warehouse/warehouse.hpp"

namespace scd::embedded {

using Words = std::initializer_list<std::string_view>;

bool is_one_of(const sql::Token& token, Words words);
bool is_reserved(const sql::Token& token);

// Reads tokens from the front. What is not there as expected is a syntax error.
class Cursor {
public:
    explicit Cursor(sql::Tokens tokens) : rest(tokens) {}

    [[nodiscard]] bool done() const { return rest.empty(); }
    // Past the end stands a symbol without text.
    [[nodiscard]] const sql::Token& peek(size_t ahead = 0) const;
    [[nodiscard]] bool at(std::string_view word) const { return peek().is(word); }
    [[nodiscard]] bool at_name() const { return peek().is_name() && !is_reserved(peek()); }

    const sql::Token& take();
    bool accept(std::string_view word);
    // Takes all of the words, in order, or none.
    bool accept_all(Words words);
    // Takes one of the words and returns it, or returns nothing.
    std::string_view accept_any(Words words);
    void expect(std::string_view word);
    void expect_end() const;

    std::string name();
    TableName table_name();
    // (a, b, c)
    std::vector<std::string> names();
    int64_t integer();
    // Takes a pair of parentheses, and returns what they hold.
    Cursor parenthesized();
    // Takes all before the first of `words` that stands outside parentheses.
    Cursor until(Words words);

    [[noreturn]] void unexpected() const;

    sql::Tokens rest;
};

}  // namespace scd::embedded
