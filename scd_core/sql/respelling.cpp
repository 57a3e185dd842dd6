#include "scd_core/sql/respelling.hpp"

#include <algorithm>
#include <array>

#include "scd_core/sql/lexer.hpp"

namespace scd::sql {
namespace {

using enum TypeKind;

constexpr const char* binary_collation_name = "Latin1_General_BIN2";
constexpr SqlType short_text{VarChar, 40};

SqlType wide_type_for(const SqlType& text) {
    return nvarchar_type(text.length > 0 && text.length < 3990 ? text.length + 2 : max_length);
}

// SQL Server forbids a COLLATE over an expression that has one.
Sql binary_collate_for(const Sql& expression) {
    const std::string text = expression.text();
    const auto is_collate = [](const Token& token) { return token.is("COLLATE"); };
    return only_if(std::ranges::none_of(tokenize(text), is_collate), collate(binary_collation_name));
}

Sql without_space_around(const Sql& text) {
    return Sql(R"(
        NULLIF(LTRIM(RTRIM(REPLACE(REPLACE(REPLACE(REPLACE(
            {text},
            NCHAR(9), N' '), NCHAR(10), N' '), NCHAR(13), N' '), NCHAR(160), N' '))), N''))",
               {{"text", text}});
}

// Text that starts with three numbers of these widths, such as 5/01/2026.
struct DateShape {
    const Sql& text;
    std::array<int, 3> widths;

    [[nodiscard]] Sql matches() const {
        Sql pattern;
        for (const int width : widths) {
            pattern += only_if(!pattern.empty(), "[-/.]");
            for (int digit = 0; digit < width; ++digit) {
                pattern += "[0-9]";
            }
        }
        return text + binary_collate_for(text) + " LIKE '" + pattern + "%'";
    }

    [[nodiscard]] Sql number(size_t at) const {
        const int start = 1 + (at > 0 ? widths[0] + 1 : 0) + (at > 1 ? widths[1] + 1 : 0);
        return call("SUBSTRING", {text, start, widths[at]});
    }

    // Two digits of year mean 1950 to 2049, as they do to SQL Server.
    [[nodiscard]] Sql in_order(size_t year, size_t month, size_t day) const {
        return Sql(R"(
            {century}{year} + '-' + {month} + '-' + {day}
                + SUBSTRING({text}, {rest}, 64))",
                   {{"century", only_if(widths[year] != 4, choose(number(year) + " < '50'", "'20'", "'19'") + " + ")},
                    {"year", number(year)},
                    {"month", number(month)},
                    {"day", number(day)},
                    {"text", text},
                    {"rest", widths[0] + widths[1] + widths[2] + 3}});
    }

    [[nodiscard]] Sql with_year_first(DateOrder order) const {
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
        return Sql(R"(
            CASE WHEN {first} > 12
                THEN {day_first}
                WHEN {second} > 12 OR {first} = {second}
                THEN {month_first}
                ELSE {text} END)",
                   {{"first", cast(number(0), int_type)},
                    {"second", cast(number(1), int_type)},
                    {"day_first", in_order(2, 1, 0)},
                    {"month_first", in_order(2, 0, 1)},
                    {"text", text}});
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

Sql in_full(const Operand& value) {
    if (value.type.kind == DateTime) {
        return call("CONVERT", {short_text, value.sql, 121});
    }
    if (value.type.kind == Money || value.type.kind == SmallMoney) {
        return cast(cast(value.sql, {.kind = Decimal, .precision = 19, .scale = 4}), short_text);
    }
    // Plain digits where they suffice. RTRIM takes off the zeros after them, and then a bare point.
    return Sql(
        R"(
            CASE WHEN CAST({digits} AS {type}) = {value}
                THEN REPLACE(RTRIM(REPLACE(REPLACE(RTRIM(REPLACE(
                    CAST({digits} AS varchar(40)), '0', ' ')), ' ', '0'), '.', ' ')), ' ', '.')
                ELSE CONVERT(varchar(40), {value}, 3) END)",
        {{"digits", call("TRY_CAST", {as(value.sql, "decimal(28,10)")})}, {"type", value.type}, {"value", value.sql}});
}

}  // namespace

Operand trimmed(const Operand& text) {
    const SqlType type = wide_type_for(text.type);
    const Sql wide = cast(text.sql, type) + binary_collate_for(text.sql);
    // Most values begin and end with a visible character, and need no work.
    return {Sql(R"(
        CASE WHEN {text} LIKE N'[!-~]%'
            AND {text} LIKE N'%[!-~]'
            THEN {text}
            ELSE {trimmed} END)",
                {{"text", wide}, {"trimmed", without_space_around(wide)}}),
            type, binary_collation_name};
}

Operand trimmed_date(const Operand& text, DateOrder order) {
    const Sql date = call("LTRIM", {is_legacy_or_xml(text.type) ? exact_form(text) : text.sql});
    const SqlList branches = each(shapes_under(order), [&](const std::array<int, 3>& widths) {
        const DateShape shape{date, widths};
        return Sql(R"(
            WHEN {matches}
                THEN {reordered})",
                   {{"matches", shape.matches()}, {"reordered", shape.with_year_first(order)}});
    });
    const SqlType type = wide_type_for(text.type);
    const Sql reordered(
        R"(
            CAST(CASE WHEN {date}{collate} LIKE '[0-9][0-9][0-9]%' THEN {date}
                {branches}
                ELSE {date} END AS {type}){collate})",
        {{"date", date}, {"collate", binary_collate_for(date)}, {"branches", lines(branches)}, {"type", type}});
    return {without_space_around(reordered), type, binary_collation_name};
}

Operand as_lossless_text(const Operand& value) {
    const TypeKind kind = value.type.kind;
    if (kind != Float && kind != Real && kind != Money && kind != SmallMoney && kind != DateTime) {
        return value;
    }
    return {Sql(R"(
        CASE WHEN TRY_CAST({usual} AS {type}) = {value} THEN {usual}
            ELSE {in_full} END)",
                {{"usual", cast(value.sql, short_text)},
                 {"type", value.type},
                 {"value", value.sql},
                 {"in_full", in_full(value)}}),
            short_text, "", value.nullable};
}

}  // namespace scd::sql
