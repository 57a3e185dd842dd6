#include "scd_core/values/sql_type.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <utility>

#include "scd_core/values/text.hpp"

namespace scd {
namespace {

using enum TypeKind;

// A kind's own name comes before its synonyms.
// clang-format off
constexpr std::pair<std::string_view, TypeKind> names[] = {
    {"bit", Bit}, {"tinyint", TinyInt}, {"smallint", SmallInt}, {"int", Int}, {"bigint", BigInt},
    {"decimal", Decimal}, {"smallmoney", SmallMoney}, {"money", Money}, {"real", Real}, {"float", Float},
    {"date", Date}, {"time", Time}, {"smalldatetime", SmallDateTime}, {"datetime", DateTime},
    {"datetime2", DateTime2}, {"datetimeoffset", DateTimeOffset},
    {"char", Char}, {"varchar", VarChar}, {"text", Text}, {"nchar", NChar}, {"nvarchar", NVarChar},
    {"ntext", NText}, {"xml", Xml}, {"binary", Binary}, {"varbinary", VarBinary}, {"image", Image},
    {"rowversion", RowVersion}, {"uniqueidentifier", UniqueIdentifier}, {"sql_variant", Variant},
    {"hierarchyid", HierarchyId}, {"geometry", Geometry}, {"geography", Geography},
    {"integer", Int}, {"numeric", Decimal}, {"dec", Decimal}, {"character", Char}, {"sysname", NVarChar},
    {"timestamp", RowVersion},
};
// clang-format on

}  // namespace

bool SqlType::has_length() const {
    return kind == Char || kind == VarChar || kind == NChar || kind == NVarChar || kind == Binary || kind == VarBinary;
}

bool SqlType::has_time_scale() const { return kind == Time || kind == DateTime2 || kind == DateTimeOffset; }

std::optional<TypeKind> find_type_kind(std::string_view name) {
    const auto* found = std::find_if(std::begin(names), std::end(names),
                                     [&](const auto& entry) { return same_name(entry.first, name); });
    return found == std::end(names) ? std::nullopt : std::optional(found->second);
}

std::string type_name(const SqlType& type) {
    const auto* found =
        std::find_if(std::begin(names), std::end(names), [&](const auto& entry) { return entry.second == type.kind; });
    if (found == std::end(names)) {
        return "an unknown type";
    }
    if (type.has_length()) {
        return fmt::format("{}({})", found->first, type.length == max_length ? "max" : std::to_string(type.length));
    }
    if (type.has_time_scale()) {
        return fmt::format("{}({})", found->first, type.scale);
    }
    return type.kind == TypeKind::Decimal ? fmt::format("decimal({},{})", type.precision, type.scale)
                                          : std::string(found->first);
}

}  // namespace scd
