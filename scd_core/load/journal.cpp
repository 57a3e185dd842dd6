#include "scd_core/load/journal.hpp"

#include "scd_core/base/text.hpp"
#include "scd_core/definition/side_tables.hpp"
#include "scd_core/definition/store_format.hpp"
#include "scd_core/sql/quoting.hpp"

namespace scd {
namespace {

// Copies the versions, aliased t, that `selection` picks.
void copy_images(Session& session, const Dimension& dimension, int64_t load_id, Image image,
                 const std::string& selection, const std::vector<OutsideField>& outside = {}) {
    std::string columns;
    std::string values;
    for (const Field* field : dimension.fields()) {
        columns += ", " + side_column(*field, dimension.engine).quoted();
        values += ", " + field->in("t");
    }
    for (const OutsideField& field : outside) {
        columns += ", " + side_column(field, dimension.engine).quoted();
        values += ", t." + sql::quote_name(field.exposed);
    }
    session.execute(
        fmt::format("INSERT INTO {} (scd_load, scd_image, scd_key, scd_end{}) SELECT {}, {}, {}, {}{} FROM {} AS t {}",
                    journal_of(dimension.stored, dimension.engine), columns, load_id, static_cast<int>(image),
                    dimension.surrogate.in("t"), image == Image::BeforeClosing ? "p.scd_end" : "NULL", values,
                    dimension.versions(), selection));
}

std::string picked_by(const std::string& plan_rows, const Dimension& dimension) {
    return fmt::format("JOIN {} ON p.scd_key = {}", plan_rows, dimension.surrogate.in("t"));
}

}  // namespace

std::string journal_extra(const OutsideField& field, Engine engine) { return side_column(field, engine).name; }

std::string journal_extra(const Table& current_table, const TableColumn& column, Engine engine) {
    return fmt::format("{}.{}", fingerprint(to_lower(current_table.name.quoted())), side_column(column, engine).name);
}

std::vector<std::string> journal_extras(const Dimension& dimension, const std::vector<OutsideField>& outside) {
    std::vector<std::string> extras;
    extras.reserve(outside.size());
    for (const OutsideField& field : outside) {
        extras.push_back(journal_extra(field, dimension.engine));
    }
    for (const Field& column : journaled_mirror_columns(dimension)) {
        extras.push_back(journal_extra(dimension.current_table.value(), column, dimension.engine));
    }
    return extras;
}

void journal_before(Session& session, const Dimension& dimension, const Plan& plan, int64_t load_id) {
    if (plan.closes() > 0) {
        copy_images(session, dimension, load_id, Image::BeforeClosing, picked_by(plan.closes_by_key(), dimension));
    }
    if (plan.rewrites() > 0) {
        copy_images(session, dimension, load_id, Image::Before, picked_by(plan.rewritten_keys(), dimension));
    }
}

void journal_after(Session& session, const Dimension& dimension, const Plan& plan, const KeyRange& inserted,
                   const std::vector<OutsideField>& outside, int64_t load_id) {
    if (plan.rewrites() > 0) {
        copy_images(session, dimension, load_id, Image::After, picked_by(plan.rewritten_keys(), dimension));
    }
    if (plan.inserts() > 0) {
        copy_images(session, dimension, load_id, Image::After,
                    "WHERE " + inserted.holds(dimension, dimension.surrogate.in("t")), outside);
    }
}

void trim_journal(Session& session, const Dimension& dimension, int64_t kept) {
    const std::string has_images = fmt::format("DimensionId = {} AND JournalLayout IS NOT NULL", dimension.stored.id);
    const std::vector<Row> loads = session.rows(
        fmt::format("SELECT TOP ({}) LoadId FROM scd.Loads WHERE {} ORDER BY LoadId DESC", kept + 1, has_images));
    if (std::ssize(loads) > kept) {
        const int64_t newest_expired = *to_integer(loads.back()[0]);
        session.execute(fmt::format("DELETE FROM {} WHERE scd_load <= {}",
                                    journal_of(dimension.stored, dimension.engine), newest_expired));
        session.execute(fmt::format("UPDATE {} SET JournalLayout = NULL WHERE {} AND LoadId <= {}",
                                    guarded("Loads", dimension.engine), has_images, newest_expired));
    }
}

}  // namespace scd
