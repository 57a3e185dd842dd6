#include "scd_core/load/facts.hpp"

#include <algorithm>

#include "scd_core/base/text.hpp"
#include "scd_core/definition/store_format.hpp"
#include "scd_core/definition/syntax.hpp"
#include "scd_core/sql/quoting.hpp"

namespace scd {
namespace {

bool is_same_table(const TableName& left, const TableName& right) { return same_name(left.quoted(), right.quoted()); }

}  // namespace

std::vector<ColumnReference> known_facts(Session& session, const Dimension& dimension) {
    std::vector<ColumnReference> facts = session.warehouse().references_to(dimension.target, dimension.surrogate.name);
    std::erase_if(facts, [&](const ColumnReference& fact) {
        return std::ranges::any_of(std::array{&dimension.control, &dimension.current_table},
                                   [&](const auto* own) { return *own && is_same_table((*own)->name, fact.table); });
    });
    for (const Row& row : session.rows(
             fmt::format("SELECT FactTable, FactKey FROM scd.Facts WHERE DimensionId = {}", dimension.stored.id))) {
        const ColumnReference fact{parse_table_name(to_text(row[0])), to_text(row[1])};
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

void remember_fact(Session& session, const Dimension& dimension, const ColumnReference& fact) {
    if (fact.table.name.starts_with('#')) {
        return;
    }
    session.execute(
        fmt::format("INSERT INTO {3} (DimensionId, FactTable, FactKey) SELECT {0}, {1}, {2} WHERE NOT EXISTS "
                    "(SELECT 1 FROM scd.Facts WHERE DimensionId = {0} AND FactTable = {1} AND FactKey = {2})",
                    dimension.stored.id, sql::quote_text(fact.table.quoted()), sql::quote_text(fact.column),
                    guarded("Facts", dimension.engine)));
}

std::string placeholder_for(const TableColumn& column, bool is_key) {
    using enum TypeKind;
    constexpr int length_of_unknown = 7;
    const SqlType& type = column.type;
    if (type.is_text() && (!type.has_length() || type.length == max_length || type.length >= length_of_unknown)) {
        return "N'Unknown'";
    }
    if (is_key && type.is_number() && type.kind != TinyInt && type.kind != Bit) {
        return "-1";
    }
    if (column.nullable && !is_key) {
        return "";
    }
    if (type.is_temporal()) {
        return type.kind == Time ? "'00:00:00'" : "'19000101'";
    }
    if (type.kind == UniqueIdentifier) {
        return "'00000000-0000-0000-0000-000000000000'";
    }
    return type.is_text() ? "N'?'" : type.is_binary() ? "0x00" : type.kind == Xml ? "N''" : "0";
}

}  // namespace scd
