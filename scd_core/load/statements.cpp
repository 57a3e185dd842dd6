#include "scd_core/load/statements.hpp"

#include <algorithm>

#include "scd_core/base/text.hpp"
#include "scd_core/sql/quoting.hpp"

namespace scd {
namespace {

// Works the values out in a derived table, where expressions see the columns of one version and nothing else.
void update_from_versions(Session& session, const Dimension& dimension, std::vector<FieldValue> values,
                          const std::string& condition) {
    if (values.empty()) {
        return;
    }
    std::string columns;
    for (size_t i = 0; i < values.size(); ++i) {
        columns += fmt::format(", {} AS v{}", std::exchange(values[i].sql, fmt::format("fresh.v{}", i)), i);
    }
    update_fields(session, dimension, values,
                  fmt::format("(SELECT {} AS scd_key{} FROM {} AS t WHERE {}) AS fresh", dimension.surrogate.in("t"),
                              columns, dimension.versions(), condition),
                  "fresh.scd_key", "", 0);
}

}  // namespace

int64_t update_fields(Session& session, const Dimension& dimension, const std::vector<FieldValue>& values,
                      const std::string& source, const std::string& key, const std::string& more_joins,
                      int64_t expected) {
    std::optional<int64_t> touched;
    for (const bool in_control : {false, true}) {
        std::vector<std::string> assignments;
        for (const FieldValue& value : values) {
            if (value.field->in_control == in_control) {
                assignments.push_back(value.field->quoted() + " = " + value.sql);
            }
        }
        if (!assignments.empty()) {
            const int64_t rows = session.execute(
                fmt::format("UPDATE t SET {} FROM {} AS t JOIN {} ON {} = {}{}", join(assignments, ", "),
                            (in_control ? *dimension.control : dimension.target).name.quoted(), source, key,
                            dimension.surrogate.in("t"), more_joins));
            touched = touched.value_or(rows) == rows ? rows : -1;
        }
    }
    return touched.value_or(expected);
}

std::string computed_value(const ComputedField& field) {
    return field.type.is_text() || field.type.is_binary()
               ? field.expression
               : fmt::format("CAST({} AS {})", field.expression, type_name(field.type));
}

void refresh_computed(Session& session, const Dimension& dimension, const std::vector<const ComputedField*>& fields,
                      const std::string& condition) {
    std::vector<FieldValue> values;
    values.reserve(fields.size());
    for (const ComputedField* field : fields) {
        values.push_back({field, computed_value(*field)});
    }
    update_from_versions(session, dimension, values, condition);
}

void refresh_previous(Session& session, const Dimension& dimension, const std::string& condition) {
    std::vector<FieldValue> values;
    for (const PreviousField& field : dimension.previous) {
        if (!field.follows_versions) {
            continue;
        }
        const std::string member =
            fmt::format("FROM {} AS e WHERE {}", dimension.versions(), dimension.keys_match("e", "t"));
        const std::string start = dimension.valid_from->in("e");
        const std::string earlier =
            fmt::format("{0} AND ({1} < {2} OR ({1} IS NULL AND {2} IS NOT NULL)) AND {3}", member, start,
                        dimension.valid_from->in("t"), sql::differs(field.of.operand("e"), field.of.operand("t")));
        // With no such version, what the member's first version says still holds.
        values.push_back({&field, fmt::format("CASE WHEN EXISTS (SELECT 1 {0}) THEN (SELECT TOP (1) {1} {0} ORDER BY "
                                              "{2} DESC) ELSE (SELECT TOP (1) {3} {4} ORDER BY {2}) END",
                                              earlier, field.of.in("e"), start, field.in("e"), member)});
    }
    update_from_versions(session, dimension, values, condition);
}

std::vector<Field> mirrored_columns(const Dimension& dimension) {
    const std::vector<const Field*> fields = dimension.fields();
    std::vector<Field> columns;
    for (const TableColumn& column : dimension.current_table->columns) {
        const bool is_field = std::any_of(fields.begin(), fields.end(),
                                          [&](const Field* field) { return same_name(field->name, column.name); });
        if (!column.generated && !column.identity && (is_field || dimension.target.find(column.name) != nullptr)) {
            columns.push_back({column});
        }
    }
    return columns;
}

void refresh_current_table(Session& session, const Dimension& dimension, const std::string& members) {
    if (!dimension.current_table) {
        return;
    }
    const std::vector<Field> columns = mirrored_columns(dimension);
    const std::string table = dimension.current_table->name.quoted();
    const auto is_concerned = [&](std::string_view alias) {
        return members.empty() ? "1 = 1"
                               : fmt::format("EXISTS (SELECT 1 FROM {} AS m WHERE {})", members,
                                             dimension.key_matches_slots(alias, "m"));
    };
    const std::string current = fmt::format("{} AND CASE WHEN {} THEN 0 ELSE 1 END = 1", dimension.is_current("t"),
                                            is_set(dimension.deleted_flag, "t"));
    const std::string matches = dimension.keys_match("c", "t");
    // The mirror may have an unknown member of its own.
    const std::string is_member =
        dimension.current_table->find(dimension.surrogate.name) == nullptr
            ? ""
            : fmt::format(" AND COALESCE({}, 0) <> {}", dimension.surrogate.in("c"), unknown_member_key);
    session.execute(
        fmt::format("DELETE c FROM {} AS c WHERE {}{} AND NOT EXISTS (SELECT 1 FROM {} AS t WHERE {} AND {})", table,
                    is_concerned("c"), is_member, dimension.versions(), matches, current));
    const std::string is_mirrored = join(columns, " AND ", [&](const Field& column) {
        const TableColumn* original = dimension.control ? dimension.control->find(column.name) : nullptr;
        original = original != nullptr ? original : dimension.target.find(column.name);
        return sql::same(column.operand("c"),
                         sql::convert(sql::operand(column.in("t"), *original), column, dimension.engine).comparable);
    });
    session.execute(fmt::format(
        "UPDATE c SET {} FROM {} AS c JOIN {} AS t ON {} WHERE {} AND {}{} AND {}",
        join(columns, ", ", [](const Field& column) { return column.quoted() + " = " + column.in("t"); }), table,
        dimension.versions(), matches, current, is_concerned("t"), is_member, sql::is_not(is_mirrored)));
    session.execute(
        fmt::format("INSERT INTO {0} ({1}) SELECT {2} FROM {3} AS t WHERE {4} AND {5} AND NOT EXISTS (SELECT 1 FROM "
                    "{0} AS c WHERE {6}{7})",
                    table, join(columns, ", ", &Field::quoted),
                    join(columns, ", ", [](const Field& column) { return column.in("t"); }), dimension.versions(),
                    current, is_concerned("t"), matches, is_member));
}

}  // namespace scd
