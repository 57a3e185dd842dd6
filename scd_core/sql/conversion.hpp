#pragma once

#include "scd_core/sql/comparison.hpp"

// The one way in which a value becomes another column's. It has two stages, `prepare` and then `convert`, so that a
// query can name the result of the first, which the second repeats.
namespace scd::sql {

// Of the parts of a date such as 05/01/2026.
enum class DateOrder { Unstated, MonthFirst, DayFirst, YearFirst };

// Respells a value for a column of type `to`. Text for another type loses the space around it, a blank becomes NULL,
// and a date gets its year first. A float, money or datetime for a text column becomes text that loses nothing.
Operand prepare(const Operand& value, const SqlType& to, DateOrder order);

struct Conversion {
    struct Cause {
        Sql condition;       // empty for the last, which covers the rest
        std::string reason;  // completes "the value ..."
    };

    Operand stored;      // the value as the column would hold it
    Operand comparable;  // the same, but text is not cut
    Sql fails;           // true when the column cannot hold the value; empty when it always can
    std::vector<Cause> causes;

    void fail_also(Cause cause);
};

Conversion convert(const Operand& prepared, const TableColumn& column, const Dialect& dialect);
// A key also fails if it does not convert back to itself, since two members could then become one.
Conversion convert_key(const Operand& prepared, const TableColumn& column, const Dialect& dialect);

// The value as the loads of format 1 stored it. Empty if `prepare` and `convert` give the same.
Sql convert_as_format_1(const Operand& value, const TableColumn& column, const Dialect& dialect);

// Whether every value of the one type is a value of the other.
bool holds_all(const SqlType& to, const SqlType& from);

}  // namespace scd::sql
