#pragma once

#include <string>
#include <vector>

#include "scd_core/warehouse/warehouse.hpp"

// SQL that compares values without hiding a difference.
namespace scd::sql {

// An expression, and what is known of its result.
struct Operand {
    std::string sql;
    SqlType type;
    std::string collation;  // empty if unknown
    bool nullable = true;
};

Operand operand(std::string sql, const TableColumn& column);

// True when the two are exactly equal or both NULL; otherwise false or unknown. Trailing spaces do not count.
std::string same(const Operand& left, const Operand& right);
std::string differs(const Operand& left, const Operand& right);

// ORDER BY terms under which exactly the values that are `same` tie.
std::vector<std::string> exact_order(const Operand& value);

// The value in a type that can be compared, and given a binary collation without harm.
std::string exact_form(const Operand& value);
bool is_legacy_or_xml(const SqlType& type);

// The type and collation, for a temporary or side table's column.
std::string declaration(const TableColumn& column);

// A date or time as datetime2, moved to UTC if it has an offset.
std::string as_plain_time(const std::string& sql, const SqlType& type, Engine engine);

// The finest datetime2 that the engine has.
std::string finest_time(Engine engine);

// Unicode text of this length, or the nearest that the engine has.
std::string wide_text(Engine engine, int length = max_length);

// True when the condition is false or unknown.
std::string is_not(const std::string& condition);
std::string all_of(const std::vector<std::string>& conditions);
std::string any_of(const std::vector<std::string>& conditions);

}  // namespace scd::sql
