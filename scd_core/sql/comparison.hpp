#pragma once

#include "scd_core/sql/dialect.hpp"
#include "scd_core/sql/sql.hpp"

// SQL that compares values without hiding a difference.
namespace scd::sql {

// An expression, and what is known of its result.
struct Operand {
    Sql sql;
    SqlType type;
    std::string collation;  // empty if unknown
    bool nullable = true;
};

Operand operand(Sql sql, const TableColumn& column);

// True when the two are exactly equal or both NULL; otherwise false or unknown. Trailing spaces do not count.
Sql same(const Operand& left, const Operand& right);
Sql differs(const Operand& left, const Operand& right);

// ORDER BY terms under which exactly the values that are `same` tie.
SqlList exact_order(const Operand& value);

// The value in a type that can be compared, and given a binary collation without harm.
Sql exact_form(const Operand& value);
bool is_legacy_or_xml(const SqlType& type);
// True of a text column in which LEN and the declared length count the same things.
bool has_even_characters(const TableColumn& column);

// The value in a type that a client can read.
Operand readable(const Operand& value);

// The clause for a collation that the catalog has named. Empty for none.
Sql collate(const std::string& collation);
// A nullable column of a temporary or side table, with the type and collation of `like`.
Sql declaration(const Sql& name, const TableColumn& like);

// A date or time as datetime2, moved to UTC if it has an offset.
Sql as_plain_time(const Sql& time, const SqlType& type, const Dialect& dialect);

}  // namespace scd::sql
