#include "scd_core/values/types.hpp"

#include <algorithm>

#include "scd_core/values/refusal.hpp"

namespace scd::values {
namespace {

bool is_padded(const SqlType& type) {
    return type.kind == TypeKind::Char || type.kind == TypeKind::NChar || type.kind == TypeKind::Binary;
}

int length_of(const SqlType& type) {
    return type.kind == TypeKind::RowVersion ? 8 : type.has_length() ? type.length : max_length;
}

int time_scale(const SqlType& type) { return type.kind == TypeKind::DateTime ? 3 : type.scale; }

SqlType decimal_type(int precision, int scale) {
    return {.kind = TypeKind::Decimal, .precision = precision, .scale = scale};
}

// Past 38 digits the fraction gives way, down to `least_scale`.
SqlType capped_decimal(int whole, int scale, int least_scale) {
    return whole + scale <= 38 ? decimal_type(whole + scale, scale)
                               : decimal_type(38, std::max(38 - whole, std::min(scale, least_scale)));
}

SqlType common_string_type(const SqlType& left, const SqlType& right) {
    const bool padded = is_padded(left) && is_padded(right);
    const bool unicode = left.is_unicode() || right.is_unicode();
    const int longest = std::max(length_of(left), length_of(right));
    const bool unbounded = std::min(length_of(left), length_of(right)) == max_length || (unicode && longest > 4000);
    const int length = unbounded ? max_length : longest;
    if (left.is_binary()) {
        return {padded ? TypeKind::Binary : TypeKind::VarBinary, length};
    }
    if (padded && !unbounded) {
        return {unicode ? TypeKind::NChar : TypeKind::Char, length};
    }
    return unicode ? nvarchar_type(length) : varchar_type(length);
}

}  // namespace

Family family_of(const SqlType& type) {
    if (type.is_number()) {
        return type.kind <= TypeKind::BigInt  ? Family::Integer
               : type.kind <= TypeKind::Money ? Family::Exact
                                              : Family::Float;
    }
    if (type.is_temporal()) {
        return Family::Temporal;
    }
    if (type.is_text() || type.kind == TypeKind::Xml) {
        return Family::Text;
    }
    if (type.is_binary()) {
        return Family::Binary;
    }
    if (type.kind == TypeKind::UniqueIdentifier) {
        return Family::Guid;
    }
    if (type.kind != TypeKind::Unknown) {
        unsupported("the type {}", type_name(type));
    }
    return Family::Null;
}

SqlType as_decimal(const SqlType& type) {
    switch (type.kind) {
        case TypeKind::Decimal:
            return type;
        case TypeKind::Money:
            return decimal_type(19, 4);
        case TypeKind::SmallMoney:
            return decimal_type(10, 4);
        case TypeKind::BigInt:
            return decimal_type(19, 0);
        case TypeKind::Int:
            return decimal_type(10, 0);
        default:
            return decimal_type(type.kind == TypeKind::SmallInt ? 5 : 3, 0);
    }
}

SqlType as_text(const SqlType& type) {
    if (type.is_unicode() || type.kind == TypeKind::Xml) {
        return nvarchar_type(length_of(type));
    }
    return varchar_type(type.is_text() || type.is_binary() ? length_of(type) : 41);
}

SqlType common_type(const SqlType& left, const SqlType& right) {
    const Family family = family_of(left);
    if (family < family_of(right)) {
        return common_type(right, left);
    }
    if (left == right) {
        return left;
    }
    if (right.is_number() && family == Family::Exact &&
        (left.kind == TypeKind::Decimal || right.kind == TypeKind::Decimal)) {
        const SqlType a = as_decimal(left);
        const SqlType b = as_decimal(right);
        return capped_decimal(std::max(a.precision - a.scale, b.precision - b.scale), std::max(a.scale, b.scale), 0);
    }
    if (family != family_of(right)) {
        return left;
    }
    if (family == Family::Text || family == Family::Binary) {
        return common_string_type(left, right);
    }
    SqlType higher = left.kind > right.kind ? left : right;
    higher.scale = higher.has_time_scale() ? std::max(time_scale(left), time_scale(right)) : 0;
    return higher;
}

SqlType arithmetic_type(char operation, const SqlType& left, const SqlType& right) {
    const SqlType common = common_type(left, right);
    if (common.kind != TypeKind::Decimal) {
        return common;
    }
    const SqlType a = as_decimal(left.is_number() ? left : right);
    const SqlType b = as_decimal(right.is_number() ? right : left);
    const int a_whole = a.precision - a.scale;
    const int b_whole = b.precision - b.scale;
    switch (operation) {
        case '*':
            return capped_decimal(a_whole + b_whole + 1, a.scale + b.scale, 6);
        case '/':
            return capped_decimal(a_whole + b.scale, std::max(6, a.scale + b.precision + 1), 6);
        case '%':
            return capped_decimal(std::min(a_whole, b_whole), std::max(a.scale, b.scale), 0);
        default:
            return decimal_type(std::min(38, common.precision + 1), common.scale);
    }
}

bool widens(const SqlType& from, const SqlType& to) {
    const Family family = family_of(from);
    if (from == to || family == Family::Null) {
        return true;
    }
    if (family != family_of(to)) {
        return false;
    }
    switch (family) {
        case Family::Exact:
            return to.kind == TypeKind::Decimal && as_decimal(from).scale == to.scale &&
                   as_decimal(from).precision <= to.precision;
        case Family::Temporal:
            return from.kind == to.kind ? from.scale <= to.scale
                                        : to.kind == TypeKind::DateTime2 &&
                                              (from.kind == TypeKind::Date || from.kind == TypeKind::SmallDateTime ||
                                               (from.kind == TypeKind::DateTime && to.scale == 7));
        case Family::Text:
        case Family::Binary:
            return !is_padded(to) && (as_text(to).is_unicode() || !as_text(from).is_unicode()) &&
                   (length_of(to) == max_length || (length_of(from) != max_length && length_of(from) <= length_of(to)));
        default:
            return from.kind <= to.kind;
    }
}

}  // namespace scd::values
