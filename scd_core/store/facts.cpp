#include "scd_core/store/facts.hpp"

#include <algorithm>

#include "scd_core/store/store_format.hpp"
#include "scd_core/values/text.hpp"

namespace scd {
namespace {

bool is_same_table(const TableName& left, const TableName& right) { return same_name(left.quoted(), right.quoted()); }

}  // namespace

std::vector<ColumnReference> known_facts(Session& session, int64_t dimension_id, const Binding& binding) {
    if (!binding.identity.exists()) {
        return {};
    }
    std::vector<ColumnReference> facts =
        session.warehouse().references_to(binding.target, binding.identity.column.name);
    std::erase_if(facts, [&](const ColumnReference& fact) {
        const auto is_own_link = [&](const Input& input) {
            return !input.follows.empty() && same_name(input.name, fact.column) &&
                   is_same_table(binding.target.name, fact.table);
        };
        return std::ranges::any_of(binding.attributes, is_own_link) ||
               std::ranges::any_of(std::array{&binding.control, &binding.current_table},
                                   [&](const auto* own) { return *own && is_same_table((*own)->name, fact.table); });
    });
    std::vector<ColumnReference> remembered;
    std::string table_name;
    std::string column;
    session.each({{"FactTable", &table_name}, {"FactKey", &column}},
                 "scd.Facts WHERE DimensionId = " + Sql(dimension_id), [&] {
                     remembered.push_back({parse_table_name(table_name), column});
                 });
    for (const ColumnReference& fact : remembered) {
        const auto is_it = [&](const ColumnReference& other) {
            return is_same_table(other.table, fact.table) && same_name(other.column, fact.column);
        };
        if (const auto table = session.warehouse().find_table(fact.table);
            table && table->find(fact.column) != nullptr && std::ranges::none_of(facts, is_it)) {
            facts.push_back(fact);
        }
    }
    return facts;
}

void remember_fact(Session& session, int64_t dimension_id, const ColumnReference& fact) {
    if (fact.table.name.starts_with('#')) {
        return;
    }
    session.execute(Sql(R"(
        INSERT INTO {facts} (DimensionId, FactTable, FactKey)
        SELECT {id}, {table}, {column}
        WHERE NOT EXISTS (SELECT 1 FROM scd.Facts
            WHERE DimensionId = {id} AND FactTable = {table} AND FactKey = {column}))",
                        {{"facts", guarded("Facts", session.dialect())},
                         {"id", dimension_id},
                         {"table", sql::value(fact.table.quoted())},
                         {"column", sql::value(fact.column)}}));
}

}  // namespace scd
