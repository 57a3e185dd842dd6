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

// column = Dimension(expression, ...)
struct Followed {
    std::string column;
    std::string dimension;
    SqlList business_key;
};

TableName parse_table_name(std::string_view text);
std::vector<std::string> parse_names(std::string_view text);
// column = expression, ...
std::vector<Assignment> parse_assignments(std::string_view text);
std::vector<Followed> parse_followed(std::string_view text);
SqlList parse_expressions(std::string_view text);
// Constants with or without quotes. NULL without quotes is NULL.
std::vector<Value> parse_constants(std::string_view text);
// At least one.
std::vector<int64_t> parse_integers(std::string_view text);
// One expression that is safe to nest in other SQL: a bare name is quoted, anything else parenthesized.
Sql parse_expression(std::string_view text);

// The name, if the expression is nothing else.
std::optional<std::string> bare_name(const Sql& expression);
// The same, but also a name with spaces that was typed without its brackets, if the table has such a column.
std::optional<std::string> name_in_table(const Sql& expression, const Table& table);
// Puts the alias before each of the table's columns, so that they keep their meaning beside other tables. An expression
// with a query of its own is left as it is.
Sql qualify_columns(const Sql& expression, const Table& table, const Sql& alias);
Sql replace_variable(const Sql& expression, std::string_view variable, const Sql& replacement);
bool has_query(const Sql& expression);
// True if it is one call of that function, and nothing more.
bool is_call_of(const Sql& expression, std::string_view function);
bool has_keyword(const Sql& expression, std::string_view keyword);
// True if it is made of NEWID() and constants.
bool is_new_id(const Sql& expression);
bool mentions(const Sql& sql, std::string_view name_or_variable);

// Arguments as a T-SQL call spells them, and back. All values come back as text.
std::string write_arguments(const Arguments& arguments);
Arguments read_arguments(std::string_view text);

}  // namespace scd
