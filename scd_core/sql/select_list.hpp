#pragma once

#include <optional>
#include <variant>

#include "scd_core/sql/sql.hpp"

namespace scd {

// The columns of a query, each with the variable that takes its value, so that nothing is read by position.
//
//     SelectList columns{{"COUNT_BIG(*)", &rows}, {"MAX(LoadTime)", &latest}};
//
// NULL empties an optional, and is 0, false or empty text in the other types. A time with an offset is read as UTC.
class SelectList {
public:
    using Destination =
        std::variant<Value*, int64_t*, bool*, std::string*, Instant*, std::optional<int64_t>*, std::optional<Instant>*>;
    struct Item {
        Sql expression;
        Destination destination;
    };

    SelectList() = default;
    SelectList(std::initializer_list<Item> items) : items_(items) {}

    SelectList& add(Sql expression, Destination destination);
    // `values` gets one for each expression.
    SelectList& add_all(const SqlList& expressions, Row& values);

    SelectList& top(int64_t rows);

    [[nodiscard]] Sql sql() const;
    void read(const Row& row) const;

private:
    std::vector<Item> items_;
    Sql top_;
};

std::optional<int64_t> to_integer(const Value& value);
std::optional<Instant> to_instant(const Value& value);

inline Value to_value(const std::optional<int64_t>& number) { return number ? Value(*number) : Value(); }
inline Value to_value(const std::optional<Instant>& time) { return time ? Value(Timestamp{*time}) : Value(); }

}  // namespace scd
