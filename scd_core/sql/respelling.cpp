#include "scd_core/sql/respelling.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>

#include "scd_core/base/text.hpp"
#include "scd_core/sql/lexer.hpp"

namespace scd::sql {
namespace {

using enum TypeKind;

constexpr const char* binary_collation = "Latin1_General_BIN2";

SqlType wide_type_for(const SqlType& text) {
    return nvarchar_type(text.length > 0 && text.length < 3990 ? text.length + 2 : max_length);
}

// SQL Server forbids a COLLATE over an expression that has one.
std::string binary_collate_for(const std::string& text) {
    const bool has_collation =
        std::ranges::any_of(tokenize(text), [](const Token& token) { return token.is("COLLATE"); });
    return has_collation ? "" : fmt::format(" COLLATE {}", binary_collation);
}

std::string without_space_around(const std::string& text) {
    return fmt::format(
        "NULLIF(LTRIM(RTRIM(REPLACE(REPLACE(REPLACE(REPLACE({}, NCHAR(9), N' '), NCHAR(10), N' '), NCHAR(13), N' '), "
        "NCHAR(160), N' '))), N'')",
        text);
}

// Text that starts with three numbers of these widths, such as 5/01/2026.
struct DateShape {
    const std::string& text;
    std::array<int, 3> widths;

    [[nodiscard]] std::string matches() const {
        const auto digits = [](int width) {
            return replace_all(std::string(static_cast<size_t>(width), '9'), "9", "[0-9]");
        };
        return fmt::format("{} LIKE '{}%'", text + binary_collate_for(text), join(widths, "[-/.]", digits));
    }

    [[nodiscard]] std::string number(size_t at) const {
        const int start = 1 + (at > 0 ? widths[0] + 1 : 0) + (at > 1 ? widths[1] + 1 : 0);
        return fmt::format("SUBSTRING({}, {}, {})", text, start, widths[at]);
    }

    // Two digits of year mean 1950 to 2049, as they do to SQL Server.
    [[nodiscard]] std::string in_order(size_t year, size_t month, size_t day) const {
        const std::string century =
            widths[year] == 4 ? "" : fmt::format("CASE WHEN {} < '50' THEN '20' ELSE '19' END + ", number(year));
        return fmt::format("{}{} + '-' + {} + '-' + {} + SUBSTRING({}, {}, 64)", century, number(year), number(month),
                           number(day), text, widths[0] + widths[1] + widths[2] + 3);
    }

    [[nodiscard]] std::string with_year_first(DateOrder order) const {
        switch (order) {
            case DateOrder::YearFirst:
                return in_order(0, 1, 2);
            case DateOrder::MonthFirst:
                return in_order(2, 0, 1);
            case DateOrder::DayFirst:
                return in_order(2, 1, 0);
            case DateOrder::Unstated:
                break;
        }
        return fmt::format("CASE WHEN {0} > 12 THEN {2} WHEN {1} > 12 OR {0} = {1} THEN {3} ELSE {4} END",
                           fmt::format("CAST({} AS int)", number(0)), fmt::format("CAST({} AS int)", number(1)),
                           in_order(2, 1, 0), in_order(2, 0, 1), text);
    }
};

// The longer of two shapes that start alike comes first.
std::vector<std::array<int, 3>> shapes_under(DateOrder order) {
    std::vector<std::array<int, 3>> shapes;
    for (const int year : {4, 2}) {
        for (const auto& [first, second] : {std::pair(2, 2), {2, 1}, {1, 2}, {1, 1}}) {
            if (order == DateOrder::YearFirst ? year == 2 : year == 4 || order != DateOrder::Unstated) {
                shapes.push_back(order == DateOrder::YearFirst ? std::array{year, first, second}
                                                               : std::array{first, second, year});
            }
        }
    }
    return shapes;
}

std::string in_full(const Operand& value) {
    if (value.type.kind == DateTime) {
        return fmt::format("CONVERT(varchar(40), {}, 121)", value.sql);
    }
    if (value.type.kind == Money || value.type.kind == SmallMoney) {
        return fmt::format("CAST(CAST({} AS decimal(19,4)) AS varchar(40))", value.sql);
    }
    // Plain digits where they suffice. RTRIM takes off the zeros after them, and then a bare point.
    return fmt::format(
        "CASE WHEN CAST({0} AS {1}) = {2} THEN REPLACE(RTRIM(REPLACE(REPLACE(RTRIM(REPLACE(CAST({0} AS varchar(40)), "
        "'0', ' ')), "
        "' ', '0'), '.', ' ')), ' ', '.') ELSE CONVERT(varchar(40), {2}, 3) END",
        fmt::format("TRY_CAST({} AS decimal(28,10))", value.sql), type_name(value.type), value.sql);
}

}  // namespace

Operand trimmed(const Operand& text) {
    const SqlType type = wide_type_for(text.type);
    const std::string wide = fmt::format("CAST({} AS {}){}", text.sql, type_name(type), binary_collate_for(text.sql));
    // Most values begin and end with a visible character, and need no work.
    return {fmt::format("CASE WHEN {0} LIKE N'[!-~]%' AND {0} LIKE N'%[!-~]' THEN {0} ELSE {1} END", wide,
                        without_space_around(wide)),
            type, binary_collation};
}

Operand trimmed_date(const Operand& text, DateOrder order) {
    const std::string date = fmt::format("LTRIM({})", is_legacy_or_xml(text.type) ? exact_form(text) : text.sql);
    std::string reordered =
        fmt::format("CASE WHEN {} LIKE '[0-9][0-9][0-9]%' THEN {}", date + binary_collate_for(date), date);
    for (const std::array<int, 3>& widths : shapes_under(order)) {
        const DateShape shape{date, widths};
        reordered += fmt::format(" WHEN {} THEN {}", shape.matches(), shape.with_year_first(order));
    }
    const SqlType type = wide_type_for(text.type);
    return {without_space_around(fmt::format("CAST({} ELSE {} END AS {}){}", reordered, date, type_name(type),
                                             binary_collate_for(date))),
            type, binary_collation};
}

Operand as_lossless_text(const Operand& value) {
    const TypeKind kind = value.type.kind;
    if (kind != Float && kind != Real && kind != Money && kind != SmallMoney && kind != DateTime) {
        return value;
    }
    const std::string cast = fmt::format("CAST({} AS varchar(40))", value.sql);
    return {fmt::format("CASE WHEN TRY_CAST({0} AS {1}) = {2} THEN {0} ELSE {3} END", cast, type_name(value.type),
                        value.sql, in_full(value)),
            {VarChar, 40},
            "",
            value.nullable};
}

}  // namespace scd::sql
