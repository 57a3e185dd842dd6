#include "scd_core/values/system_types.hpp"

#include <algorithm>

#include "scd_core/values/refusal.hpp"

namespace scd::values {

std::span<const SystemType> system_types() {
    using enum TypeKind;
    // clang-format off
    static constexpr SystemType types[] = {
        {Bit, 104, 1, 1}, {TinyInt, 48, 1, 3}, {SmallInt, 52, 2, 5}, {Int, 56, 4, 10}, {BigInt, 127, 8, 19},
        {Decimal, 106, 5}, {SmallMoney, 122, 4, 10, 4}, {Money, 60, 8, 19, 4}, {Real, 59, 4, 24}, {Float, 62, 8, 53},
        {Date, 40, 3, 10}, {Time, 41, 3, 8}, {SmallDateTime, 58, 4, 16}, {DateTime, 61, 8, 23, 3},
        {DateTime2, 42, 6, 19}, {DateTimeOffset, 43, 8, 26},
        {Char, 175}, {VarChar, 167}, {Text, 35, 16}, {NChar, 239}, {NVarChar, 231}, {NText, 99, 16}, {Xml, 241, -1},
        {Binary, 173}, {VarBinary, 165}, {Image, 34, 16}, {RowVersion, 189, 8}, {UniqueIdentifier, 36, 16},
    };
    // clang-format on
    return types;
}

SystemType system_type(const SqlType& type) {
    const std::span<const SystemType> types = system_types();
    const auto found = std::ranges::find(types, type.kind, &SystemType::kind);
    if (found == types.end()) {
        unsupported("the type {}", type_name(type));
    }
    SystemType system = *found;
    if (type.has_length()) {
        system.size = type.length == max_length ? -1 : type.length * (type.is_unicode() ? 2 : 1);
    } else if (type.kind == TypeKind::Decimal) {
        system.size = type.precision <= 9 ? 5 : type.precision <= 19 ? 9 : type.precision <= 28 ? 13 : 17;
        system.precision = type.precision;
        system.scale = type.scale;
    } else if (type.has_time_scale()) {
        system.size += type.scale <= 2 ? 0 : type.scale <= 4 ? 1 : 2;
        system.precision += type.scale > 0 ? type.scale + 1 : 0;  // with the point
        system.scale = type.scale;
    }
    return system;
}

}  // namespace scd::values
