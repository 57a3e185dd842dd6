#include "scd_core/warehouse/warehouse.hpp"

#include <algorithm>

#include "scd_core/base/text.hpp"
#include "scd_core/sql/quoting.hpp"

namespace scd {

std::string TableName::quoted() const {
    const std::string owner = schema.empty() ? "" : sql::quote_name(schema);
    const std::string prefix = database.empty() ? owner : sql::quote_name(database) + "." + owner;
    return (prefix.empty() ? "" : prefix + ".") + sql::quote_name(name);
}

std::string TableName::shown() const {
    const std::string prefix = database.empty() ? schema : database + "." + schema;
    return (prefix.empty() ? "" : prefix + ".") + name;
}

std::optional<int64_t> Warehouse::object_id(const TableName& name) {
    const std::optional<Table> table = find_table(name);
    return table ? std::optional(table->object_id) : std::nullopt;
}

const TableColumn* Table::find(std::string_view column) const {
    // A case-sensitive database may hold names that differ only in case.
    auto found = std::find_if(columns.begin(), columns.end(), [&](const auto& each) { return each.name == column; });
    if (found == columns.end()) {
        found = std::find_if(columns.begin(), found, [&](const auto& each) { return same_name(each.name, column); });
    }
    return found == columns.end() ? nullptr : &*found;
}

}  // namespace scd
