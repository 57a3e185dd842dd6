#include "scd_core/definition/binding.hpp"

#include <algorithm>

#include "scd_core/values/text.hpp"

namespace scd {
namespace {

Instant latest_time_of(const SqlType& type) {
    return type.kind == TypeKind::SmallDateTime ? midnight(2079, 6, 7) - Ticks(1) : last_instant;
}

}  // namespace

Sql RoleField::stored(const Sql& value) const {
    if (spec.is_flag() && field.type.is_text()) {
        return sql::choose(value + " = 1", "'True'", "'False'");
    }
    const bool is_yyyymmdd = (role == ValidFrom || role == ValidTo) && !field.type.has_date();
    return sql::cast(is_yyyymmdd ? sql::call("CONVERT", {"char(8)", sql::cast(value, date_type), 112}) : value,
                     field.type);
}

std::vector<const Input*> Binding::inputs() const {
    std::vector<const Input*> all;
    for (const auto* list : {&key.columns, &attributes}) {
        for (const Input& input : *list) {
            all.push_back(&input);
        }
    }
    return all;
}

std::vector<const Input*> Binding::captured() const {
    std::vector<const Input*> all = inputs();
    for (const Input& extra : extras) {
        all.push_back(&extra);
    }
    return all;
}

std::vector<const Input*> Binding::inputs_of(Group group) const {
    std::vector<const Input*> all = inputs();
    std::erase_if(all, [&](const Input* input) { return input->is_key || input->group != group; });
    return all;
}

std::vector<RoleField> Binding::role_fields() const {
    std::vector<RoleField> all;
    for (const Role role : all_roles) {
        if (roles[role]) {
            all.push_back({role, spec_of(role), *roles[role]});
        }
    }
    return all;
}

std::vector<RoleField> Binding::numbers() const {
    std::vector<RoleField> all;
    std::ranges::copy_if(role_fields(), std::back_inserter(all), is_number, &RoleField::role);
    return all;
}

std::vector<const Field*> Binding::fields() const {
    const std::vector<const Input*> sourced = inputs();
    std::vector<const Field*> all(sourced.begin(), sourced.end());
    for (const RoleField& each : role_fields()) {
        all.push_back(&each.field);
    }
    for (const Field& field : previous) {
        all.push_back(&field);
    }
    for (const Field& field : computed) {
        all.push_back(&field);
    }
    return all;
}

std::vector<const Field*> Binding::closing_fields() const {
    std::vector<const Field*> all;
    for (const Role role : {ValidTo, CurrentFlag}) {
        if (roles[role]) {
            all.push_back(&*roles[role]);
        }
    }
    return all;
}

std::vector<OutsideField> Binding::outside_fields() const {
    std::vector<const Field*> defined = fields();
    defined.push_back(&identity.column);
    std::vector<OutsideField> outside;
    for (const TableColumn& column : target.columns) {
        if (std::ranges::none_of(defined, [&](const Field* field) { return same_name(field->name, column.name); })) {
            outside.push_back({{column, false, column.name}, column.name});
        }
    }
    for (const TableColumn& column : control ? control->columns : std::vector<TableColumn>()) {
        const auto is_it = [&](const Field& field) { return same_name(field.name, column.name); };
        const auto is_defined_there = [&](const Field* field) { return field->in_control && is_it(*field); };
        if (!is_it(identity.column) && std::ranges::none_of(key, is_it) &&
            std::ranges::none_of(defined, is_defined_there)) {
            outside.push_back({{column, true, column.name}, "scd_control_" + fingerprint(to_lower(column.name))});
        }
    }
    return outside;
}

bool Binding::is_computed_from(const TableColumn& column) const {
    return std::ranges::any_of(computed, [&](const auto& field) { return mentions(field.expression, column.name); });
}

bool Binding::follows_from_inputs(const ComputedField& field) const {
    const auto is_read = [&](const Field& other) { return mentions(field.expression, other.name); };
    return std::ranges::any_of(inputs(), [&](const Input* input) { return is_read(*input); }) &&
           std::ranges::none_of(role_fields(), [&](const RoleField& each) { return is_read(each.field); });
}

bool Binding::outlasts_close(const ComputedField& field) const {
    return follows_from_inputs(field) ||
           (roles[ValidFrom] && same_name(bare_name(field.expression).value_or(""), roles[ValidFrom]->name));
}

bool Binding::remembers_starts() const {
    return roles[ValidFrom] && definition.source_kind != SourceKind::History &&
           (first_valid_from || roles[InferredFlag] || (definition.change_time && grain.is_coarse()));
}

Policy Binding::policy() const {
    Policy policy{.grain = grain,
                  .inclusive_ends = definition.has_inclusive_ends(),
                  .tombstones = definition.deletes == Deletes::Tombstone,
                  .ignores_deletes = definition.deletes == Deletes::Ignore,
                  .refuses_type0_changes = definition.type0_changes == Type0Changes::Refuse,
                  .has_untracked = !inputs_of(Untracked).empty(),
                  .withdraws_rows = definition.withdraws_rows(),
                  .first_valid_from = roles[ValidFrom] ? first_valid_from : first_instant};
    policy.latest_tick = open_end         ? grain.previous(*open_end)
                         : roles[ValidTo] ? latest_time_of(roles[ValidTo]->type)
                                          : last_instant;
    for (const RoleField& number : numbers()) {
        policy.numbers.push_back(number.role);
    }
    return policy;
}

Sql Binding::versions(const Sql& hint) const {
    const Sql all = target.has_column_set()
                        ? sql::list(target.columns, [](const Column& each) { return sql::name(each.name); })
                        : "*";
    if (!identity.exists()) {
        return target.has_column_set() || !hint.empty() ? sql::subquery("SELECT " + all + " FROM " + target.name + hint)
                                                        : target.name;
    }
    const Sql id = identity.in("d");
    const Sql is_member =
        identity.column.nullable ? sql::any_of({identity.is_ordinary(id), id + " IS NULL"}) : identity.is_ordinary(id);
    if (!control) {
        return Sql("(SELECT {all} FROM {target} AS d{hint} WHERE {is_member})",
                   {{"all", all}, {"hint", hint}, {"target", target.name}, {"is_member", is_member}});
    }
    SqlList columns{id, sql::as(identity.in("c"), "scd_control_key")};
    if (const TableColumn* rowversion = control->rowversion_column()) {
        columns.push_back(sql::as(Field{*rowversion}.in("c"), "scd_control_rowversion"));
    }
    for (const Field* field : fields()) {
        columns.push_back(field->in(field->in_control ? "c" : "d"));
    }
    for (const OutsideField& field : outside_fields()) {
        columns.push_back(field.in_control ? sql::as(field.in("c"), sql::name(field.exposed)) : field.in("d"));
    }
    return Sql(R"(
        (SELECT {columns}
            FROM {target} AS d{hint}
            LEFT JOIN {control} AS c{hint} ON {control_id} = {id}
            WHERE {is_member}))",
               {{"columns", sql::list(columns)},
                {"target", target.name},
                {"hint", hint},
                {"control", control->name},
                {"control_id", identity.in("c")},
                {"id", id},
                {"is_member", is_member}});
}

Sql Binding::stored_open_end() const {
    return open_end ? RoleField{ValidTo, spec_of(ValidTo), roles[ValidTo].value()}.stored(*open_end) : "NULL";
}

Sql Binding::id_of(const Sql& alias) const {
    return identity.is_numbered
               ? identity.in(alias)
               : sql::call("COALESCE", {plain_time(ValidFrom, alias), sql::cast("'00010101'", dialect.finest_time())});
}

Sql Binding::address_of(const Sql& alias) const {
    return sql::list(
        {sql::as(id_of(alias), "scd_key"), sql::only_if(!identity.is_numbered, key.as_slots(key.in(alias)))});
}

Sql Binding::points_at(const Sql& pointer, const Sql& alias) const {
    return sql::all_of({sql::only_if(!identity.is_numbered, are_equal(key.slots_in(pointer), key.in(alias))),
                        pointer + ".scd_key = " + id_of(alias)});
}

Sql Binding::is_open(const Sql& alias) const {
    if (!roles[ValidTo]) {
        return roles[CurrentFlag] ? is_flagged(alias) : "1 = 1";
    }
    const Sql end = roles[ValidTo]->in(alias);
    return open_end ? sql::any_of({end + " IS NULL", end + " >= " + stored_open_end()}) : end + " IS NULL";
}

Sql Binding::is_flagged(const Sql& alias) const {
    return roles[CurrentFlag] ? has_value(roles[CurrentFlag]->in(alias), flag_on) : is_open(alias);
}

Sql Binding::is_current(const Sql& alias) const {
    return sql::all_of({is_open(alias), sql::only_if(roles[CurrentFlag] && roles[ValidTo], is_flagged(alias)),
                        sql::only_if(control.has_value(), alias + ".scd_control_key IS NOT NULL")});
}

Sql Binding::holds_at(Instant time, const Sql& alias) const {
    const Instant last_end = definition.has_inclusive_ends() ? grain.floor(time) : grain.next(time);
    return sql::all_of({sql::is_not(plain_time(ValidFrom, alias) + " >= " + grain.next(time)),
                        sql::any_of({is_open(alias), plain_time(ValidTo, alias) + " >= " + last_end})});
}

Sql Binding::is_set(Role flag, const Sql& alias) const {
    return roles[flag] ? roles[flag]->in(alias) + (roles[flag]->type.is_text() ? " = 'True'" : " = 1") : "1 = 0";
}

Sql Binding::is_real(const Sql& alias) const {
    SqlList unset;
    for (const RoleField& each : role_fields()) {
        if (each.spec.is_flag()) {
            unset.push_back(sql::is_not(is_set(each.role, alias)));
        }
    }
    return sql::only_if(!unset.empty(), sql::all_of(unset));
}

Sql Binding::plain_time(Role date, const Sql& alias) const {
    const std::optional<Field>& field = roles[date];
    if (field && !field->type.has_date()) {
        const Sql day("CASE WHEN {day} BETWEEN 10000101 AND 99991231 THEN TRY_CAST(CAST({day} AS char(8)) AS date) END",
                      {{"day", field->in(alias)}});
        return sql::as_plain_time(day, date_type, dialect);
    }
    return sql::as_plain_time(field ? field->in(alias) : "NULL", field ? field->type : SqlType(), dialect);
}

Sql Binding::has_bad_day(Role date, const Sql& alias) const {
    if (!roles[date] || roles[date]->type.has_date()) {
        return {};
    }
    return sql::all_of({roles[date]->in(alias) + (date == ValidFrom ? " > 10101" : " IS NOT NULL"),
                        plain_time(date, alias) + " IS NULL"});
}

Sql Binding::has_bad_day(const Sql& alias) const {
    return Sql::join({has_bad_day(ValidFrom, alias), has_bad_day(ValidTo, alias)}, "", "OR ");
}

Sql Binding::along_member(const Sql& function) const {
    const Sql by_time =
        !roles[ValidFrom]
            ? sql::only_if(is_flag_only(), sql::choose(is_open("t"), 1, 0))
            : sql::list({roles[ValidFrom]->in("t"), sql::choose(is_open("t"), 1, 0), roles[ValidTo].value().in("t")});
    return Sql(R"(
        {function} OVER (PARTITION BY {member}
            ORDER BY {order}))",
               {{"function", function},
                {"member", sql::list(key.in("t"))},
                {"order", sql::list({by_time, identity.exists() ? identity.in("t") : key.in("t")[0]})}});
}

Sql has_value(const Sql& flag, const Sql& constant) {
    return constant == "NULL" ? flag + " IS NULL" : flag + " = " + constant;
}

}  // namespace scd
