#include "scd_core/sql/conversion.hpp"

#include <fmt/core.h>

#include "scd_core/base/text.hpp"
#include "scd_core/sql/respelling.hpp"

namespace scd::sql {
namespace {

using enum TypeKind;

constexpr const char* does_not_convert = "is out of range, or does not convert";
constexpr const char* has_fraction = "has a fraction";

bool is_whole(const SqlType& type) { return type.is_integer() || (type.kind == Decimal && type.scale == 0); }

// An expression's precision is unknown, and then so is its scale.
bool may_have_fraction(const SqlType& type) {
    return type.is_number() && type.kind != Bit && !type.is_integer() && (!is_whole(type) || type.precision == 0);
}

bool is_long_enough(const SqlType& to, const SqlType& from) {
    return !to.has_length() || to.length == max_length ||
           (from.has_length() && from.length != max_length && from.length <= to.length);
}

// SQL Server's rules of precedence forbid a COLLATE over an expression that has one.
std::string loses_text(const Operand& stored, const Operand& uncut, bool is_collated) {
    if (!is_collated) {
        return differs({stored.sql, stored.type}, uncut);
    }
    if (stored.type.is_unicode()) {
        return differs({fmt::format("CAST({} AS {})", exact_form(uncut), type_name(stored.type)), stored.type}, uncut);
    }
    const auto bytes = [](const Operand& text) {
        return Operand{fmt::format("CAST(RTRIM(CAST({} AS nvarchar(max))) AS varbinary(max))", text.sql),
                       {VarBinary, max_length}};
    };
    return differs(bytes(stored), bytes(uncut));
}

Conversion convert_text(const Operand& value, const TableColumn& column, Engine engine) {
    const bool is_plain_text = value.type.is_text() && !is_legacy_or_xml(value.type);
    Operand uncut = value;
    if (!is_plain_text) {
        uncut = {fmt::format("CAST({} AS {})", value.sql, wide_text(engine)), nvarchar_type(), "", value.nullable};
    }
    const bool same_collation = same_name(uncut.collation, column.collation);
    const std::string collate = same_collation || column.collation.empty() ? "" : " COLLATE " + column.collation;
    if (is_long_enough(column.type, uncut.type) &&
        (column.type.is_unicode() || (same_collation && !uncut.type.is_unicode()))) {
        // Widened first: a collation would change the code page, and has other rules for varchar than for nvarchar.
        const bool widens = column.type.is_unicode() && !uncut.type.is_unicode();
        const SqlType type =
            widens ? nvarchar_type(column.type.length > 0 ? column.type.length : max_length) : uncut.type;
        const std::string widened = widens ? fmt::format("CAST({} AS {})", uncut.sql, type_name(type)) : uncut.sql;
        return {{widened + collate, type, column.collation, value.nullable}, uncut};
    }
    // The write pads it. A cast to char or nchar would, on some servers, go through the wrong code page.
    const SqlType type{column.type.is_unicode() ? NVarChar : VarChar,
                       column.type.has_length() ? column.type.length : max_length};
    const std::string source = same_collation ? uncut.sql : exact_form({uncut.sql, uncut.type}) + collate;
    const Operand stored{fmt::format("CAST({} AS {})", source, type_name(type)), type, column.collation};
    std::vector<std::string> fails{loses_text(stored, uncut, !collate.empty())};
    if (!type.is_unicode() && column.collation.starts_with("bbf_")) {
        // Babelfish applies the code page only when the value is read as bytes, as a client reads it.
        fails.push_back(
            fmt::format("CAST(CAST(CAST(REPLACE({}, '?', '') AS varchar(max)) AS varbinary(max)) AS varchar(max)) "
                        "COLLATE Latin1_General_BIN2 LIKE '%?%'",
                        stored.sql));
    }
    return {
        stored,
        uncut,
        any_of(fails),
        {{"", type.is_unicode() ? "is too long" : "is too long, or has characters outside the column's code page"}}};
}

Conversion convert_binary(const Operand& value, const SqlType& type) {
    const Operand stored{fmt::format("CAST({} AS {})", value.sql, type_name(type)), type};
    // Not every server gives a rowversion's length as eight bytes.
    const bool may_be_cut =
        type.has_length() && type.length != max_length && (value.type.kind != RowVersion || type.length < 8);
    return {stored,
            stored,
            may_be_cut ? fmt::format("DATALENGTH({}) > {}", value.sql, type.length) : "",
            {{"", "is too long"}}};
}

std::string try_cast(const std::string& value, const SqlType& type, Engine engine) {
    if (type.kind == DateTimeOffset) {
        // Babelfish's TRY_CAST gives NULL when this type has a scale.
        return fmt::format("CAST(TRY_CAST({} AS datetimeoffset) AS {})", value, type_name(type));
    }
    std::string cast = fmt::format("TRY_CAST({} AS {})", value, type_name(type));
    if (type.kind != Decimal || engine == Engine::Embedded) {
        return cast;
    }
    // Not every server's TRY_CAST applies the precision and scale.
    return fmt::format(
        "CAST(CASE WHEN ABS(ROUND({0}, {1})) <= {2}.{3} THEN {0} END AS {4})", cast, type.scale,
        type.precision == type.scale ? "0" : std::string(static_cast<size_t>(type.precision - type.scale), '9'),
        std::string(static_cast<size_t>(type.scale), '9'), type_name(type));
}

// `converted` is NULL for a value that does not convert.
Conversion unless_null(const std::string& converted, const Operand& value, const SqlType& type) {
    const Operand stored{converted, type};
    return {
        stored, stored, fmt::format("({} IS NULL AND {} IS NOT NULL)", converted, value.sql), {{"", does_not_convert}}};
}

// Left to itself, SQL Server reads '-' as 0, and '1,5' as fifteen in money.
Conversion number_from_text(const Operand& text, const SqlType& type, Engine engine) {
    std::string converted = try_cast(text.sql, type, engine);
    if (type.is_integer()) {
        converted =
            fmt::format("CASE WHEN {0} LIKE '%.%' THEN TRY_CAST(TRY_CAST({0} AS decimal(38,0)) AS {1}) ELSE {2} END",
                        text.sql, type_name(type), converted);
    }
    Conversion conversion = unless_null(converted, text, type);
    conversion.fail_also(
        {fmt::format("{} NOT LIKE '%[0-9{}]%'", text.sql, type.kind == Bit ? "Ee" : ""), does_not_convert});
    if (is_whole(type)) {
        conversion.fail_also(
            {fmt::format("({0} LIKE '%.%[1-9]%' OR {0} LIKE '%[0-9][Ee]-%')", text.sql), has_fraction});
    }
    conversion.fail_also({text.sql + " LIKE '%,%'", "has a comma, which could mark either decimals or thousands"});
    return conversion;
}

Conversion time_from_text(const Operand& text, const SqlType& type, Engine engine) {
    // Under DATEFORMAT dmy, the older types read 2026-01-05 as the first of May.
    const bool is_older = type.kind == DateTime || type.kind == SmallDateTime;
    const std::string read = try_cast(is_older ? try_cast(text.sql, datetime2_type, engine) : text.sql, type, engine);
    const auto starts_with_short_number = [&](std::string_view separators) {
        return fmt::format("{0} LIKE '[0-9][{1}][0-9]%' OR {0} LIKE '[0-9][0-9][{1}][0-9]%'", text.sql, separators);
    };
    // Besides what `prepare` could not put in order, that is a time with no day.
    Conversion conversion = unless_null(fmt::format("CASE WHEN {} OR {} NOT LIKE '%[0-9]%' THEN NULL ELSE {} END",
                                                    starts_with_short_number("-/.: "), text.sql, read),
                                        text, type);
    conversion.causes.insert(
        conversion.causes.begin(),
        {"(" + starts_with_short_number("-/.") + ")",
         "could mean more than one day, so write it as yyyy-mm-dd, or give its order in the definition as "
         "@DateOrder = 'MDY', 'DMY' or 'YMD'"});
    return conversion;
}

// True when the key's converted value is not the source's. Empty if it always is.
std::string changes_on_the_way(const Operand& key, const Operand& stored, Engine engine) {
    const SqlType& type = stored.type;
    if (type.is_text() || type.is_binary() || type.kind == Variant || holds_all(type, key.type)) {
        return "";
    }
    if (!key.type.is_text()) {
        return key.type.is_temporal() ? try_cast(stored.sql, key.type, engine) + " <> " + key.sql
               : key.type.is_number() ? fmt::format("{} <> {}", stored.sql, key.sql)
                                      : "";
    }
    if (is_whole(type)) {
        return fmt::format("CAST({} AS nvarchar(40)) <> {}", stored.sql, key.sql);
    }
    if (type.has_date() && type.kind != DateTimeOffset) {
        return fmt::format("{} <> TRY_CAST({} AS {})", as_plain_time(stored.sql, type, engine), key.sql,
                           finest_time(engine));
    }
    if (type.is_number() && type.kind != Bit) {
        return fmt::format("{} <> TRY_CAST({} AS decimal(38,18))", stored.sql, key.sql);
    }
    // SQL Server ignores whatever follows a GUID.
    return type.kind == UniqueIdentifier ? fmt::format("LEN(REPLACE(REPLACE({}, '{{', ''), '}}', '')) > 36", key.sql)
                                         : "";
}

}  // namespace

void Conversion::fail_also(Cause cause) {
    fails = fails.empty() ? cause.condition : any_of({cause.condition, fails});
    causes.insert(causes.begin(), std::move(cause));
}

Operand prepare(const Operand& value, const SqlType& to, DateOrder order) {
    if (to.is_text()) {
        return as_lossless_text(value);
    }
    if (!value.type.is_text() || to.kind == Variant) {
        return value;
    }
    if (to.has_date()) {
        return trimmed_date(value, order);
    }
    const Operand text = trimmed(value);
    if (to.is_number() || to.is_temporal() || to.kind == UniqueIdentifier) {
        return text;
    }
    return {fmt::format("CASE WHEN {} IS NOT NULL THEN {} END", text.sql, value.sql), value.type, value.collation};
}

Conversion convert(const Operand& prepared, const TableColumn& column, Engine engine) {
    const SqlType& type = column.type;
    if (type.is_text()) {
        return convert_text(prepared, column, engine);
    }
    if (prepared.type == type || (prepared.type.is_integer() && type.is_integer() && prepared.type.kind < type.kind)) {
        return {prepared, prepared};
    }
    if (type.is_binary()) {
        return convert_binary(prepared, type);
    }
    if (prepared.type.is_text() && type.is_number()) {
        return number_from_text(prepared, type, engine);
    }
    if (prepared.type.is_text() && type.has_date()) {
        return time_from_text(prepared, type, engine);
    }
    Conversion conversion = unless_null(try_cast(prepared.sql, type, engine), prepared, type);
    if ((is_whole(type) || type.kind == Bit) && may_have_fraction(prepared.type)) {
        conversion.fail_also({fmt::format("{0} <> FLOOR({0})", prepared.sql), has_fraction});
    }
    return conversion;
}

Conversion convert_key(const Operand& prepared, const TableColumn& column, Engine engine) {
    Conversion conversion = convert(prepared, column, engine);
    if (const std::string changes = changes_on_the_way(prepared, conversion.stored, engine);
        !changes.empty() && !conversion.fails.empty()) {
        conversion.causes.back().condition = conversion.fails;
        conversion.fails = any_of({conversion.fails, changes});
        conversion.causes.push_back({"", "does not convert back to itself, so two keys could become one member"});
    }
    return conversion;
}

std::string convert_as_format_1(const Operand& value, const TableColumn& column, Engine engine) {
    const SqlType& type = column.type;
    if (prepare(value, type, DateOrder::Unstated).sql == value.sql) {
        return "";
    }
    if (type.is_text() || type.is_binary()) {
        return convert(value, column, engine).stored.sql;
    }
    const std::string cast = try_cast(value.sql, type, engine);
    return !type.has_date()
               ? cast
               : fmt::format("COALESCE({}, {})",
                             convert(trimmed_date(value, DateOrder::MonthFirst), column, engine).stored.sql, cast);
}

bool holds_all(const SqlType& to, const SqlType& from) {
    const auto digits = [](const SqlType& type) {
        return type.kind == Decimal  ? type.precision - type.scale
               : type.kind == BigInt ? 19
               : type.kind == Int    ? 10
                                     : 5;
    };
    if (to == from || (to.kind == Float && from.kind == Real) || (to.kind == Money && from.kind == SmallMoney)) {
        return true;
    }
    if (to.is_integer()) {
        return from.kind < to.kind;
    }
    if (to.kind == Decimal) {
        return (from.kind <= BigInt || (from.kind == Decimal && from.precision > 0)) && to.scale >= from.scale &&
               digits(to) >= digits(from);
    }
    if (to.has_time_scale()) {
        return (to.kind == from.kind && to.scale >= from.scale) ||
               (to.kind == DateTime2 &&
                (from.kind == Date || from.kind == SmallDateTime || (from.kind == DateTime && to.scale >= 3)));
    }
    const bool is_like = to.is_text() ? from.is_text() && (to.is_unicode() || !from.is_unicode())
                                      : to.kind == VarBinary && from.is_binary();
    return is_like && is_long_enough(to, from);
}

}  // namespace scd::sql
