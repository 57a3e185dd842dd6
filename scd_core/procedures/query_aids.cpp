#include "scd_core/procedures/query_aids.hpp"

#include <algorithm>

#include "scd_core/definition/mirrored.hpp"
#include "scd_core/values/text.hpp"

namespace scd {
namespace {

constexpr const char* mark_of_ours = "/* made by scd.CreateDimension */";

TableName beside(const TableName& table, const char* suffix) { return {"", table.schema, table.name + suffix}; }

Sql index_name(const Definition& definition) { return sql::name("IX_" + definition.target->name + "_Versions"); }

std::vector<std::string> indexed_columns(const Definition& definition) {
    std::vector<std::string> columns = *definition.business_key;
    columns.push_back(*definition.roles[ValidFrom]);
    return columns;
}

}  // namespace

Sql index_of_versions(const Definition& definition) {
    return Sql("CREATE INDEX {name} ON {table} ({columns})",
               {{"name", index_name(definition)},
                {"table", *definition.target},
                {"columns", sql::list(indexed_columns(definition), sql::name)}});
}

Sql without_index_of_versions(Session& session, const Definition& definition, const Table& target) {
    const auto is_like_it = [&](const Index& index) {
        return !index.is_unique && std::ranges::equal(index.columns, indexed_columns(definition), same_name);
    };
    return sql::only_if(
        std::ranges::any_of(session.warehouse().indexes(target), is_like_it),
        Sql("DROP INDEX IF EXISTS {name} ON {table}", {{"name", index_name(definition)}, {"table", target.name}}));
}

SqlList query_aids(const Binding& binding) {
    const TableName& table = binding.target.name;
    const auto rows_where = [&](const Sql& condition) {
        return Sql(R"(
            SELECT {mark} t.*
            FROM {table} AS t
            WHERE {condition})",
                   {{"mark", mark_of_ours}, {"table", table}, {"condition", condition}});
    };
    const Sql start = binding[ValidFrom].value().in("t");
    const Sql end = binding[ValidTo].value().in("t");
    const Sql held =
        sql::all_of({start + " <= @Time",
                     sql::any_of({binding.is_open("t"),
                                  end + (binding.definition.has_inclusive_ends() ? " >= @Time" : " > @Time")}),
                     sql::only_if(binding[DeletedFlag].has_value(), sql::is_not(binding.is_set(DeletedFlag, "t")))});
    SqlList aids{
        sql::lines({"CREATE VIEW " + Sql(beside(table, "Current")) + " AS", rows_where(is_live(binding, "t"))})};
    if (binding.dialect.has_functions) {
        aids.push_back(sql::lines({"CREATE FUNCTION " + Sql(beside(table, "AsOf")) + " (@Time " +
                                       binding.dialect.finest_time() + ") RETURNS TABLE AS RETURN",
                                   sql::subquery(rows_where(held))}));
    }
    return aids;
}

void around_query_aids(Session& session, const TableName& table, const std::function<void()>& alter) {
    const Dialect dialect = session.dialect();
    SqlList afterwards;
    for (const auto& [kind, suffix] : {std::pair("VIEW", "Current"), std::pair("FUNCTION", "AsOf")}) {
        const Sql name = sql::value(beside(table, suffix).quoted());
        // The embedded warehouse's views find their columns anew each time.
        const Value text =
            dialect.has_functions ? session.value("SELECT OBJECT_DEFINITION(OBJECT_ID(" + name + "))") : Value();
        if (!to_text(text).contains(mark_of_ours)) {
            continue;
        }
        if (dialect.babelfish.views_pin_their_columns) {
            session.execute(Sql("DROP {kind} {name}", {{"kind", kind}, {"name", beside(table, suffix)}}));
            afterwards.push_back(sql::in_own_batch(Sql::trusted(to_text(text))));
        } else {
            afterwards.push_back("EXEC sp_refreshsqlmodule " + name);
        }
    }
    alter();
    for (const Sql& statement : afterwards) {
        session.execute(statement);
    }
}

}  // namespace scd
