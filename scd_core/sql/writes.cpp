#include "scd_core/sql/writes.hpp"

namespace scd::sql {

Sql insert_row(const Sql& table, const Settings& row) {
    return Sql(R"(
        INSERT INTO {table} (
            {columns})
        VALUES ({values}))",
               {{"table", table}, {"columns", list(row, &Setting::column)}, {"values", list(row, &Setting::value)}});
}

Sql insert_rows(const Sql& table, const Settings& columns, const Sql& from) {
    return Sql(R"(
        INSERT INTO {table} (
            {columns})
        SELECT {values})",
               {{"table", table},
                {"columns", list(columns, &Setting::column)},
                {"values", list(columns, &Setting::value)}})
        .add_line("FROM " + from);
}

Sql update_rows(const Sql& alias, const Settings& columns, const Sql& from) {
    return Sql(R"(
        UPDATE {alias}
        SET {settings})",
               {{"alias", alias},
                {"settings", list(columns, [](const Setting& each) { return each.column + " = " + each.value; })}})
        .add_line("FROM " + from);
}

}  // namespace scd::sql
