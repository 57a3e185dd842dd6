#include <algorithm>
#include <map>

#include "scd_core/definition/binder.hpp"
#include "scd_core/definition/placeholder.hpp"
#include "scd_core/procedures/procedures.hpp"
#include "scd_core/procedures/unknown_member.hpp"
#include "scd_core/store/locks.hpp"
#include "scd_core/values/text.hpp"

namespace scd {
namespace {

struct UnknownMemberCall : Call {
    Assignments values;
    Names shown;

    void declare(Parameters& parameters) {
        add_dimension(parameters);
        parameters.add("Values", values,
                       "column = expression, for columns that should not take the usual placeholder.");
        parameters.add("Show", shown, "The columns to return. By default, all.");
        add_execute(parameters);
        add_lock_timeout(parameters);
    }
};

using ValuesByColumn = std::map<std::string, Sql>;  // by lower-case name; an empty value is NULL

ValuesByColumn values_for(const Binding& binding, const std::vector<Assignment>& given) {
    const Identity& identity = binding.identity;
    ValuesByColumn values{{to_lower(identity.column.name), identity.unknown_key()}};
    for (const RoleField& each : binding.role_fields()) {
        values[to_lower(each.field.name)] = each.role == ValidTo       ? binding.stored_open_end()
                                            : each.role == CurrentFlag ? binding.flag_on
                                                                       : each.stored(each.spec.on_unknown_member);
    }
    for (const Input& key : binding.key) {
        values[to_lower(key.name)] = placeholder_for(key, true);
    }
    const auto leave_null = [&](const Field& field) {
        if (field.nullable) {
            values[to_lower(field.name)] = "";
        }
    };
    for (const Input& input : binding.attributes) {
        if (!input.follows.empty()) {
            leave_null(input);
        }
    }
    std::ranges::for_each(binding.computed, leave_null);
    std::ranges::for_each(binding.previous, leave_null);
    for (const Assignment& value : given) {
        const bool in_control = binding.control && binding.control->find(value.column) != nullptr;
        if (same_name(require_column(in_control ? *binding.control : binding.target, value.column).name,
                      identity.column.name)) {
            fail("@Values: the unknown member's surrogate key is {}. @UnknownKey in the definition changes it.",
                 identity.unknown_key().text());
        }
        values[to_lower(value.column)] = value.expression;
    }
    return values;
}

// Text and binary are not cast, which would cut them silently.
Sql typed(const Sql& value, const SqlType& type) {
    return value.empty()                        ? sql::cast("NULL", type)
           : type.is_text() || type.is_binary() ? value
                                                : sql::cast(value, type);
}

// The row, as a query: the stored one, or in a preview the one that would be stored.
Sql ensure_row(Session& session, const Identity& identity, const Table& table, const ValuesByColumn& values,
               bool writes) {
    const Sql stored("{table} WHERE {key} = {unknown}",
                     {{"table", table.name}, {"key", identity.column.quoted()}, {"unknown", identity.unknown_key()}});
    if (!session.exists(stored)) {
        SqlList columns;
        SqlList row;
        for (const TableColumn& column : table.columns) {
            const auto given = values.find(to_lower(column.name));
            const bool is_written = given != values.end() || (column.is_written() && !column.has_default);
            if (is_written || !writes) {
                const Sql value =
                    given != values.end() ? given->second : sql::only_if(is_written, placeholder_for(column, false));
                columns.push_back(sql::name(column.name));
                row.push_back(sql::as(typed(value, column.type), columns.back()));
            }
        }
        if (!writes) {
            return "SELECT " + sql::list(row);
        }
        const Sql insert(R"(
            INSERT INTO {table} ({columns})
            SELECT {row})",
                         {{"table", table.name}, {"columns", sql::list(columns)}, {"row", sql::list(row)}});
        session.execute(table.find(identity.column.name)->identity ? sql::with_identity_insert(table.name, insert)
                                                                   : insert);
    }
    // A * would leave out the hidden columns of a temporal table.
    return select(sql::list(table.columns, [](const Column& column) { return sql::name(column.name); }), stored);
}

std::vector<Column> shown_columns(const Table& target, const UnknownMemberCall& call) {
    std::vector<Column> columns;
    for (const std::string& name : *call.shown) {
        columns.push_back({name, require_column(target, name).type});
    }
    if (columns.empty()) {
        columns.assign(target.columns.begin(), target.columns.end());
    }
    return columns;
}

std::vector<Column> as_readable(std::vector<Column> columns) {
    for (Column& column : columns) {
        column.type = sql::readable({"", column.type}).type;
    }
    return columns;
}

std::vector<Column> unknown_member_columns(Session& session, const UnknownMemberCall& call) {
    if (call.dimension.empty()) {
        return {};
    }
    return as_readable(
        shown_columns(require_table(session, *require_registration(session, call.dimension).definition.target), call));
}

Report load_unknown_member(Session& session, const UnknownMemberCall& call) {
    return session.transact(call.executes(), [&]() -> Report {
        const Binding binding =
            bind_visible(session, lock_dimension(session, call.dimension, Intent::MayWrite).definition);
        if (!binding.identity.exists()) {
            fail("{} has no @SurrogateKey, so no fact could point at an unknown member.", binding.definition.name);
        }
        const ValuesByColumn values = values_for(binding, *call.values);
        const std::vector<Column> shown = shown_columns(binding.target, call);
        const Sql row = ensure_row(session, binding.identity, binding.target, values, call.executes());
        if (binding.control) {
            ensure_row(session, binding.identity, *binding.control, values, call.executes());
        }
        const Sql list = sql::list(shown, [&](const Column& column) {
            const Sql value = sql::name(binding.target.find(column.name)->name);
            return sql::readable({call.executes() ? value : sql::cast(value, column.type), column.type}).sql;
        });
        ResultSet result{as_readable(shown)};
        session.query(select(list, sql::as(sql::subquery(row), "u")),
                      [&](const Row& found) { result.rows.push_back(found); });
        return {.results = {result}};
    });
}

}  // namespace

void add_unknown_member(Session& session, const Binding& binding) {
    ensure_row(session, binding.identity, binding.target, values_for(binding, {}), /*writes=*/true);
}

CoreProcedure unknown_member_procedure() {
    return declare_procedure("LoadUnknownMember",
                             "Adds the unknown member, for facts without a version, if it is missing, and returns it.",
                             load_unknown_member, unknown_member_columns);
}

}  // namespace scd
