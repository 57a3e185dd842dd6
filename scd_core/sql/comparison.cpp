#include "scd_core/sql/comparison.hpp"

#include "scd_core/values/text.hpp"

namespace scd::sql {
namespace {

using enum TypeKind;

constexpr const char* binary_collation = " COLLATE Latin1_General_BIN2";

bool is_opaque(const SqlType& type) { return type.kind == Image || type.kind == Geometry || type.kind == Geography; }

// Giving a varchar another collation changes its code page, unless that already is 1252.
bool survives_binary_collation(const Operand& text) {
    const std::string name = to_lower(text.collation);
    return text.type.is_unicode() ||
           (!name.ends_with("utf8") && (name.contains("_cp1_") || name.starts_with("latin1_general")));
}

Sql exact_collation(const Operand& value) {
    if (!value.type.is_unicode() && to_lower(value.collation).ends_with("utf8")) {
        return " COLLATE Latin1_General_100_BIN2_UTF8";
    }
    return only_if(value.type.is_text() || value.type.kind == Xml, binary_collation);
}

// A sql_variant compares text by the value's own collation, and numbers across their types.
Sql overlooked_in_variant(const Sql& value) {
    return Sql(R"(
        ({base_type} + CASE WHEN {base_type} = 'varbinary' THEN CAST(DATALENGTH({value}) AS nvarchar(9))
            WHEN {base_type} IN ('char', 'varchar', 'nchar', 'nvarchar', 'datetimeoffset')
            THEN N' ' + CAST({value} AS nvarchar(max)) ELSE N'' END){exactly})",
               {{"base_type", cast(call("SQL_VARIANT_PROPERTY", {value, "'BaseType'"}), nvarchar_type(128))},
                {"value", value},
                {"exactly", binary_collation}});
}

// What equality overlooks: trailing zero bytes, and the zone in which an instant is told.
Sql overlooked(const Operand& value) {
    if (value.type.kind == Variant) {
        return overlooked_in_variant(cast(value.sql, value.type));
    }
    if (value.type.kind == VarBinary || is_opaque(value.type)) {
        return call("DATALENGTH", {exact_form(value)});
    }
    return value.type.kind == DateTimeOffset ? call("DATEPART", {"tzoffset", value.sql}) : Sql();
}

Sql is_equal(const Operand& left, const Operand& right) {
    // Both sides are widened when one must be, or the other would be forced through its code page.
    if (exact_collation(left) != exact_collation(right) && left.type.is_text()) {
        return cast(left.sql, nvarchar_type()) + binary_collation + " = " + cast(right.sql, nvarchar_type()) +
               binary_collation;
    }
    return exact_form(left) + exact_collation(right) + " = " + exact_form(right) + exact_collation(right);
}

}  // namespace

bool is_legacy_or_xml(const SqlType& type) { return type.kind == Text || type.kind == NText || type.kind == Xml; }

bool has_even_characters(const TableColumn& column) {
    const std::string name = to_lower(column.collation);
    const auto has = [&](const char* part) { return name.contains(part); };
    return survives_binary_collation(operand({}, column)) && !has("_sc") && !has("_140_") && !has("utf8");
}

Sql exact_form(const Operand& value) {
    if (is_opaque(value.type)) {
        return cast(value.sql, {VarBinary, max_length});
    }
    if (is_legacy_or_xml(value.type) ||
        (value.type.is_text() && !survives_binary_collation(value) && !to_lower(value.collation).ends_with("utf8"))) {
        const bool is_short = value.type.length > 0 && value.type.length <= 4000;
        return cast(value.sql, nvarchar_type(is_short ? value.type.length : max_length));
    }
    return value.sql;
}

Operand operand(Sql sql, const TableColumn& column) {
    return {std::move(sql), column.type, column.collation, column.nullable};
}

Sql same(const Operand& left, const Operand& right) {
    Sql equal = is_equal(left, right);
    if (!overlooked(left).empty()) {
        equal = all_of({equal, overlooked(left) + " = " + overlooked({right.sql, left.type})});
    }
    if (!left.nullable || !right.nullable) {
        return equal;
    }
    return any_of({equal, subquery(all_of({left.sql + " IS NULL", right.sql + " IS NULL"}))});
}

Sql differs(const Operand& left, const Operand& right) { return is_not(same(left, right)); }

SqlList exact_order(const Operand& value) {
    SqlList terms{exact_form(value) + exact_collation(value)};
    if (!overlooked(value).empty()) {
        terms.push_back(overlooked(value));
    }
    return terms;
}

Operand readable(const Operand& value) {
    const TypeKind kind = value.type.kind;
    const bool is_foreign = kind == Xml || kind == Variant || kind == HierarchyId || kind == Geometry ||
                            kind == Geography || kind == Unknown;
    return is_foreign ? Operand{cast(value.sql, nvarchar_type()), nvarchar_type()} : value;
}

Sql collate(const std::string& collation) { return only_if(!collation.empty(), " COLLATE " + Sql::trusted(collation)); }

Sql declaration(const Sql& name, const TableColumn& like) {
    const SqlType type = like.type.kind == RowVersion ? SqlType{Binary, 8} : like.type;
    return name + " " + type + collate(like.collation) + " NULL";
}

Sql as_plain_time(const Sql& time, const SqlType& type, const Dialect& dialect) {
    // SQL Server shows a datetime's last tick as .007, but would convert it to .0066667.
    const Sql plain = type.kind == DateTimeOffset ? call("SWITCHOFFSET", {time, "'+00:00'"})
                      : type.kind == DateTime     ? cast(time, {.kind = DateTime2, .scale = 3})
                                                  : time;
    return cast(plain, dialect.finest_time());
}

}  // namespace scd::sql
