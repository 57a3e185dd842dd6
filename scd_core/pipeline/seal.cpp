#include "scd_core/pipeline/seal.hpp"

#include "scd_core/pipeline/apply.hpp"
#include "scd_core/session/table_lock.hpp"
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

SqlList select_closed(const Binding& binding, const Plan& plan) {
    return plan.closes > 0 ? SqlList{select_by(binding, plan.closes_by_key(binding))} : SqlList();
}

}  // namespace

std::vector<const Table*> tables_without_rowversion(const Binding& binding) {
    std::vector<const Table*> tables = tables_of(binding);
    std::erase_if(tables, [](const Table* table) { return table->rowversion_column() != nullptr; });
    return tables;
}

Seal::Seal(Session& session, const Reading& reading)
    : session_(session), binding_(reading.binding), tables_(fingerprint_tables(session, reading)) {
    add({Sql()}, 1);
}

std::string Seal::text() const { return fmt::format("{} {} {}", tables_, rows_, sum_); }

void Seal::take_out(const Plan& plan) {
    SqlList selections = select_closed(binding_, plan);
    if (plan.rewrites > 0) {
        selections.push_back(select_by(binding_, plan.rewrites_by_key(binding_)));
    }
    // An edit that is not yet committed would otherwise pass for part of the load's own write.
    with_table_lock(Lock::RowsForUpdate, binding_.dialect.has_lock_hints,
                    [&](const Sql& hint) { add(selections, -1, hint); });
}

void Seal::put_in(const Plan& plan, const KeyRange& inserted) {
    SqlList selections = select_closed(binding_, plan);
    if (plan.rewrites > 0) {
        selections.push_back(select_by(binding_, plan.rewritten_versions(binding_)));
    }
    if (plan.inserts > 0) {
        selections.push_back(select_inserted(binding_, plan, inserted));
    }
    add(selections, 1);
}

void Seal::add(const SqlList& selections, int sign, const Sql& hint) {
    if (selections.empty()) {
        return;
    }
    const SqlList writes = sql::each(selections, [&](const Sql& selection) {
        return select(sql::as(latest_write(binding_), "scd_write"),
                      sql::lines({sql::as(binding_.versions(hint), "t"), selection}));
    });
    int64_t rows = 0;
    int64_t sum = 0;
    session_.read({{"COUNT_BIG(*)", &rows}, {sql::call("SUM", {"scd_write % " + Sql(sum_modulus)}), &sum}},
                  sql::as(sql::subquery(sql::lines(writes, "UNION ALL")), "writes"));
    rows_ += sign * rows;
    sum_ += sign * sum;
}

}  // namespace scd
