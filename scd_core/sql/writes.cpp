#include "scd_core/sql/writes.hpp"

namespace scd::sql {

Sql named(const Settings& columns) {
    return list(columns, [](const Setting& each) { return as(each.value, each.column); });
}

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

Sql create_index(const Sql& table, const NewIndex& index) {
    return Sql("CREATE {clustered}INDEX {name} ON {table} ({columns})",
               {{"clustered", only_if(index.is_clustered, "CLUSTERED ")},
                {"name", index.name},
                {"table", table},
                {"columns", index.columns}});
}

SqlList create_table(const Sql& table, const Sql& columns, const NewIndex& index, const Dialect& dialect) {
    const bool is_indexed = dialect.has_indexes && !index.columns.empty();
    const bool is_inline = is_indexed && dialect.snapshots_forbid_indexing;
    const Sql declared = "INDEX " + index.name + (index.is_clustered ? " CLUSTERED " : " ") + subquery(index.columns);
    SqlList statements{Sql(R"(
        CREATE TABLE {table} (
            {columns}))",
                           {{"table", table}, {"columns", list({columns, only_if(is_inline, declared)})}})};
    if (is_indexed && !is_inline) {
        statements.push_back(create_index(table, index));
    }
    return statements;
}

}  // namespace scd::sql
