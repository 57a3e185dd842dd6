#include "scd_core/sql/sql.hpp"

#include <doctest/doctest.h>

#include "scd_core/sql/select_list.hpp"

using namespace scd;

// A user's text must say whether it is a name or a value.
static_assert(!std::is_constructible_v<Sql, std::string> && !std::is_constructible_v<Sql, std::string_view>);

TEST_CASE("a template loses its margin and its empty lines, and indents what fills it") {
    const Sql inner = sql::lines({"SELECT 1", "FROM b"});
    const Sql outer(R"(
        SELECT {name}, {value}, {number}
        FROM ({inner}) AS a
        {filter}
        ORDER BY {name})",
                    {{"name", sql::name("a]{b}")},
                     {"value", sql::value("it's {number}")},
                     {"number", 0},
                     {"inner", inner},
                     {"filter", ""}});
    CHECK(outer.text() == "SELECT [a]]{b}], N'it''s {number}', 0\nFROM (SELECT 1\n    FROM b) AS a\nORDER BY [a]]{b}]");
}

TEST_CASE("indenting leaves the line breaks in a user's text alone") {
    const Sql nested(R"(
        SELECT
            {value})",
                     {{"value", sql::value("one\ntwo")}});
    CHECK(sql::subquery(nested).text() == "(SELECT\n    N'one\ntwo')");
}

TEST_CASE("a hole without a filling, or a filling without a hole, is a mistake in the program") {
    CHECK_THROWS_AS(Sql("SELECT {a}, {b}", {{"a", 1}}), std::logic_error);
    CHECK_THROWS_AS(Sql("SELECT {a}", {{"a", 1}, {"b", 2}}), std::logic_error);
}

TEST_CASE("a select list fills its own variables, and NULL leaves nothing of the row before") {
    int64_t count = 0;
    std::optional<int64_t> highest;
    std::string name;
    SelectList columns{{"COUNT(*)", &count}, {"MAX(n)", &highest}, {"name", &name}};
    CHECK(columns.top(2).sql().text() == "TOP (2) COUNT(*), MAX(n), name");
    columns.read({int64_t{3}, Decimal{"7"}, "x"});
    CHECK((count == 3 && highest == 7 && name == "x"));
    columns.read(Row(3));
    CHECK((count == 0 && !highest && name.empty()));
}
