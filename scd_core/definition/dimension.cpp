#include "scd_core/definition/dimension.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <numeric>

#include "scd_core/base/text.hpp"
#include "scd_core/definition/syntax.hpp"
#include "scd_core/sql/quoting.hpp"

namespace scd {
namespace {

Instant latest_time_of(const SqlType& type) {
    return type.kind == TypeKind::SmallDateTime ? midnight(2079, 6, 7) - Ticks(1) : last_instant;
}

}  // namespace

std::string Field::quoted() const { return sql::quote_name(name); }

std::string Field::in(std::string_view alias) const { return fmt::format("{}.{}", alias, quoted()); }

sql::Operand Input::captured(std::string_view alias) const {
    return {fmt::format("{}.{}", alias, slot), type, collation};
}

std::optional<int64_t> Dimension::number_setting(const std::string& name) const {
    return stored.arguments.has(name) ? std::optional<int64_t>(std::stoll(setting(name))) : std::nullopt;
}

const Input& Dimension::input_for(const Field& field) const {
    return *std::ranges::find(attributes, field.name, &Input::name);
}

Dimension Dimension::with_key_source(const std::string& query) const {
    Dimension copy = *this;
    copy.source = fmt::format("({}) AS members", query);
    copy.change_time.reset();
    copy.watermark.reset();
    copy.delete_when.clear();
    for (Input& key : copy.keys) {
        key.source = sql::operand(key.slot, key);
    }
    for (Input& attribute : copy.attributes) {
        attribute.source = {};
    }
    return copy;
}

std::string Dimension::plain_time(const std::optional<Field>& field, std::string_view alias) const {
    return sql::as_plain_time(field ? field->in(alias) : "NULL", field ? field->type : SqlType(), engine);
}

std::vector<const Input*> Dimension::inputs() const {
    std::vector<const Input*> all;
    for (const auto* list : {&keys, &attributes}) {
        for (const Input& input : *list) {
            all.push_back(&input);
        }
    }
    return all;
}

std::vector<const Input*> Dimension::inputs_of(Group group) const {
    std::vector<const Input*> all;
    for (const Input& attribute : attributes) {
        if (attribute.group == group) {
            all.push_back(&attribute);
        }
    }
    return all;
}

std::vector<const Field*> Dimension::bookkeeping() const {
    std::vector<const Field*> all;
    for (const auto* field :
         {&valid_from, &valid_to, &current_flag, &deleted_flag, &inferred_flag, &version_number, &durable_key}) {
        if (*field) {
            all.push_back(&**field);
        }
    }
    return all;
}

std::vector<const Field*> Dimension::fields() const {
    const std::vector<const Input*> sourced = inputs();
    std::vector<const Field*> all = bookkeeping();
    all.insert(all.begin(), sourced.begin(), sourced.end());
    for (const Field& field : previous) {
        all.push_back(&field);
    }
    for (const Field& field : computed) {
        all.push_back(&field);
    }
    return all;
}

std::vector<OutsideField> Dimension::outside_fields() const {
    std::vector<const Field*> defined = fields();
    defined.push_back(&surrogate);
    std::vector<OutsideField> outside;
    for (const TableColumn& column : target.columns) {
        if (std::ranges::none_of(defined, [&](const Field* field) { return same_name(field->name, column.name); })) {
            outside.push_back({{column, false, column.name}, column.name});
        }
    }
    for (const TableColumn& column : control ? control->columns : std::vector<TableColumn>()) {
        const auto is_it = [&](const Field& field) { return same_name(field.name, column.name); };
        const auto is_defined_there = [&](const Field* field) { return field->in_control && is_it(*field); };
        if (!is_it(surrogate) && std::ranges::none_of(keys, is_it) && std::ranges::none_of(defined, is_defined_there)) {
            outside.push_back({{column, true, column.name}, "scd_control_" + fingerprint(to_lower(column.name))});
        }
    }
    return outside;
}

bool Dimension::follows_from_inputs(const ComputedField& field) const {
    const auto is_read = [&](const Field* other) { return mentions(field.expression, other->name); };
    return std::ranges::any_of(inputs(), is_read) && std::ranges::none_of(bookkeeping(), is_read);
}

bool Dimension::can_index_key() const {
    constexpr int widest_index_key = 890;  // SQL Server's 900 bytes, less a time

    const int width = std::accumulate(keys.begin(), keys.end(), 0, [](int sum, const Input& key) {
        const bool is_unbounded = key.type.length == max_length || key.type.kind == TypeKind::Variant;
        return sum + (is_unbounded            ? widest_index_key + 1
                      : key.type.has_length() ? key.type.length * (key.type.is_unicode() ? 2 : 1)
                                              : 17);
    });
    return engine != Engine::Fabric && width <= widest_index_key && keys.size() < 16;
}

Policy Dimension::policy() const {
    const Instant latest = open_end   ? grain.previous(*open_end)
                           : valid_to ? latest_time_of(valid_to->type)
                                      : last_instant;
    return {.grain = grain,
            .inclusive_ends = inclusive_ends,
            .dated_by_source = change_time.has_value() && valid_from.has_value(),
            .tombstones = deletes == Deletes::Tombstone,
            .refuses_type0_changes = setting("Type0Changes") == "REFUSE",
            .numbers_versions = version_number.has_value(),
            .has_durable_key = durable_key.has_value(),
            .has_untracked = !inputs_of(Untracked).empty(),
            .withdraws_rows = is_feed,
            .first_valid_from = valid_from ? first_valid_from : first_instant,
            .latest_tick = latest};
}

std::string Dimension::versions() const {
    const std::string is_member = fmt::format("({}{})", is_ordinary(surrogate.in("d")),
                                              surrogate.nullable ? " OR " + surrogate.in("d") + " IS NULL" : "");
    if (!control) {
        return fmt::format("(SELECT * FROM {} AS d WHERE {})", target.name.quoted(), is_member);
    }
    std::vector<std::string> columns{surrogate.in("d"), surrogate.in("c") + " AS scd_control_key"};
    if (const TableColumn* rowversion = control->rowversion_column()) {
        columns.push_back(Field{*rowversion}.in("c") + " AS scd_control_rowversion");
    }
    for (const Field* field : fields()) {
        columns.push_back(field->in(field->in_control ? "c" : "d"));
    }
    for (const OutsideField& field : outside_fields()) {
        columns.push_back(field.in_control ? field.in("c") + " AS " + field.exposed : field.in("d"));
    }
    return fmt::format("(SELECT {} FROM {} AS d LEFT JOIN {} AS c ON {} = {} WHERE {})", join(columns, ", "),
                       target.name.quoted(), control->name.quoted(), surrogate.in("c"), surrogate.in("d"), is_member);
}

std::string Dimension::is_special(const std::string& key_sql) const {
    return fmt::format("{} IN ({})", key_sql, fmt::join(special_keys, ", "));
}

std::string Dimension::is_ordinary(const std::string& key_sql) const {
    return join(special_keys, " AND ", [&](int64_t special) { return fmt::format("{} <> {}", key_sql, special); });
}

std::string Dimension::is_live(std::string_view alias) const {
    return is_current(alias) + (deleted_flag ? " AND " + sql::is_not(is_set(deleted_flag, alias)) : "");
}

std::string Dimension::open_end_sql() const {
    return open_end ? fmt::format("CAST({} AS {})", sql::literal(Timestamp{*open_end}), type_name(valid_to->type))
                    : "NULL";
}

std::string Dimension::is_open(std::string_view alias) const {
    if (!valid_to) {
        return "1 = 1";
    }
    const std::string end = valid_to->in(alias);
    return open_end ? fmt::format("({0} IS NULL OR {0} >= {1})", end, open_end_sql()) : end + " IS NULL";
}

std::string Dimension::is_flagged(std::string_view alias) const {
    if (!current_flag) {
        return is_open(alias);
    }
    return current_flag->in(alias) + (flag_on == "NULL" ? " IS NULL" : " = " + flag_on);
}

std::string Dimension::is_current(std::string_view alias) const {
    std::vector<std::string> conditions{is_open(alias)};
    if (current_flag) {
        conditions.push_back(is_flagged(alias));
    }
    if (control) {
        conditions.push_back(fmt::format("{}.scd_control_key IS NOT NULL", alias));
    }
    return sql::all_of(conditions);
}

std::string Dimension::key_list(std::string_view alias) const {
    return join(keys, ", ", [&](const Input& key) { return key.in(alias); });
}

std::string Dimension::keys_as_slots(std::string_view alias) const {
    return join(keys, ", ", [&](const Input& key) { return key.in(alias) + " AS " + key.slot; });
}

std::string Dimension::along_member(const std::string& function) const {
    const std::string by_time = !valid_from ? ""
                                            : fmt::format("{}, CASE WHEN {} THEN 1 ELSE 0 END, {}, ",
                                                          valid_from->in("t"), is_open("t"), valid_to->in("t"));
    return fmt::format("{} OVER (PARTITION BY {} ORDER BY {}{})", function, key_list("t"), by_time, surrogate.in("t"));
}

std::string Dimension::slot_list(std::string_view alias) const {
    return join(keys, ", ", [&](const Input& key) { return alias.empty() ? key.slot : key.captured(alias).sql; });
}

std::string Dimension::key_matches_slots(std::string_view version, std::string_view slots) const {
    return join(keys, " AND ", [&](const Input& key) { return key.in(version) + " = " + key.captured(slots).sql; });
}

std::string Dimension::slots_match(std::string_view left, std::string_view right) const {
    return join(keys, " AND ",
                [&](const Input& key) { return key.captured(left).sql + " = " + key.captured(right).sql; });
}

std::string Dimension::slot_declarations() const {
    return join(keys, ", ",
                [](const Input& key) { return fmt::format("{} {} NULL", key.slot, sql::declaration(key)); });
}

std::string Dimension::keys_match(std::string_view left, std::string_view right) const {
    return join(keys, " AND ", [&](const Input& key) { return key.in(left) + " = " + key.in(right); });
}

std::string Dimension::show_key(const Row& row) const {
    size_t next = 0;
    return join(keys, ", ", [&](const Input& key) {
        const Value& value = row.at(next++);
        const std::string_view quote = std::holds_alternative<std::string>(value) ? "'" : "";
        return fmt::format("{0} = {1}{2}{1}", key.shown, quote, shortened(to_text(value)));
    });
}

std::string Dimension::show_keys(const std::vector<Row>& rows) const {
    const std::span shown(rows.data(), std::min(rows.size(), keys_shown));
    return join(shown, "; ", [&](const Row& row) { return show_key(row); }) +
           (rows.size() > keys_shown ? "; and more" : "");
}

std::string is_set(const std::optional<Field>& flag, std::string_view alias) {
    return flag ? flag->in(alias) + " = 1" : "1 = 0";
}

}  // namespace scd
