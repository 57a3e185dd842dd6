#include <algorithm>

#include "scd_core/embedded/translation/catalog_views.hpp"
#include "scd_core/embedded/translation/functions.hpp"
#include "scd_core/embedded/translation/server_facts.hpp"
#include "scd_core/embedded/translation/translator.hpp"
#include "scd_core/embedded/value_rules.hpp"
#include "scd_core/values/text.hpp"

namespace scd::embedded {
namespace {

bool is_among(const std::string& name, Words names) { return std::ranges::contains(names, name); }

SqlType sum_type(const SqlType& type) {
    if (!type.is_number() || type == bit_type) {
        reject(8117, "Operand data type {} is invalid for SUM or AVG.", type_name(type));
    }
    if (type.kind == TypeKind::Decimal) {
        return {.kind = TypeKind::Decimal, .precision = 38, .scale = type.scale};
    }
    return type.is_integer()                  ? common_type(type, int_type)
           : family_of(type) == Family::Exact ? SqlType{TypeKind::Money}
                                              : float_type;
}

// `over` is the window, if there is one.
Expression summary(const std::string& name, const std::string& quantifier, const Expression& value,
                   const std::string& over) {
    const std::string rest = "(" + quantifier + collated(value) + ")" + over;
    if (name == "MIN" || name == "MAX") {
        if (value.type == bit_type) {
            reject(8117, "Operand data type bit is invalid for {}.", name);
        }
        return derived(name + rest, value.type, {value});
    }
    Expression count{"count" + rest, name == "COUNT_BIG" ? bigint_type : int_type};
    if (name.starts_with("COUNT")) {
        return count;
    }
    const SqlType type = sum_type(value.type);
    const Expression total = fitted((family_of(type) == Family::Exact ? "exact_sum" : "sum") + rest, type);
    return name == "SUM" ? total : calculate('/', total, {"nullif(" + count.sql + ", 0)", int_type});
}

}  // namespace

Expression Translator::call(const std::string& name, Cursor& cursor) {
    Cursor inside = cursor.parenthesized();
    if (is_among(name, {"CAST", "TRY_CAST", "CONVERT", "TRY_CONVERT"})) {
        return conversion(name, inside);
    }
    if (is_among(name, {"COUNT", "COUNT_BIG", "MIN", "MAX", "SUM", "AVG"})) {
        return aggregate(name, inside, cursor);
    }
    Expressions arguments;
    if (name == "IIF") {
        arguments.push_back(condition(inside));
    } else if (is_among(name, {"DATEADD", "DATEDIFF", "DATEDIFF_BIG", "DATEPART", "DATENAME"})) {
        arguments.push_back(text_constant(to_lower(inside.take().unquoted())));
    } else if (!inside.done()) {
        arguments.push_back(value(inside));
    }
    while (inside.accept(",")) {
        arguments.push_back(value(inside));
    }
    inside.expect_end();
    std::optional<Expression> result = translate_function(name, arguments);
    if (!result) {
        return session_fact(name, arguments);
    }
    if (is_window_function(name)) {
        result->sql += window(cursor);
    }
    return *result;
}

Expression Translator::conversion(const std::string& name, Cursor& arguments) {
    constexpr int default_length = 30;
    Expression operand;
    SqlType type;
    int64_t style = 0;
    if (name.ends_with("CAST")) {
        operand = value(arguments);
        arguments.expect("AS");
        type = sql::take_type(arguments.rest, default_length);
    } else {
        type = sql::take_type(arguments.rest, default_length);
        arguments.expect(",");
        operand = value(arguments);
        style = arguments.accept(",") ? arguments.integer() : 0;
    }
    arguments.expect_end();
    if (const std::string order = batch_.options.get("DATEFORMAT");
        style == 0 && operand.type.is_text() && type.has_date()) {
        style = order == "DMY" ? 103 : order == "MDY" ? 101 : 0;
    }
    return converted(operand, type, name.starts_with("TRY") ? Purpose::TryCast : Purpose::Cast,
                     static_cast<int>(style));
}

Expression Translator::aggregate(const std::string& name, Cursor& arguments, Cursor& cursor) {
    const size_t read_before = scopes_.back().ungrouped.size();
    const bool distinct = arguments.accept_any({"ALL", "DISTINCT"}) == "DISTINCT";
    const bool counts_rows = name.starts_with("COUNT") && arguments.accept("*");
    const Expression operand = counts_rows ? Expression{"*", int_type} : value(arguments);
    arguments.expect_end();
    const bool windowed = cursor.at("OVER");
    if (!windowed) {
        scopes_.back().ungrouped.resize(read_before);
        scopes_.back().aggregates = true;
    }
    return summary(name, distinct ? "DISTINCT " : "", operand, windowed ? window(cursor) : "");
}

std::string Translator::window(Cursor& cursor) {
    cursor.expect("OVER");
    Cursor inside = cursor.parenthesized();
    std::string sql;
    for (const std::string_view clause : {"PARTITION", "ORDER"}) {
        if (inside.accept_all({clause, "BY"})) {
            std::string separator = fmt::format(" {} BY ", clause);
            do {
                sql += std::exchange(separator, ", ") + collated(value(inside));
                sql += inside.accept_any({"ASC", "DESC"}) == "DESC" ? " DESC" : "";
            } while (inside.accept(","));
        }
    }
    while (inside.peek().kind == sql::TokenKind::Number ||
           is_one_of(inside.peek(),
                     {"ROWS", "RANGE", "BETWEEN", "AND", "UNBOUNDED", "PRECEDING", "FOLLOWING", "CURRENT", "ROW"})) {
        sql += fmt::format(" {}", inside.take().text);
    }
    inside.expect_end();
    return " OVER (" + sql + ")";
}

Expression Translator::session_fact(const std::string& name, const Expressions& arguments) {
    std::optional<Expression> fact = server_fact(name, arguments, batch_);
    fact = fact ? fact : catalog_function(name, arguments);
    if (!fact) {
        unsupported("the function {}", name);
    }
    if (is_stored_) {
        unsupported("{} in a constraint, an index or a computed column", name);
    }
    return *fact;
}

}  // namespace scd::embedded
