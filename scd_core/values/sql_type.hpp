#pragma once

#include <optional>
#include <string>
#include <string_view>

namespace scd {

// clang-format off
enum class TypeKind {
    Bit, TinyInt, SmallInt, Int, BigInt, Decimal, SmallMoney, Money, Real, Float,
    Date, Time, SmallDateTime, DateTime, DateTime2, DateTimeOffset,
    Char, VarChar, Text, NChar, NVarChar, NText, Xml,
    Binary, VarBinary, Image, RowVersion, UniqueIdentifier, Variant, HierarchyId, Geometry, Geography,
    Unknown,  // an expression whose type the warehouse cannot tell
};
// clang-format on

inline constexpr int max_length = -1;  // as in nvarchar(max)

struct SqlType {
    TypeKind kind = TypeKind::Unknown;
    int length = 0;  // as declared: characters, bytes or max_length
    int precision = 0;
    int scale = 0;  // also the fraction digits of a time

    [[nodiscard]] bool is_integer() const { return kind >= TypeKind::TinyInt && kind <= TypeKind::BigInt; }
    [[nodiscard]] bool is_number() const { return kind <= TypeKind::Float; }
    [[nodiscard]] bool is_temporal() const { return kind >= TypeKind::Date && kind <= TypeKind::DateTimeOffset; }
    [[nodiscard]] bool has_date() const { return is_temporal() && kind != TypeKind::Time; }
    [[nodiscard]] bool is_text() const { return kind >= TypeKind::Char && kind <= TypeKind::NText; }
    [[nodiscard]] bool is_unicode() const { return kind >= TypeKind::NChar && kind <= TypeKind::NText; }
    [[nodiscard]] bool is_binary() const { return kind >= TypeKind::Binary && kind <= TypeKind::RowVersion; }
    [[nodiscard]] bool has_length() const;
    [[nodiscard]] bool has_time_scale() const;
    bool operator==(const SqlType&) const = default;
};

inline constexpr SqlType bit_type{TypeKind::Bit};
inline constexpr SqlType int_type{TypeKind::Int};
inline constexpr SqlType bigint_type{TypeKind::BigInt};
inline constexpr SqlType date_type{TypeKind::Date};
inline constexpr SqlType datetime2_type{.kind = TypeKind::DateTime2, .scale = 7};
constexpr SqlType nvarchar_type(int length = max_length) { return {TypeKind::NVarChar, length}; }

// The kind with this T-SQL name or synonym, in any letter case.
std::optional<TypeKind> find_type_kind(std::string_view name);

// As T-SQL declares it: decimal(9,2), nvarchar(max).
std::string type_name(const SqlType& type);

}  // namespace scd
