#include "scd_core/warehouse/warehouse.hpp"

#include "scd_core/sql/quoting.hpp"
#include "scd_core/values/text.hpp"

namespace scd {

std::optional<int64_t> Warehouse::object_id(const TableName& name) {
    const std::optional<Table> table = find_table(name);
    return table ? std::optional(table->object_id) : std::nullopt;
}

void insert_as_constants(Warehouse& warehouse, std::string_view table, std::span<const Column> columns,
                         const RowProducer& produce) {
    constexpr size_t most_rows = 1000;  // T-SQL's limit for one VALUES list
    const auto constant = [](const Value& value) {
        return std::holds_alternative<Timestamp>(value) ? "'" + to_text(value) + "'" : sql::literal(value);
    };
    std::vector<std::string> tuples;
    Row row(columns.size());
    for (bool more = true; more;) {
        more = produce(row);
        if (more) {
            tuples.push_back("(" + join(row, ", ", constant) + ")");
        }
        if (tuples.size() == most_rows || (!more && !tuples.empty())) {
            warehouse.execute("INSERT INTO " + std::string(table) + " VALUES " + join(std::exchange(tuples, {}), ", "),
                              {});
        }
    }
}

}  // namespace scd
