#include "scd_core/store/journal.hpp"

#include "scd_core/sql/writes.hpp"
#include "scd_core/store/side_tables.hpp"
#include "scd_core/values/text.hpp"

namespace scd {

std::string journal_extra(const Binding& binding, const OutsideField& field) {
    return side_column(field, binding.dialect).name;
}

std::string mirror_extra(const Binding& binding, const TableColumn& column) {
    return fmt::format("{}.{}", fingerprint(to_lower(binding.current_table.value().name.quoted())),
                       side_column(column, binding.dialect).name);
}

std::vector<std::string> journal_extras(const Binding& binding, const std::vector<OutsideField>& outside) {
    std::vector<std::string> extras;
    extras.reserve(outside.size());
    for (const OutsideField& field : outside) {
        extras.push_back(journal_extra(binding, field));
    }
    for (const Field& column : journaled_mirror_columns(binding)) {
        extras.push_back(mirror_extra(binding, column));
    }
    return extras;
}

void Journal::copy_versions(Image image, const Sql& selection, const std::vector<OutsideField>& outside) const {
    const bool is_numbered = binding.identity.is_numbered;
    const bool may_move = image == Image::Before && !is_numbered;
    sql::Settings columns{
        {"scd_load", load_id},
        {"scd_image", image == Image::Inserted && is_numbered ? Image::After : image},
        {is_numbered ? "scd_key" : "scd_start", may_move ? "COALESCE(p.scd_start, p.scd_key)" : binding.id_of("t")}};
    for (const Field* field : binding.fields()) {
        columns.push_back({side_column(*field, binding.dialect).quoted(), field->in("t")});
    }
    for (const OutsideField& field : outside) {
        columns.push_back({side_column(field, binding.dialect).quoted(), field.exposed_in("t")});
    }
    session.execute(
        sql::insert_rows(journal_of(binding), columns, sql::lines({sql::as(binding.versions(), "t"), selection})));
}

void Journal::copy_closes(const std::function<Sql(const Field&)>& held, const Sql& from) const {
    sql::Settings columns{{"scd_load", load_id},
                          {"scd_image", Image::BeforeClosing},
                          {binding.identity.is_numbered ? "scd_key" : "scd_start", "p.scd_key"},
                          {"scd_end", "p.scd_end"}};
    for (const Input& key : binding.key) {
        columns.push_back({side_column(key, binding.dialect).quoted(), held(key)});
    }
    for (const Field* field : binding.closing_fields()) {
        columns.push_back({side_column(*field, binding.dialect).quoted(), held(*field)});
    }
    session.execute(sql::insert_rows(journal_of(binding), columns, from));
}

void Journal::copy_mirror_rows(Image image, const Sql& from) const {
    sql::Settings columns{{"scd_load", load_id}, {"scd_image", image}};
    for (const Field& column : journaled_mirror_columns(binding)) {
        columns.push_back({side_column(column, binding.dialect).quoted(), column.in("c")});
    }
    session.execute(sql::insert_rows(journal_of(binding), columns, from));
}

void Journal::trim(const Log& log, int64_t kept) const {
    if (const std::optional<int64_t> expired = log.expire_images(kept)) {
        session.execute(Sql("DELETE FROM {journal} WHERE scd_load <= {expired}",
                            {{"journal", journal_of(binding)}, {"expired", *expired}}));
    }
}

}  // namespace scd
