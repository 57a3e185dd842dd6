#include "scd_core/sql/comparison.hpp"

#include <fmt/core.h>

#include "scd_core/base/text.hpp"

namespace scd::sql {
namespace {

using enum TypeKind;

constexpr std::string_view binary_collation = " COLLATE Latin1_General_BIN2";

bool is_opaque(const SqlType& type) { return type.kind == Image || type.kind == Geometry || type.kind == Geography; }

// Giving a varchar another collation changes its code page, unless that already is 1252.
bool survives_binary_collation(const Operand& text) {
    const std::string name = to_lower(text.collation);
    return text.type.is_unicode() ||
           (!name.ends_with("utf8") && (name.find("_cp1_") != std::string::npos || name.starts_with("latin1_general")));
}

std::string exact_collation(const Operand& value) {
    if (!value.type.is_unicode() && to_lower(value.collation).ends_with("utf8")) {
        return " COLLATE Latin1_General_100_BIN2_UTF8";
    }
    return std::string(value.type.is_text() || value.type.kind == Xml ? binary_collation : "");
}

// What equality overlooks: trailing zero bytes, and the zone in which an instant is told.
std::string overlooked(const Operand& value) {
    if (value.type.kind == VarBinary || is_opaque(value.type)) {
        return fmt::format("DATALENGTH({})", exact_form(value));
    }
    return value.type.kind == DateTimeOffset ? fmt::format("DATEPART(tzoffset, {})", value.sql) : "";
}

}  // namespace

bool is_legacy_or_xml(const SqlType& type) { return type.kind == Text || type.kind == NText || type.kind == Xml; }

std::string exact_form(const Operand& value) {
    if (is_opaque(value.type)) {
        return fmt::format("CAST({} AS varbinary(max))", value.sql);
    }
    if (is_legacy_or_xml(value.type) ||
        (value.type.is_text() && !survives_binary_collation(value) && !to_lower(value.collation).ends_with("utf8"))) {
        const bool is_short = value.type.length > 0 && value.type.length <= 4000;
        return fmt::format("CAST({} AS {})", value.sql,
                           type_name(nvarchar_type(is_short ? value.type.length : max_length)));
    }
    return value.sql;
}

Operand operand(std::string sql, const TableColumn& column) {
    return {std::move(sql), column.type, column.collation, column.nullable};
}

std::string same(const Operand& left, const Operand& right) {
    // Both sides are widened when one must be, or the other would be forced through its code page.
    std::string equal = fmt::format("{0}{2} = {1}{2}", exact_form(left), exact_form(right), exact_collation(right));
    if (exact_collation(left) != exact_collation(right) && left.type.is_text()) {
        equal = fmt::format("CAST({0} AS nvarchar(max)){2} = CAST({1} AS nvarchar(max)){2}", left.sql, right.sql,
                            binary_collation);
    }
    if (!overlooked(left).empty()) {
        equal += fmt::format(" AND {} = {}", overlooked(left), overlooked({right.sql, left.type}));
    }
    if (!left.nullable || !right.nullable) {
        return equal;
    }
    return fmt::format("({} OR ({} IS NULL AND {} IS NULL))", equal, left.sql, right.sql);
}

std::string differs(const Operand& left, const Operand& right) { return is_not(same(left, right)); }

std::vector<std::string> exact_order(const Operand& value) {
    std::vector<std::string> terms{exact_form(value) + exact_collation(value)};
    if (!overlooked(value).empty()) {
        terms.push_back(overlooked(value));
    }
    return terms;
}

std::string declaration(const TableColumn& column) {
    const SqlType type = column.type.kind == RowVersion ? SqlType{Binary, 8} : column.type;
    return type_name(type) + (column.collation.empty() ? "" : " COLLATE " + column.collation);
}

std::string as_plain_time(const std::string& sql, const SqlType& type, Engine engine) {
    // SQL Server shows a datetime's last tick as .007, but would convert it to .0066667.
    const std::string plain = type.kind == DateTimeOffset ? fmt::format("SWITCHOFFSET({}, '+00:00')", sql)
                              : type.kind == DateTime     ? fmt::format("CAST({} AS datetime2(3))", sql)
                                                          : sql;
    return fmt::format("CAST({} AS {})", plain, finest_time(engine));
}

std::string finest_time(Engine engine) { return engine == Engine::Fabric ? "datetime2(6)" : "datetime2(7)"; }

std::string wide_text(Engine engine, int length) {
    // Fabric's tables hold no nvarchar; its varchar is UTF-8.
    const int bytes = length == max_length ? max_length : std::min(length * 3, 8000);
    return type_name(engine == Engine::Fabric ? SqlType{VarChar, bytes} : nvarchar_type(length));
}

std::string is_not(const std::string& condition) {
    return fmt::format("CASE WHEN {} THEN 0 ELSE 1 END = 1", condition);
}

std::string all_of(const std::vector<std::string>& conditions) {
    return conditions.empty() ? "1 = 1" : join(conditions, " AND ");
}

std::string any_of(const std::vector<std::string>& conditions) {
    return conditions.empty() ? "1 = 0" : "(" + join(conditions, " OR ") + ")";
}

}  // namespace scd::sql
