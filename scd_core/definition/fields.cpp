#include "scd_core/definition/fields.hpp"

#include <algorithm>
#include <numeric>

#include "scd_core/definition/roles.hpp"
#include "scd_core/definition/syntax.hpp"
#include "scd_core/values/dates.hpp"
#include "scd_core/values/error.hpp"
#include "scd_core/values/text.hpp"

namespace scd {

SqlList BusinessKey::in(const Sql& alias) const {
    return sql::each(columns, [&](const Input& key) { return key.in(alias); });
}

SqlList BusinessKey::slots_in(const Sql& alias) const {
    return sql::each(columns, [&](const Input& key) { return key.slot_in(alias); });
}

bool BusinessKey::is_matched_by(const SqlList& expressions) const {
    std::vector<std::string> given;
    std::vector<std::string> own;
    std::ranges::transform(expressions, std::back_inserter(given),
                           [](const Sql& each) { return to_lower(bare_name(each).value_or("")); });
    std::ranges::transform(columns, std::back_inserter(own), [](const Input& each) { return to_lower(each.name); });
    return given.size() == own.size() && (given == own || !std::ranges::is_permutation(given, own));
}

Sql BusinessKey::slot_declarations() const {
    return sql::list(columns, [](const Input& key) { return sql::declaration(key.slot, key); });
}

Sql BusinessKey::as_slots(const SqlList& values) const {
    auto value = values.begin();
    return sql::list(columns, [&](const Input& key) { return sql::as(*value++, key.slot); });
}

bool BusinessKey::can_be_indexed() const {
    constexpr int widest_index_key = 890;  // SQL Server's 900 bytes, less a time
    constexpr int widest_fixed_type = 17;
    constexpr size_t most_index_columns = 15;  // and that time

    const int width = std::accumulate(begin(), end(), 0, [&](int sum, const Input& key) {
        const bool is_unbounded = key.type.length == max_length || key.type.kind == TypeKind::Variant;
        return sum + (is_unbounded            ? widest_index_key + 1
                      : key.type.has_length() ? key.type.length * (key.type.is_unicode() ? 2 : 1)
                                              : widest_fixed_type);
    });
    return width <= widest_index_key && size() <= most_index_columns;
}

SqlList BusinessKey::typed(std::string_view parameter, const std::string& text) const {
    // A key of one column may itself hold commas and quotes.
    Row values{text};
    try {
        values = size() == 1 ? values : parse_constants(text);
    } catch (const Error&) {
        values.clear();
    }
    if (values.size() != size()) {
        fail("@{} needs one value for each of {}. Put a value that holds a comma or a quote in quotes, as in SQL.",
             parameter, join(columns, ", ", &Input::name));
    }
    for (size_t at = 0; at < size(); ++at) {
        const std::string word = to_text(values[at]);
        values[at] = columns[at].type.is_temporal() ? Value(parse_timestamp(word)) : word;
    }
    return constants(values);
}

SqlList BusinessKey::constants(const Row& values) const {
    auto next = values.begin();
    return sql::each(columns, [&](const Input& column) {
        const Sql value = sql::value(*next++);
        // As a subquery it is converted once, and not for each row that it is compared with.
        return column.type.is_text() ? value
                                     : sql::subquery("SELECT " + sql::call("TRY_CAST", {sql::as(value, column.type)}));
    });
}

std::string BusinessKey::show(const Row& values) const {
    size_t next = 0;
    return join(columns, ", ", [&](const Input& key) {
        const Value& value = values.at(next++);
        const std::string_view quote = std::holds_alternative<std::string>(value) ? "'" : "";
        return fmt::format("{0} = {1}{2}{1}", key.shown, quote, shortened(to_text(value)));
    });
}

Sql are_equal(const SqlList& left, const SqlList& right) {
    auto other = right.begin();
    return sql::all_of(left, [&](const Sql& value) { return value + " = " + *other++; });
}

Sql are_not_null(const SqlList& values) {
    return sql::all_of(values, [](const Sql& value) { return value + " IS NOT NULL"; });
}

Sql Identity::is_special(const Sql& key) const {
    return exists() ? key + " IN " + sql::subquery(sql::list(special_keys)) : "1 = 0";
}

Sql Identity::is_ordinary(const Sql& key) const {
    return sql::all_of(special_keys,
                       [&](const Sql& special) { return sql::only_if(exists(), key + " <> " + special); });
}

SqlType Identity::shown_type() const {
    return !exists() || is_whole_number(column.type) ? bigint_type : nvarchar_type(400);
}

Sql Identity::shown(const Sql& key) const {
    return column.type.is_binary() ? sql::call("CONVERT", {shown_type(), key, 1}) : sql::cast(key, shown_type());
}

}  // namespace scd
