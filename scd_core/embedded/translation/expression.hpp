#pragma once

#include <optional>
#include <string>
#include <vector>

#include "scd_core/embedded/value_rules.hpp"
#include "scd_core/warehouse/warehouse.hpp"

namespace scd::embedded {

// SQLite's SQL for a T-SQL expression, with the type that SQL Server would give it.
struct Expression {
    std::string sql;
    SqlType type;           // Unknown for a bare NULL
    std::string collation;  // empty: the default
    bool collation_is_explicit = false;
    bool is_condition = false;
    std::optional<Value> constant;
    std::string name;           // as a column of a result
    std::string stored_form;    // of a table's column: with the collation that SQLite gives it anyway
    std::string unchecked_sum;  // a + b + c before its range check: SQLite's parser cannot nest deeply
};

using Expressions = std::vector<Expression>;

Expression constant(Value value, const SqlType& type);
Expression text_constant(const std::string& text);
Expression condition_from(std::string sql);
// Some translations repeat an operand, so nesting can double their size at each level.
void require_bounded(const std::string& sql);
// A result that takes its collation from `operands`.
Expression derived(std::string sql, const SqlType& type, const Expressions& operands);

Expression converted(const Expression& value, const SqlType& to, Purpose purpose = Purpose::Cast, int style = 0);
Expression converted_to_text(const Expression& value);
// As it is to be stored in the column.
std::string written(const Expression& value, const TableName& table, const TableColumn& column);

// SQLite's name for the collation that orders a type, which for text depends on its T-SQL collation.
std::string sqlite_collation(const SqlType& type, const std::string& collation);
bool ignores_case(const Expression& text);
// With the collation that it must be compared, sorted or grouped under.
std::string collated(const Expression& value);

// Converts all to their common type, and gives them one collation.
void unify(Expressions& values);
// Converts only as far as a comparison needs. The first then carries the comparison's collation.
void make_comparable(Expressions& values);

// + - * / % & |
Expression calculate(char operation, const Expression& left, const Expression& right);
Expression concatenate(const Expressions& texts);
// Checks at run time that a number is within its type.
Expression fitted(const std::string& sql, const SqlType& type);

// A type's name as an argument of our SQL functions.
std::string type_argument(const SqlType& type);

}  // namespace scd::embedded
