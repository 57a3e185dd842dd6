#include "scd_core/pipeline/seal.hpp"

#include <numeric>

#include "scd_core/values/text.hpp"

namespace scd {
namespace {

// Keeps the sum of two billion rowversions within a bigint.
constexpr int32_t sum_modulus = INT32_MAX;

std::vector<const Table*> tables_of(const Binding& binding) {
    return binding.control ? std::vector{&binding.target, &*binding.control} : std::vector{&binding.target};
}

std::string columns_of(const Table& table) {
    const auto declared = [](const TableColumn& column) {
        return sql::declaration(sql::name(column.name), column).text();
    };
    return fmt::format("{} {}", table.generation, join(table.columns, ",", declared));
}

// Altering a column or a view can change values without a new rowversion or mark.
std::string fingerprint_tables(Session& session, const Reading& reading) {
    std::string text = columns_of(reading.source.table) + session.warehouse().view_text(reading.source.table);
    for (const Table* table : tables_of(reading.binding)) {
        text += fmt::format(";{} {}", table->object_id, columns_of(*table));
    }
    return fingerprint(text);
}

Sql latest_write(const Binding& binding) {
    const Sql own = sql::cast(Field{*binding.target.rowversion_column()}.in("t"), bigint_type);
    return !binding.control
               ? own
               : Sql("CASE WHEN {own} > {control} THEN {own} WHEN {own} <= {control} THEN {control} ELSE 0 END",
                     {{"own", own}, {"control", sql::cast("t.scd_control_rowversion", bigint_type)}});
}

int64_t as_number(const Bytes& rowversion) {
    return std::accumulate(rowversion.begin(), rowversion.end(), int64_t{0},
                           [](int64_t number, uint8_t byte) { return number << 8 | byte; });
}

}  // namespace

std::vector<const Table*> tables_without_rowversion(const Binding& binding) {
    std::vector<const Table*> tables = tables_of(binding);
    std::erase_if(tables, [](const Table* table) { return table->rowversion_column() != nullptr; });
    return tables;
}

Seal::Seal(Session& session, const Reading& reading)
    : session_(session),
      binding_(reading.binding),
      tables_(fingerprint_tables(session, reading)),
      oldest_open_(session.warehouse().oldest_open_rowversion("")),
      found_(scan({})) {}

std::string Seal::after(int64_t inserted, int64_t updated) const {
    if (inserted + updated == 0) {
        return found_.text;
    }
    // A transaction that was open all along may have committed a write that does not look new.
    if (!is_null(oldest_open_) && as_number(std::get<Bytes>(oldest_open_)) <= found_.newest) {
        return "";
    }
    const Scan now = scan(found_.newest);
    return now.rows == found_.rows + inserted && now.written == inserted + updated ? now.text : "";
}

Seal::Scan Seal::scan(std::optional<int64_t> since) const {
    Scan scan;
    int64_t sum = 0;
    SelectList columns{{"COUNT_BIG(*)", &scan.rows},
                       {"MAX(scd_write)", &scan.newest},
                       {sql::call("SUM", {"scd_write % " + Sql(sum_modulus)}), &sum}};
    if (since) {
        columns.add(sql::count_if("scd_write > " + Sql(*since)), &scan.written);
    }
    session_.read(columns, Sql(R"(
        (SELECT {latest_write} AS scd_write
            FROM {versions} AS t) AS writes)",
                               {{"latest_write", latest_write(binding_)}, {"versions", binding_.versions()}}));
    scan.text = fmt::format("{} {} {} {}", tables_, scan.rows, scan.newest, sum);
    return scan;
}

}  // namespace scd
