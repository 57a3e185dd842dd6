#pragma once

#include <concepts>
#include <functional>
#include <initializer_list>
#include <string>
#include <string_view>
#include <vector>

#include "scd_core/sql/table.hpp"

namespace scd {

// A statement or a part of one. It is made from text in our source, from numbers, times, types and table names, and
// from other Sql, but never from a std::string. So a user's text compiles only as sql::name or sql::value.
//
//     Sql(R"(
//         SELECT {columns}
//         FROM {table}
//         {filter})",
//         {{"columns", sql::name(typed)}, {"table", target.name}, {"filter", ""}})
//
// A template loses its margin, and any line that holds only an empty hole. What fills a hole is indented to match.
class Sql {
public:
    struct Hole;

    Sql() = default;
    Sql(const char* text_in_our_source);
    // Throws std::logic_error unless the holes of the template are exactly those given.
    Sql(const char* pattern, std::initializer_list<Hole> holes);
    template <typename Number>
        requires std::integral<Number> || std::is_enum_v<Number>
    Sql(Number number) : lines_{std::to_string(static_cast<int64_t>(number))} {}
    Sql(Instant time);
    Sql(const SqlType& type);
    Sql(const TableName& table);

    // Text that is known to be sound as SQL: quoted, made by us, or an expression that has been parsed.
    static Sql trusted(std::string text);

    [[nodiscard]] bool empty() const { return lines_.empty(); }
    [[nodiscard]] std::string text() const;
    bool operator==(const Sql&) const = default;

    Sql& operator+=(const Sql& more);
    // Goes on in a line of its own, unless either is empty.
    Sql& add_line(const Sql& more);
    // Joins the parts that are not empty, in as few lines as read well.
    static Sql join(const std::vector<Sql>& parts, std::string_view after_each, std::string_view before_next);

private:
    void append(const Sql& more, size_t indent);

    // A line break in a user's text stays inside its line, so indenting cannot change a constant.
    std::vector<std::string> lines_;
};

struct Sql::Hole {
    std::string_view name;
    Sql filling;
};

inline Sql operator+(Sql left, const Sql& right) { return std::move(left += right); }

using SqlList = std::vector<Sql>;

namespace sql {

Sql name(std::string_view identifier);
// A constant that means the same under every DATEFORMAT and LANGUAGE.
Sql value(const Value& constant);
// One of our own names, such as a3.
Sql numbered(const char* prefix, size_t number);

template <typename Range, typename ToSql>
SqlList each(const Range& items, ToSql to_sql) {
    SqlList parts;
    for (const auto& item : items) {
        parts.emplace_back(std::invoke(to_sql, item));
    }
    return parts;
}

// These leave out empty parts.
Sql list(const SqlList& items);
Sql sum_of(const SqlList& terms);
Sql lines(const SqlList& parts, const char* between = "");
Sql statements(const SqlList& batch);
Sql all_of(const SqlList& conditions);
Sql any_of(const SqlList& conditions);

template <typename Range, typename ToSql>
Sql list(const Range& items, ToSql to_sql) {
    return list(each(items, to_sql));
}

template <typename Range, typename ToSql>
Sql all_of(const Range& items, ToSql to_sql) {
    return all_of(each(items, to_sql));
}

// Empty unless it applies.
inline Sql only_if(bool applies, const Sql& part) { return applies ? part : Sql(); }
// Empty if the condition is.
Sql where(const Sql& condition);

Sql as(const Sql& expression, const Sql& alias);
Sql cast(const Sql& expression, const SqlType& type);
Sql call(const char* function, const SqlList& arguments);
Sql choose(const Sql& condition, const Sql& if_true, const Sql& otherwise);
Sql count_if(const Sql& condition);
// True when the condition is false or unknown.
Sql is_not(const Sql& condition);
Sql subquery(const Sql& query);

// The insert, allowed to give the table's IDENTITY column its values.
Sql with_identity_insert(const TableName& table, const Sql& insert);
// For a statement that must be alone in its batch.
Sql in_own_batch(const Sql& statement);

}  // namespace sql
}  // namespace scd
