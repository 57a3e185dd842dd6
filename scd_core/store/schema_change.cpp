#include "scd_core/store/schema_change.hpp"

#include <algorithm>

#include "scd_core/sql/comparison.hpp"
#include "scd_core/sql/conversion.hpp"
#include "scd_core/values/text.hpp"

namespace scd {
namespace {

// The narrowest type of the column's own sort that also holds the other's values, or else the column's.
SqlType wide_enough(const SqlType& own, const SqlType& other) {
    if (sql::holds_all(own, other)) {
        return own;
    }
    const auto longest = [&](int limit) {
        const bool is_unbounded = own.length == max_length || other.length == max_length || !other.has_length();
        return is_unbounded || std::max(own.length, other.length) > limit ? max_length
                                                                          : std::max(own.length, other.length);
    };
    if (own.is_text() && own.has_length() && other.is_text()) {
        const bool is_unicode = own.is_unicode() || other.is_unicode();
        return is_unicode ? nvarchar_type(longest(4000)) : SqlType{TypeKind::VarChar, longest(8000)};
    }
    if (own.kind == TypeKind::VarBinary && other.is_binary() && other.has_length()) {
        return {own.kind, longest(8000)};
    }
    if (own.kind == TypeKind::Decimal && other.kind == own.kind && other.precision > 0) {
        constexpr int most_digits = 38;
        const int scale = std::max(own.scale, other.scale);
        const int precision = std::max(own.precision - own.scale, other.precision - other.scale) + scale;
        return precision > most_digits ? own : SqlType{.kind = own.kind, .precision = precision, .scale = scale};
    }
    const bool is_same_sort = (own.is_integer() && other.is_integer()) ||
                              (own.kind == other.kind && own.has_time_scale()) || other.kind == TypeKind::Float ||
                              other.kind == TypeKind::Money;
    return is_same_sort && sql::holds_all(other, own) ? other : own;
}

Sql as_declared(const TableColumn& column, const Dialect& dialect) {
    // The first member gets key 1, even where the unknown member before it uses up a value.
    const Sql identity = dialect.babelfish.identity_insert_draws_a_value ? " IDENTITY(0,1)" : " IDENTITY(1,1)";
    return sql::name(column.name) + " " + column.type + sql::collate(column.collation) +
           sql::only_if(column.identity, identity) + (column.nullable ? " NULL" : " NOT NULL");
}

// Babelfish refuses a COLLATE here. For any but its default that is better than losing the collation.
Sql type_alone(const TableColumn& column) {
    const bool is_default = column.collation == "bbf_unicode_cp1_ci_as";
    return sql::name(column.name) + " " + column.type + sql::only_if(!is_default, sql::collate(column.collation));
}

}  // namespace

void SchemaChange::need(const TableColumn& column) {
    if (table_.find(column.name) == nullptr) {
        table_.columns.push_back(added_.emplace_back(column));
    }
}

void SchemaChange::widen(const std::string& name, const SqlType& type) {
    const auto column =
        std::ranges::find_if(table_.columns, [&](const TableColumn& each) { return same_name(each.name, name); });
    if (column != table_.columns.end() && column->is_written() && wide_enough(column->type, type) != column->type) {
        column->type = wide_enough(column->type, type);
        widened_.push_back(*column);
        widened_.back().name = name;
    }
}

bool SchemaChange::widens_any_of(const std::vector<std::string>& names) const {
    return std::ranges::any_of(widened_, [&](const TableColumn& column) { return contains_name(names, column.name); });
}

SqlList SchemaChange::statements(const Dialect& dialect) const {
    const SqlList columns = sql::each(added_, [&](const TableColumn& column) { return as_declared(column, dialect); });
    if (is_new_) {
        return sql::create_table(table_.name, sql::list(columns), index_, dialect);
    }
    const Sql alter = "ALTER TABLE " + Sql(table_.name);
    const bool one_by_one = dialect.babelfish.adds_one_column_at_a_time || columns.empty();
    SqlList statements = sql::each(one_by_one ? columns : SqlList{sql::list(columns)},
                                   [&](const Sql& some) { return alter + " ADD " + some; });
    for (const TableColumn& column : widened_) {
        const Sql declared =
            dialect.babelfish.alters_only_a_columns_type ? type_alone(column) : as_declared(column, dialect);
        statements.push_back(alter + " ALTER COLUMN " + declared);
    }
    return statements;
}

std::string SchemaChange::in_words() const {
    std::vector<std::string> steps;
    steps.reserve(added_.size());
    for (const TableColumn& column : added_) {
        steps.push_back(fmt::format("added {} {}", column.name, type_name(column.type)));
    }
    for (const TableColumn& column : widened_) {
        steps.push_back(fmt::format("widened {} to {}", column.name, type_name(column.type)));
    }
    return join(steps, ", ");
}

void SchemaChange::apply(Session& session) const {
    for (const Sql& statement : statements(session.dialect())) {
        session.execute(statement);
    }
}

}  // namespace scd
