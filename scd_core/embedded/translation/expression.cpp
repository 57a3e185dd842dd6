#include "scd_core/embedded/translation/expression.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "scd_core/embedded/value_rules.hpp"
#include "scd_core/values/text.hpp"

namespace scd::embedded {
namespace {

std::string sql_of(const Value& value) {
    if (is_null(value)) {
        return "NULL";
    }
    if (const auto* whole = std::get_if<int64_t>(&value)) {
        return *whole < 0 ? fmt::format("({})", *whole) : std::to_string(*whole);
    }
    const std::string text = to_text(value);
    if (std::holds_alternative<double>(value)) {
        // SQLite's own reading of digits can miss by a bit.
        return fmt::format("cast_value('{}', 'varchar(max)', 'float', 0)", text);
    }
    if (std::holds_alternative<Bytes>(value)) {
        return "x'" + text.substr(2) + "'";
    }
    if (text.contains('\0')) {
        return "(" + sql_of(Bytes(text.begin(), text.end())) + " || '')";
    }
    return "'" + replace_all(text, "'", "''") + "'";
}

// A constant is converted now. If that fails the error waits, since a CASE may never reach it.
std::optional<Expression> folded(const Expression& value, const SqlType& to, Purpose purpose, int style) {
    try {
        return value.constant ? std::optional(constant(convert(*value.constant, value.type, to, purpose, style), to))
                              : std::nullopt;
    } catch (const WarehouseError&) {
        return std::nullopt;
    }
}

SqlType common_type_of(const Expressions& values) {
    SqlType common;
    for (const Expression& value : values) {
        common = common_type(common, value.type);
    }
    return common;
}

// Beside a decimal, an integer constant has only as many digits as it shows.
SqlType operand_type(const Expression& operand, const Expression& other) {
    if (operand.constant && operand.type.is_integer() && other.type.kind == TypeKind::Decimal) {
        return {.kind = TypeKind::Decimal, .precision = static_cast<int>(to_text(*operand.constant).size())};
    }
    return operand.type;
}

Expression add_days(char operation, const Expression& time, const Expression& days) {
    return {fmt::format("date_add('day', {}{}, {}, {})", operation, days.sql, time.sql, type_argument(time.type)),
            time.type};
}

}  // namespace

std::string type_argument(const SqlType& type) { return "'" + type_name(type) + "'"; }

Expression constant(Value value, const SqlType& type) {
    std::string sql = sql_of(value);
    return {.sql = std::move(sql), .type = type, .constant = std::move(value)};
}

Expression text_constant(const std::string& text) {
    return constant(text, nvarchar_type(text.size() > 128 ? max_length : 128));
}

Expression condition_from(std::string sql) { return {.sql = std::move(sql), .is_condition = true}; }

void require_bounded(const std::string& sql) {
    constexpr size_t longest = size_t{64} << 20;
    if (sql.size() > longest) {
        unsupported("a statement whose translation passes {} bytes", longest);
    }
}

Expression derived(std::string sql, const SqlType& type, const Expressions& operands) {
    Expression result{std::move(sql), type};
    for (const Expression& operand : operands) {
        if (!result.collation_is_explicit && (operand.collation_is_explicit || result.collation.empty())) {
            result.collation = operand.collation;
            result.collation_is_explicit = operand.collation_is_explicit;
        }
    }
    return result;
}

Expression converted(const Expression& value, const SqlType& to, Purpose purpose, int style) {
    require_convertible(value.type, to);
    Expression result = derived(value.sql, to, {value});
    if (widens(value.type, to)) {
        result.constant = value.constant;
    } else if (const auto known = folded(value, to, purpose, style)) {
        result.sql = known->sql;
        result.constant = known->constant;
    } else {
        result.sql = fmt::format("{}cast_value({}, {}, {}, {})", purpose == Purpose::TryCast ? "try_" : "", value.sql,
                                 type_argument(value.type), type_argument(to), style);
    }
    return result;
}

Expression converted_to_text(const Expression& value) { return converted(value, as_text(value.type)); }

std::string written(const Expression& value, const TableName& table, const TableColumn& column) {
    require_convertible(value.type, column.type);
    if (widens(value.type, column.type)) {
        return value.sql;
    }
    const auto known = folded(value, column.type, Purpose::Write, 0);
    return known ? known->sql
                 : fmt::format("write_value({}, {}, {}, {})", value.sql, type_argument(value.type),
                               type_argument(column.type), sql_of(table.shown() + "." + column.name));
}

std::string sqlite_collation(const SqlType& type, const std::string& collation) {
    switch (family_of(type)) {
        case Family::Exact:
            return "decimal";
        case Family::Guid:
            return "guid";
        case Family::Temporal:
            return type.kind == TypeKind::DateTimeOffset ? "instant" : "BINARY";
        case Family::Text:
            break;
        default:
            return "";
    }
    const std::string name = to_upper(collation);
    const auto has = [&](const char* part) { return name.contains(part); };
    if (name.empty() || name == "DATABASE_DEFAULT" || (has("LATIN1_GENERAL") && has("_CI_AS") && !has("_UTF8"))) {
        return "any_case";
    }
    if (!has("LATIN1_GENERAL") || has("_UTF8") || !(has("_CS_AS") || has("_BIN"))) {
        unsupported("the collation {}", collation);
    }
    return has("_BIN") ? "RTRIM" : "with_case";
}

bool ignores_case(const Expression& text) { return sqlite_collation(nvarchar_type(), text.collation) == "any_case"; }

std::string collated(const Expression& value) {
    const std::string collation = sqlite_collation(value.type, value.collation);
    // COLLATE binds tighter than ||, and SQLite prefers a collation that it finds further left.
    const bool is_chain = value.sql.contains(" || ");
    return collation.empty() ? value.sql : (is_chain ? "(" + value.sql + ")" : value.sql) + " COLLATE " + collation;
}

void unify(Expressions& values) {
    const Expression common = derived("", common_type_of(values), values);
    for (Expression& value : values) {
        Expression same = converted(value, common.type);
        same.name = value.name;
        same.collation = common.collation;
        same.collation_is_explicit = common.collation_is_explicit;
        value = std::move(same);
    }
}

void make_comparable(Expressions& values) {
    const Expression common = derived("", common_type_of(values), values);
    const Family family = family_of(common.type);
    for (Expression& value : values) {
        if (family_of(value.type) != family) {
            value = converted(value,
                              family == Family::Exact && value.type.is_number() ? as_decimal(value.type) : common.type);
        }
    }
    values.front() = derived(values.front().sql, common.type, {common});
}

Expression fitted(const std::string& sql, const SqlType& type) {
    return {fmt::format("fit({}, {})", sql, type_argument(type)), type};
}

Expression concatenate(const Expressions& texts) {
    bool unicode = false;
    int length = 0;
    for (const Expression& text : texts) {
        const SqlType type = as_text(text.type);
        unicode = unicode || type.is_unicode();
        length = length == max_length || type.length == max_length ? max_length : length + type.length;
    }
    length = length > (unicode ? 4000 : 8000) ? max_length : length;
    return derived(join(texts, " || ", &Expression::sql), unicode ? nvarchar_type(length) : varchar_type(length),
                   texts);
}

Expression calculate(char operation, const Expression& left, const Expression& right) {
    SqlType type = arithmetic_type(operation, operand_type(left, right), operand_type(right, left));
    const Family family = family_of(type);
    const bool additive = operation == '+' || operation == '-';
    const bool bitwise = operation == '&' || operation == '|';
    if (family == Family::Null) {
        return constant({}, int_type);
    }
    if (family == Family::Text && operation == '+') {
        return concatenate({converted_to_text(left), converted_to_text(right)});
    }
    if (additive && left.type == datetime_type && right.type.is_integer()) {
        return add_days(operation, left, right);
    }
    if (!type.is_number() || (bitwise && family != Family::Integer) || (type == bit_type && !bitwise) ||
        (operation == '%' && family == Family::Float)) {
        reject(8117, "The embedded warehouse cannot apply {} to {} and {}.", operation, type_name(left.type),
               type_name(right.type));
    }
    const auto operand = [&](const Expression& value, const Expression& other) {
        if (family == Family::Exact) {
            return value.type.is_number() ? value.sql : converted(value, other.type).sql;
        }
        return converted(value, type).sql;
    };
    std::string first = operand(left, right);
    std::string second = operand(right, left);
    second = operation == '/' || operation == '%' ? "nonzero(" + second + ")" : second;
    if (family == Family::Exact) {
        return {fmt::format("calculate('{}', {}, {}, {})", operation, first, second, type_argument(type)), type};
    }
    first = additive && !left.unchecked_sum.empty() && left.type == type ? left.unchecked_sum : first;
    const std::string sql = fmt::format("{} {} {}", first, operation, second);
    Expression result = fitted(sql, type);
    result.unchecked_sum = additive ? sql : "";
    return result;
}

}  // namespace scd::embedded
