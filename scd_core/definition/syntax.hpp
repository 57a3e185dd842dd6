#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "scd_core/sql/sql.hpp"
#include "scd_core/values/arguments.hpp"

// The small languages inside arguments. Each parser throws Error, naming what it could not read.
namespace scd {

struct Assignment {
    std::string column;
    Sql expression;
};

TableName parse_table_name(std::string_view text);
std::vector<std::string> parse_names(std::string_view text);
// column = expression, ...
std::vector<Assignment> parse_assignments(std::string_view text);
// Constants with or without quotes. NULL without quotes is NULL.
std::vector<Value> parse_constants(std::string_view text);
// At least one.
std::vector<int64_t> parse_integers(std::string_view text);
// One expression that is safe to nest in other SQL: a bare name is quoted, anything else parenthesized.
Sql parse_expression(std::string_view text);

// The name, if the expression is nothing else.
std::optional<std::string> bare_name(const Sql& expression);
bool mentions(const Sql& sql, std::string_view name_or_variable);

// Arguments as a T-SQL call spells them, and back. All values come back as text.
std::string write_arguments(const Arguments& arguments);
Arguments read_arguments(std::string_view text);

}  // namespace scd
