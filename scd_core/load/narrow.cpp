#include "scd_core/load/narrow.hpp"

#include "scd_core/base/text.hpp"
#include "scd_core/sql/quoting.hpp"

namespace scd {
namespace {

// The version, aliased t, already holds what the source has for the group.
void require_same(const Dimension& dimension, Group group, std::vector<std::string>& conditions) {
    for (const Input* input : dimension.inputs_of(group)) {
        const sql::Conversion conversion = conversion_of(dimension, *input);
        conditions.push_back(sql::same(input->operand("t"), conversion.comparable));
        if (sql::Operand whole = input->uncut_source; !whole.sql.empty()) {
            // A stored value that equals the whole column is short enough to equal its cut form too.
            whole.sql = fmt::format("s.{}_uncut", input->slot);
            conditions.back() = sql::any_of({sql::same(input->operand("t"), whole), conditions.back()});
        }
        if (!conversion.fails.empty() && !input->type.is_text()) {
            conditions.push_back(sql::is_not(conversion.fails));
        }
    }
}

// What holds for every version of an unchanged member.
std::vector<std::string> settled_version(const Dimension& dimension) {
    std::vector<std::string> conditions;
    require_same(dimension, Type1, conditions);
    for (const auto& number : {dimension.version_number, dimension.durable_key}) {
        if (number) {
            conditions.push_back(number->in("t") + " IS NOT NULL");
        }
    }
    return conditions;
}

std::vector<std::string> live_version(const Dimension& dimension) {
    std::vector<std::string> conditions;
    for (const auto& flag : {dimension.deleted_flag, dimension.inferred_flag}) {
        if (flag) {
            conditions.push_back(sql::is_not(is_set(flag, "t")));
        }
    }
    return conditions;
}

std::vector<std::string> settled_current_version(const Dimension& dimension, bool compares_type0) {
    std::vector<std::string> conditions = live_version(dimension);
    conditions.push_back(dimension.keys[0].in("t") + " IS NOT NULL");
    for (const Input& key : dimension.keys) {
        if (const std::string fails = conversion_of(dimension, key).fails; !fails.empty()) {
            conditions.push_back(sql::is_not(fails));
        }
    }
    require_same(dimension, Type2, conditions);
    require_same(dimension, Type1Current, conditions);
    if (compares_type0) {
        require_same(dimension, Type0, conditions);
    }
    const std::vector<std::string> on_every_version = settled_version(dimension);
    conditions.insert(conditions.end(), on_every_version.begin(), on_every_version.end());
    return conditions;
}

sql::Operand prepared(const Dimension& dimension, const Input& input) {
    return sql::prepare(input.source, input.type, dimension.date_order);
}

sql::Operand prepared_change_time(const Dimension& dimension) {
    return sql::prepare(dimension.change_time.value(), datetime2_type, dimension.date_order);
}

}  // namespace

std::string mapped_source(const Dimension& dimension, std::string_view more_columns, std::string_view hint) {
    std::string columns = join(dimension.inputs(), ", ", [&](const Input* input) {
        return fmt::format("{} AS {}", input->source.sql.empty() ? "NULL" : prepared(dimension, *input).sql,
                           input->slot);
    });
    for (const Input& input : dimension.attributes) {
        if (!input.source.sql.empty() && !input.uncut_source.sql.empty()) {
            columns += fmt::format(", {} AS {}_uncut", input.uncut_source.sql, input.slot);
        }
    }
    columns += dimension.change_time ? fmt::format(", {} AS scd_time", prepared_change_time(dimension).sql) : "";
    columns += dimension.watermark ? fmt::format(", {} AS scd_mark", dimension.watermark->sql) : "";
    const std::string kind =
        dimension.delete_when.empty() ? "0" : fmt::format("CASE WHEN {} THEN 1 ELSE 0 END", dimension.delete_when);
    const bool skips_deletes = !dimension.delete_when.empty() && dimension.deletes == Deletes::Ignore;
    return fmt::format("(SELECT {}{}, {} AS scd_kind FROM {}{}{})", columns, more_columns, kind, dimension.source, hint,
                       skips_deletes ? " WHERE " + kind + " = 0" : "");
}

sql::Operand mapped_value(const Dimension& dimension, const Input& input) {
    sql::Operand value = prepared(dimension, input);
    value.sql = "s." + input.slot;
    return value;
}

sql::Operand mapped_change_time(const Dimension& dimension) {
    return {"s.scd_time", prepared_change_time(dimension).type};
}

sql::Conversion conversion_of(const Dimension& dimension, const Input& input) {
    return (input.is_key() ? sql::convert_key : sql::convert)(mapped_value(dimension, input), input, dimension.engine);
}

std::string source_key_matches(const Dimension& dimension, const std::function<std::string(const Input&)>& keys) {
    return join(dimension.keys, " AND ",
                [&](const Input& key) { return keys(key) + " = " + conversion_of(dimension, key).stored.sql; });
}

std::string narrowing_query(const Dimension& dimension, const Value& watermark) {
    const std::string source = mapped_source(dimension);
    const std::string versions = dimension.versions();
    const std::string matches = source_key_matches(dimension, [](const Input& key) { return key.in("t"); });
    const std::string source_keys = join(dimension.keys, ", ", [&](const Input& key) {
        return fmt::format("{} AS {}", conversion_of(dimension, key).stored.sql, key.slot);
    });
    // A deleted member may come back with the mark that it always had, and may have been inferred meanwhile.
    const std::string has_returned = dimension.deletes == Deletes::Ignore
                                         ? ""
                                         : fmt::format(" OR {} IS NULL OR {}", dimension.keys[0].in("t"),
                                                       sql::is_not(sql::all_of(live_version(dimension))));
    const std::string is_recent = is_null(watermark) ? ""
                                                     : fmt::format(" AND (s.scd_mark >= {} OR s.scd_mark IS NULL{})",
                                                                   sql::literal(watermark), has_returned);

    // Copies of a key may disagree in a Type 0 column alone, whose changes are otherwise of no interest.
    const bool compares_type0 = dimension.policy().refuses_type0_changes || !is_null(watermark);

    std::string query =
        fmt::format("SELECT {}, 0 AS scd_absent FROM {} AS s LEFT JOIN {} AS t ON {} AND {} WHERE {}{}", source_keys,
                    source, versions, matches, dimension.is_current("t"),
                    sql::is_not(sql::all_of(settled_current_version(dimension, compares_type0))), is_recent);
    if (!compares_type0 && !dimension.inputs_of(Type0).empty()) {
        query += fmt::format(
            " UNION ALL SELECT {0}, 0 FROM (SELECT {1} FROM {2} AS s) AS copies GROUP BY {0} HAVING COUNT(*) > 1",
            dimension.slot_list(""), source_keys, source);
    }
    // Another loader may have left old versions behind when it overwrote a column.
    if (const auto settled = settled_version(dimension); !settled.empty() && dimension.valid_to && is_null(watermark)) {
        query +=
            fmt::format(" UNION ALL SELECT {}, 0 FROM {} AS s JOIN {} AS t ON {} WHERE NOT ({}) AND {}", source_keys,
                        source, versions, matches, dimension.is_open("t"), sql::is_not(sql::all_of(settled)));
    }
    if (dimension.deletes != Deletes::Ignore) {
        query += fmt::format(
            " UNION ALL SELECT {}, 1 FROM {} AS t WHERE {} AND {} AND {} AND NOT EXISTS (SELECT 1 FROM {} AS s WHERE "
            "{})",
            dimension.key_list("t"), versions, dimension.is_current("t"), sql::all_of(live_version(dimension)),
            join(dimension.keys, " AND ", [](const Input& key) { return key.in("t") + " IS NOT NULL"; }), source,
            matches);
    }
    return query;
}

}  // namespace scd
