#include "scd_core/embedded/translation/functions.hpp"

#include <algorithm>

#include "scd_core/embedded/value_rules.hpp"
#include "scd_core/values/text.hpp"

namespace scd::embedded {
namespace {

using Given = const Expressions&;

std::string text(const Expression& value) { return converted_to_text(value).sql; }
std::string whole(const Expression& value) { return converted(value, bigint_type).sql; }

// Text is read with its offset, and a number counts days from 1900.
Expression time(const Expression& value, const SqlType& text_as = datetimeoffset_type) {
    return value.type.is_temporal() ? value : converted(value, value.type.is_number() ? datetime_type : text_as);
}

Expression text_result(std::string sql, const Expression& like) {
    return derived(std::move(sql), as_text(like.type), {like});
}

Expression long_text_result(std::string sql, Given given) {
    Expression result = derived(std::move(sql), concatenate(given).type, given);
    result.type.length = max_length;
    return result;
}

Expression over_common_type(const char* function, Expressions values) {
    unify(values);
    return derived(fmt::format("{}({})", function, join(values, ", ", &Expression::sql)), values[0].type, values);
}

Expression is_null_then(Given given) {
    const SqlType type = given[0].type.kind == TypeKind::Unknown ? given[1].type : given[0].type;
    return over_common_type("coalesce", {given[0], converted(given[1], type)});
}

Expression null_if(Given given) {
    Expressions pair = given;
    make_comparable(pair);
    return derived(fmt::format("CASE WHEN {} = {} THEN NULL ELSE {} END", collated(pair[0]), pair[1].sql, given[0].sql),
                   given[0].type, {given[0]});
}

Expression choose(Given given) {
    Expressions results{given[1], given[2]};
    unify(results);
    return derived(fmt::format("iif({}, {}, {})", given[0].sql, results[0].sql, results[1].sql), results[0].type,
                   results);
}

Expression or_empty(Expression text) {
    text.sql = "coalesce(" + text.sql + ", '')";
    return text;
}

Expression concat(Given given) {
    Expressions texts;
    for (const Expression& each : given) {
        texts.push_back(or_empty(converted_to_text(each)));
    }
    return concatenate(texts);
}

Expression concat_with_separator(Given given) {
    const Expression separator = or_empty(converted_to_text(given[0]));
    Expressions texts;
    for (const Expression& each : std::span(given).subspan(1)) {
        texts.push_back(or_empty(concatenate({separator, converted_to_text(each)})));
    }
    Expression result = concatenate(texts);
    result.sql = fmt::format("substr({}, length({}) + 1)", result.sql, separator.sql);
    return result;
}

Expression data_length(Given given) {
    const SqlType& type = given[0].type;
    if (!type.is_text() && !type.is_binary()) {
        unsupported("DATALENGTH of {}", type_name(type));
    }
    return {fmt::format("({}({}) * {})", type.is_binary() ? "length" : "count_units", given[0].sql,
                        type.is_unicode() ? 2 : 1),
            type.length == max_length ? bigint_type : int_type};
}

Expression substring(Given given) {
    if (given[0].type.is_binary()) {
        return {fmt::format("substr({}, {}, {})", given[0].sql, whole(given[1]), whole(given[2])),
                {TypeKind::VarBinary, as_text(given[0].type).length}};
    }
    return text_result(fmt::format("substring_units({}, {}, {})", text(given[0]), whole(given[1]), whole(given[2])),
                       given[0]);
}

Expression replace(Given given) {
    return long_text_result(fmt::format("replace_text({}, {}, {}, {:d})", text(given[0]), text(given[1]),
                                        text(given[2]), ignores_case(concatenate(given))),
                            given);
}

Expression char_index(Given given) {
    return {fmt::format("find_text({}, {}, {}, {:d})", text(given[0]), text(given[1]),
                        given.size() > 2 ? whole(given[2]) : "1", ignores_case(concatenate(given))),
            int_type};
}

Expression hash_bytes(Given given) {
    if (!given[1].type.is_text() && !given[1].type.is_binary()) {
        reject(8116, "Argument data type {} is invalid for argument 2 of HASHBYTES.", type_name(given[1].type));
    }
    const Expression bytes = converted(given[1], {TypeKind::VarBinary, max_length});
    return {fmt::format("hash_bytes({}, {})", text(given[0]), bytes.sql), {TypeKind::VarBinary, 8000}};
}

Expression number(const Expression& value) {
    return converted(value, value.type.is_number() && value.type != bit_type
                                ? common_type(value.type, value.type.is_integer() ? int_type : value.type)
                                : float_type);
}

Expression rounding(const Expression& value, const std::string& digits, const std::string& how) {
    const Expression operand = number(value);
    SqlType type = operand.type;
    type.precision += type.kind == TypeKind::Decimal && type.precision < 38 ? 1 : 0;
    return {fmt::format("round_number({}, {}, {}, {})", operand.sql, digits, how, type_argument(type)), type};
}

Expression to_whole(const Expression& value, const char* how) {
    const Expression result = rounding(value, "0", how);
    const SqlType type{.kind = TypeKind::Decimal, .precision = result.type.precision};
    return result.type.kind == TypeKind::Decimal ? converted(result, type) : result;
}

Expression absolute(Given given) {
    const Expression operand = number(given[0]);
    return fitted(
        family_of(operand.type) == Family::Exact ? "ltrim(" + operand.sql + ", '-')" : "abs(" + operand.sql + ")",
        operand.type);
}

Expression date_part(const std::string& part, const Expression& value) {
    return {fmt::format("date_part({}, {})", part, time(value).sql), int_type};
}

Expression date_add(Given given) {
    const Expression start = time(given[2], datetime_type);
    return {
        fmt::format("date_add({}, {}, {}, {})", given[0].sql, whole(given[1]), start.sql, type_argument(start.type)),
        start.type};
}

Expression date_difference(Given given, const SqlType& type) {
    return fitted(fmt::format("date_difference({}, {}, {})", given[0].sql, time(given[1]).sql, time(given[2]).sql),
                  type);
}

Expression with_offset(Given given, bool keeps_instant) {
    const Expression start = time(given[0]);
    const Expression result{fmt::format("with_offset({}, {}, {:d})", start.sql, given[1].sql, keeps_instant),
                            datetimeoffset_type};
    return converted(result, common_type(start.type, {TypeKind::DateTimeOffset}));
}

Expression date_from_parts(Given given) {
    const std::string parts = join(given, ", ", whole);
    return converted(
        {fmt::format("iif({} IS NULL, NULL, printf('%04d-%02d-%02d', {}))", join(given, " + ", whole), parts),
         varchar_type()},
        date_type);
}

Expression neighbour(const char* function, Given given) {
    const Expression otherwise = converted(given.size() > 2 ? given[2] : constant({}, {}), given[0].type);
    return derived(
        fmt::format("{}({}, {}, {})", function, given[0].sql, given.size() > 1 ? whole(given[1]) : "1", otherwise.sql),
        given[0].type, {given[0]});
}

struct Function {
    std::string_view name;
    size_t least;
    size_t most;
    Expression (*translate)(Given);
    bool windowed = false;
};

constexpr size_t many = 254;

// clang-format off
constexpr Function functions[] = {
    {"COALESCE", 2, many, [](Given a) { return over_common_type("coalesce", a); }},
    {"ISNULL", 2, 2, is_null_then},
    {"NULLIF", 2, 2, null_if},
    {"IIF", 3, 3, choose},

    {"LEN", 1, 1, [](Given a) { return Expression{"count_units(rtrim(" + text(a[0]) + "))", int_type}; }},
    {"DATALENGTH", 1, 1, data_length},
    {"LEFT", 2, 2, [](Given a) { return text_result("left_units(" + text(a[0]) + ", " + whole(a[1]) + ")", a[0]); }},
    {"RIGHT", 2, 2, [](Given a) { return text_result("right_units(" + text(a[0]) + ", " + whole(a[1]) + ")", a[0]); }},
    {"SUBSTRING", 3, 3, substring},
    {"LTRIM", 1, 1, [](Given a) { return text_result("ltrim(" + text(a[0]) + ")", a[0]); }},
    {"RTRIM", 1, 1, [](Given a) { return text_result("rtrim(" + text(a[0]) + ")", a[0]); }},
    {"TRIM", 1, 1, [](Given a) { return text_result("trim(" + text(a[0]) + ")", a[0]); }},
    {"UPPER", 1, 1, [](Given a) { return text_result("to_upper(" + text(a[0]) + ")", a[0]); }},
    {"LOWER", 1, 1, [](Given a) { return text_result("to_lower(" + text(a[0]) + ")", a[0]); }},
    {"REPLACE", 3, 3, replace},
    {"REPLICATE", 2, 2, [](Given a) { return long_text_result("replicate(" + text(a[0]) + ", " + whole(a[1]) + ")", a); }},
    {"SPACE", 1, 1, [](Given a) { return Expression{"replicate(' ', " + whole(a[0]) + ")", varchar_type()}; }},
    {"CHARINDEX", 2, 3, char_index},
    {"CHAR", 1, 1, [](Given a) { return Expression{"character(" + whole(a[0]) + ", 127)", varchar_type(1)}; }},
    {"NCHAR", 1, 1, [](Given a) { return Expression{"character(" + whole(a[0]) + ", 55295)", nvarchar_type(1)}; }},
    {"CONCAT", 2, many, concat},
    {"CONCAT_WS", 3, many, concat_with_separator},
    {"HASHBYTES", 2, 2, hash_bytes},
    {"NEWID", 0, 0, [](Given /*unused*/) { return Expression{"new_guid()", {TypeKind::UniqueIdentifier}}; }},

    {"ABS", 1, 1, absolute},
    {"ROUND", 2, 3, [](Given a) {
        return rounding(a[0], whole(a[1]), a.size() > 2 ? "iif(" + whole(a[2]) + ", 'z', 'n')" : "'n'");
    }},
    {"FLOOR", 1, 1, [](Given a) { return to_whole(a[0], "'d'"); }},
    {"CEILING", 1, 1, [](Given a) { return to_whole(a[0], "'u'"); }},

    {"YEAR", 1, 1, [](Given a) { return date_part("'year'", a[0]); }},
    {"MONTH", 1, 1, [](Given a) { return date_part("'month'", a[0]); }},
    {"DAY", 1, 1, [](Given a) { return date_part("'day'", a[0]); }},
    {"DATEPART", 2, 2, [](Given a) { return date_part(a[0].sql, a[1]); }},
    {"DATENAME", 2, 2, [](Given a) {
        return Expression{"date_name(" + a[0].sql + ", " + time(a[1]).sql + ")", nvarchar_type(30)};
    }},
    {"DATEADD", 3, 3, date_add},
    {"DATEDIFF", 3, 3, [](Given a) { return date_difference(a, int_type); }},
    {"DATEDIFF_BIG", 3, 3, [](Given a) { return date_difference(a, bigint_type); }},
    {"DATEFROMPARTS", 3, 3, date_from_parts},
    {"SWITCHOFFSET", 2, 2, [](Given a) { return with_offset(a, true); }},
    {"TODATETIMEOFFSET", 2, 2, [](Given a) { return with_offset(a, false); }},

    {"ROW_NUMBER", 0, 0, [](Given /*unused*/) { return Expression{"row_number()", bigint_type}; }, true},
    {"RANK", 0, 0, [](Given /*unused*/) { return Expression{"rank()", bigint_type}; }, true},
    {"DENSE_RANK", 0, 0, [](Given /*unused*/) { return Expression{"dense_rank()", bigint_type}; }, true},
    {"LAG", 1, 3, [](Given a) { return neighbour("lag", a); }, true},
    {"LEAD", 1, 3, [](Given a) { return neighbour("lead", a); }, true},
    {"FIRST_VALUE", 1, 1, [](Given a) { return over_common_type("first_value", a); }, true},
    {"LAST_VALUE", 1, 1, [](Given a) { return over_common_type("last_value", a); }, true},
};
// clang-format on

const Function* find_function(const std::string& name) {
    const auto* found = std::find_if(std::begin(functions), std::end(functions),
                                     [&](const Function& each) { return each.name == name; });
    return found == std::end(functions) ? nullptr : found;
}

}  // namespace

std::optional<Expression> translate_function(const std::string& name, const Expressions& arguments) {
    const Function* function = find_function(name);
    if (function == nullptr) {
        return std::nullopt;
    }
    if (arguments.size() < function->least || arguments.size() > function->most) {
        reject(174, "The {} function cannot take {} argument(s).", name, arguments.size());
    }
    return function->translate(arguments);
}

Expression at_time_zone(const Expression& time, const Expression& zone) {
    if (!time.type.has_date() || time.type.kind == TypeKind::Date) {
        reject(8116, "Argument data type {} is invalid for argument 1 of AT TIME ZONE function.", type_name(time.type));
    }
    return converted({fmt::format("in_zone({}, {})", time.sql, text(zone)), datetimeoffset_type},
                     common_type(time.type, {TypeKind::DateTimeOffset}));
}

bool is_window_function(const std::string& name) {
    const Function* function = find_function(name);
    return function != nullptr && function->windowed;
}

}  // namespace scd::embedded
