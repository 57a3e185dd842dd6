#include <algorithm>
#include <map>

#include "scd_core/base/text.hpp"
#include "scd_core/definition/resolve.hpp"
#include "scd_core/definition/syntax.hpp"
#include "scd_core/load/change.hpp"
#include "scd_core/load/facts.hpp"
#include "scd_core/load/preview.hpp"
#include "scd_core/load/statements.hpp"
#include "scd_core/procedures/procedures.hpp"
#include "scd_core/sql/quoting.hpp"

namespace scd {
namespace {

using ValuesByColumn = std::map<std::string, std::string>;  // by lower-case name; an empty value is NULL

ValuesByColumn fixed_values(const Dimension& dimension) {
    ValuesByColumn values{{to_lower(dimension.surrogate.name), std::to_string(dimension.special_keys[0])}};
    const std::pair<const std::optional<Field>&, std::string> bookkeeping[] = {
        {dimension.valid_from, sql::literal(Timestamp{sql_epoch})},
        {dimension.valid_to, dimension.open_end_sql()},
        {dimension.current_flag, dimension.flag_on},
        {dimension.deleted_flag, "0"},
        {dimension.inferred_flag, "0"},
        {dimension.version_number, "1"},
        {dimension.durable_key, "-1"}};
    for (const auto& [field, value] : bookkeeping) {
        if (field) {
            values[to_lower(field->name)] = value;
        }
    }
    for (const Input& key : dimension.keys) {
        values[to_lower(key.name)] = placeholder_for(key, true);
    }
    for (const Field* field : dimension.fields()) {
        const auto is_it = [&](const Field& other) { return &other == field; };
        if (field->nullable &&
            (std::ranges::any_of(dimension.computed, is_it) || std::ranges::any_of(dimension.previous, is_it))) {
            values[to_lower(field->name)] = "";
        }
    }
    return values;
}

// A query for the row as it would be inserted, and its columns.
std::string row_for(const Table& table, const ValuesByColumn& values, std::vector<std::string>& columns) {
    std::vector<std::string> items;
    for (const TableColumn& column : table.columns) {
        const auto given = values.find(to_lower(column.name));
        if (given == values.end() && (column.generated || column.identity || column.has_default)) {
            continue;
        }
        const std::string value = given == values.end() ? placeholder_for(column, false) : given->second;
        // Text and binary are not cast, which would cut them silently.
        const bool is_cast = value.empty() || !(column.type.is_text() || column.type.is_binary());
        columns.push_back(sql::quote_name(column.name));
        items.push_back(fmt::format(
            "{} AS {}",
            is_cast ? fmt::format("CAST({} AS {})", value.empty() ? "NULL" : value, type_name(column.type)) : value,
            columns.back()));
    }
    return "SELECT " + join(items, ", ");
}

std::string unknown_row_in(const Table& table, const Dimension& dimension) {
    // A * would leave out the hidden columns of a temporal table.
    return fmt::format("SELECT {} FROM {} WHERE {} = {}",
                       join(table.columns, ", ", [](const Column& column) { return sql::quote_name(column.name); }),
                       table.name.quoted(), dimension.surrogate.quoted(), dimension.special_keys[0]);
}

// The row, as a query: the stored one, or under @Execute = 'N' the one that would be stored.
std::string ensure_row(Session& session, const Dimension& dimension, const Table& table, const ValuesByColumn& values,
                       bool writes) {
    std::string stored = unknown_row_in(table, dimension);
    if (session.count(fmt::format("SELECT COUNT(*) FROM ({}) AS u", stored)) > 0) {
        return stored;
    }
    std::vector<std::string> columns;
    std::string row = row_for(table, values, columns);
    if (!writes) {
        for (const TableColumn& column : table.columns) {
            const std::string name = sql::quote_name(column.name);
            row += contains_name(columns, name) ? ""
                                                : fmt::format(", CAST(NULL AS {}) AS {}", type_name(column.type), name);
        }
        return row;
    }
    const std::string insert = fmt::format("INSERT INTO {} ({}) {}", table.name.quoted(), join(columns, ", "), row);
    const bool forces_key = table.find(dimension.surrogate.name)->identity;
    session.execute(forces_key ? sql::with_identity_insert(table.name.quoted(), insert) : insert);
    return stored;
}

std::vector<Column> shown_columns(const Table& target, const Arguments& call) {
    std::vector<Column> columns;
    for (const std::string& name : parse_names(call.text("Show"))) {
        columns.push_back({name, require_column(target, name).type});
    }
    if (columns.empty()) {
        columns.assign(target.columns.begin(), target.columns.end());
    }
    return columns;
}

std::vector<Column> as_readable(std::vector<Column> columns) {
    for (Column& column : columns) {
        column.type = readable("", column.type).empty() ? column.type : nvarchar_type();
    }
    return columns;
}

}  // namespace

std::vector<Column> unknown_member_columns(Session& session, const Arguments& call) {
    if (!call.has("Dimension")) {
        return {};
    }
    return as_readable(shown_columns(
        require_table(session, require_definition(session, call.text("Dimension")).arguments.text("Target")), call));
}

Report load_unknown_member(Session& session, const Arguments& call) {
    return session.transact(ending_of(call), [&]() -> Report {
        const Dimension dimension = resolve_without_source(session, lock_dimension(session, call));
        ValuesByColumn values = fixed_values(dimension);
        for (const Assignment& value : parse_assignments(call.text("Values"))) {
            const bool in_control = dimension.control && dimension.control->find(value.column) != nullptr;
            if (same_name(require_column(in_control ? *dimension.control : dimension.target, value.column).name,
                          dimension.surrogate.name)) {
                fail("@Values: the unknown member's surrogate key is {}. @UnknownKey in the definition changes it.",
                     dimension.special_keys[0]);
            }
            values[to_lower(value.column)] = value.expression;
        }
        const std::vector<Column> shown = shown_columns(dimension.target, call);
        const std::string row = ensure_row(session, dimension, dimension.target, values, call.yes("Execute"));
        if (dimension.control) {
            ensure_row(session, dimension, *dimension.control, values, call.yes("Execute"));
        }
        const std::string list = join(shown, ", ", [&](const Column& column) {
            const std::string value = sql::quote_name(dimension.target.find(column.name)->name);
            return readable(call.yes("Execute") ? value : fmt::format("CAST({} AS {})", value, type_name(column.type)),
                            column.type);
        });
        return {.results = {{as_readable(shown), session.rows(fmt::format("SELECT {} FROM ({}) AS u", list, row))}}};
    });
}

}  // namespace scd
