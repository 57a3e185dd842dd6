#pragma once

#include <cstdint>
#include <string>
#include <variant>
#include <vector>

#include "scd_core/values/sql_type.hpp"
#include "scd_core/values/time.hpp"

namespace scd {

using Null = std::monostate;
using Bytes = std::vector<uint8_t>;

// An exact number as plain digits, such as -12.50.
struct Decimal {
    std::string digits;
    bool operator==(const Decimal&) const = default;
};

// bit and the integers are int64_t; money is Decimal; uniqueidentifier and xml are text.
using Value = std::variant<Null, int64_t, double, Decimal, std::string, Bytes, Timestamp>;
using Row = std::vector<Value>;

inline bool is_null(const Value& value) { return std::holds_alternative<Null>(value); }

// The value as a message shows it.
std::string to_text(const Value& value);

struct Column {
    std::string name;
    SqlType type;
};

struct ResultSet {
    std::vector<Column> columns;
    std::vector<Row> rows;
};

// A T-SQL variable or parameter. The name includes its @.
struct Variable {
    std::string name;
    SqlType type;
    Value value;
};

}  // namespace scd
