#include "scd_core/definition/versions.hpp"

#include "scd_core/values/text.hpp"

namespace scd {

Sql versions_where(const Binding& binding, const Sql& condition) {
    return sql::lines({sql::as(binding.versions(), "t"), sql::where(condition)});
}

bool has_versions(Session& session, const Binding& binding, const Sql& condition) {
    return session.exists(versions_where(binding, condition));
}

Sql is_next_tick(const Grain& grain, const Sql& earlier, const Sql& later) {
    if (grain.is_day()) {
        return sql::call("DATEDIFF", {"day", earlier, later}) + " = 1";
    }
    // A datetime's ticks are 3 or 4 ms apart. The outer tests keep DATEDIFF from overflowing.
    const bool in_thirds = grain.next(sql_epoch) - sql_epoch != grain.step();
    const int64_t nanoseconds = in_thirds ? 4'000'000 : grain.step().count() * 100;
    const bool is_fine = nanoseconds < 1000;
    return Sql(R"(
        CASE WHEN {later} <= {earlier} OR DATEDIFF(day, {earlier}, {later}) > 1 THEN 0
            WHEN DATEDIFF(second, {earlier}, {later}) > {seconds} THEN 0
            WHEN DATEDIFF({unit}, {earlier}, {later}) <= {step} THEN 1 ELSE 0 END = 1)",
               {{"earlier", earlier},
                {"later", later},
                {"seconds", is_fine ? 1 : 60},
                {"unit", is_fine ? "nanosecond" : "microsecond"},
                {"step", is_fine ? nanoseconds : nanoseconds / 1000}});
}

Sql is_withdrawn(const Binding& binding, const Sql& alias) {
    return binding.definition.withdraws_rows() ? lasts_no_time(binding, alias) : "1 = 0";
}

Sql lasts_no_time(const Binding& binding, const Sql& alias) {
    if (!binding[ValidFrom]) {
        return "1 = 0";
    }
    const Sql start = binding.plain_time(ValidFrom, alias);
    const Sql end = binding.plain_time(ValidTo, alias);
    return binding.definition.has_inclusive_ends() ? is_next_tick(binding.grain, end, start) : end + " = " + start;
}

Sql versions_in_effect(const Binding& binding) {
    if (!binding.definition.withdraws_rows()) {
        return binding.versions();
    }
    return Sql(R"(
        (SELECT * FROM {versions} AS w
            WHERE {is_in_effect}))",
               {{"versions", binding.versions()}, {"is_in_effect", sql::is_not(is_withdrawn(binding, "w"))}});
}

Sql members_with_history(const Binding& binding, const Field& field) {
    const SqlList terms = sql::exact_order(field.operand("t"));
    SqlList disagreements = sql::each(terms, [](const Sql& term) { return "COUNT(DISTINCT " + term + ") > 1"; });
    disagreements.push_back("COUNT(" + terms[0] + ") BETWEEN 1 AND COUNT(*) - 1");
    return Sql(R"(
        SELECT {slots}
        FROM {versions} AS t
        GROUP BY {member}
        HAVING {disagree})",
               {{"slots", binding.key.as_slots(binding.key.in("t"))},
                {"versions", binding.versions()},
                {"member", sql::list(binding.key.in("t"))},
                {"disagree", sql::any_of(disagreements)}});
}

int64_t count_distinct(Session& session, const SqlList& values, const Sql& from) {
    if (values.size() == 1) {
        return session.number(select("COUNT_BIG(DISTINCT " + values[0] + ")", from));
    }
    size_t place = 0;
    const Sql named = sql::list(values, [&](const Sql& value) { return sql::as(value, sql::numbered("k", ++place)); });
    return session.count(sql::as(sql::subquery(select("DISTINCT " + named, from)), "members"));
}

std::string name_members(Session& session, const BusinessKey& key, const SqlList& values, const Sql& from) {
    // There are usually none. TOP would have the server plan to find some early, by nested loops.
    if (session.count(from) == 0) {
        return "";
    }
    std::vector<std::string> members;
    const Sql columns("DISTINCT TOP ({limit}) {values}",
                      {{"limit", members_shown + 1}, {"values", key.as_slots(values)}});
    session.query(select(columns, from).add_line("ORDER BY " + key.slots()), [&](const Row& row) {
        members.push_back(members.size() < members_shown ? key.show(row) : "and more");
    });
    return join(members, "; ");
}

std::string name_members(Session& session, const BusinessKey& key, const Sql& query) {
    return name_members(session, key, key.slots_in("named"), sql::as(sql::subquery(query), "named"));
}

}  // namespace scd
