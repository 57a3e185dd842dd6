#include "scd_core/store/facts.hpp"

#include <algorithm>

#include "scd_core/sql/writes.hpp"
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
                 "scd.Facts WHERE DimensionId = " + Sql(dimension_id),
                 [&] { remembered.push_back({parse_table_name(table_name), column}); });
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

void remember_fact(Session& session, int64_t dimension_id, const KeyedFact& fact) {
    if (fact.table.name.starts_with('#')) {
        return;
    }
    const sql::Settings row{{"DimensionId", dimension_id},
                            {"FactTable", sql::value(fact.table.quoted())},
                            {"FactKey", sql::value(fact.column)},
                            {"FactDurableKey", sql::value(fact.durable_key)},
                            {"FactBusinessKey", sql::value(fact.business_key)},
                            {"FactTime", sql::value(fact.time)}};
    const Sql is_it = sql::all_of(row, [](const sql::Setting& each) { return each.column + " = " + each.value; });
    if (!session.exists(sql::lines({"scd.Facts", sql::where(is_it)}))) {
        session.execute(sql::insert_row(guarded("Facts", session.dialect()), row));
    }
}

std::vector<KeyedFact> keyed_facts(Session& session, int64_t dimension_id, const Binding& binding) {
    std::vector<KeyedFact> facts;
    for (const ColumnReference& known : known_facts(session, dimension_id, binding)) {
        KeyedFact fact{known};
        const size_t before = facts.size();
        session.each(
            {{"FactDurableKey", &fact.durable_key}, {"FactBusinessKey", &fact.business_key}, {"FactTime", &fact.time}},
            Sql(R"(
                         scd.Facts
                         WHERE DimensionId = {id} AND LOWER(FactTable) = LOWER({table})
                             AND LOWER(FactKey) = LOWER({column}) AND FactBusinessKey <> '')",
                {{"id", dimension_id},
                 {"table", sql::value(known.table.quoted())},
                 {"column", sql::value(known.column)}}),
            [&] { facts.push_back(fact); });
        if (facts.size() == before) {
            facts.push_back(fact);
        }
    }
    return facts;
}

}  // namespace scd
