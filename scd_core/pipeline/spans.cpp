#include "scd_core/pipeline/spans.hpp"

#include "scd_core/definition/versions.hpp"
#include "scd_core/pipeline/ticks.hpp"
#include "scd_core/sql/writes.hpp"

namespace scd {
namespace {

// Up to this many versions of a member, testing each against a fact is quicker than a search.
constexpr int64_t versions_worth_an_index = 100;

Sql tick_in(const Binding& binding, Role date) {
    const Sql time = binding.plain_time(date, "t");
    return binding.grain.is_day() && binding[date] ? tick_of(binding.grain, time, binding[date]->type, binding.dialect)
                                                   : time;
}

Sql exclusive_end(const Binding& binding) {
    if (!binding.definition.has_inclusive_ends()) {
        return "CASE WHEN s.ends IS NULL OR s.ends > s.next_start THEN s.next_start ELSE s.ends END";
    }
    return sql::choose(sql::any_of({"s.ends IS NULL", "s.ends >= s.next_start",
                                    is_next_tick(binding.grain, "s.ends", "s.next_start")}),
                       "s.next_start", next_tick(binding.grain, "s.ends"));
}

}  // namespace

// A fact table may have columns that are named like slots, and the caller's SQL does not qualify them.
SqlList Spans::key_in(const Sql& alias) const {
    return sql::each(binding_.key, [&](const Input& key) { return alias + ".scd_" + key.slot; });
}

Spans::Spans(Session& session, const Binding& binding, const Sql& condition) : binding_(binding) {
    const SqlType time = binding.dialect.finest_time();
    const Sql start = tick_in(binding, ValidFrom);
    const Identity& identity = binding.identity;
    SqlList declarations{identity.is_numbered ? "scd_key bigint NULL" : sql::declaration("scd_key", identity.column),
                         Sql("scd_start {time} NULL, scd_end {time} NULL, scd_place bigint NULL", {{"time", time}})};
    // Without dates, all but a member's latest version have ended at once.
    const Sql next_start = binding.is_flag_only() ? sql::cast(first_instant, time) : start;
    SqlList read{sql::as(binding.identity.in("t"), "surrogate"),
                 sql::as(sql::call("COALESCE", {start, sql::cast("'00010101'", time)}), "starts"),
                 sql::as(sql::choose(binding.is_open("t"), "NULL", tick_in(binding, ValidTo)), "ends"),
                 sql::as(binding.along_member(sql::call("LEAD", {next_start})), "next_start"),
                 sql::as(binding.along_member("ROW_NUMBER()"), "place")};
    sql::Settings columns{{"scd_key", "s.surrogate"},
                          {"scd_start", "s.starts"},
                          {"scd_end", exclusive_end(binding)},
                          {"scd_place", "s.place"}};
    const auto copy = [&](const Field& field, const Sql& name) {
        declarations.push_back(sql::declaration(name, field));
        read.push_back(sql::as(field.in("t"), name));
        columns.push_back({name, "s." + name});
    };
    for (const Input& key : binding.key) {
        copy(key, "scd_" + key.slot);
    }
    for (const RoleField& number : binding.numbers()) {
        if (number.spec.is_issued()) {
            copy(number.field, number.spec.plan_column);
        }
    }
    const Sql fill =
        sql::insert_rows("#scd_spans", columns,
                         Sql(R"(
                             (SELECT {read}
                                 FROM {versions} AS t
                                 WHERE {is_wanted}) AS s)",
                             {{"read", sql::list(read)},
                              {"versions", versions_in_effect(binding)},
                              {"is_wanted", sql::all_of({binding.identity.in("t") + " IS NOT NULL", condition})}}));
    session.create_temporary("#scd_spans", sql::list(declarations));
    session.execute(fill);

    is_indexed_ = binding.dialect.has_indexes && binding.key.can_be_indexed() &&
                  session.number("SELECT MAX(scd_place) FROM #scd_spans") > versions_worth_an_index;
    const Sql indexed = sql::list(binding.key, [](const Input& key) { return "scd_" + key.slot; }) + ", scd_start";
    if (is_indexed_ && binding.dialect.snapshots_forbid_indexing) {
        session.drop_temporary("#scd_spans");
        session.create_temporary("#scd_spans", sql::list(declarations), indexed);
        session.execute(fill);
    } else if (is_indexed_) {
        session.index_temporary("#scd_spans", indexed);
    }
}

Sql Spans::finds(const KeyMatcher& matches, const Sql& time) const {
    if (time.empty()) {
        return sql::all_of({matches(key_in("v")), sql::only_if(binding_.is_flag_only(), "v.scd_end IS NULL")});
    }
    const Sql is_latest_begun(R"(
        v.scd_start = (SELECT MAX(w.scd_start) FROM #scd_spans AS w
            WHERE {is_same_member} AND w.scd_start <= {time}))",
                              {{"is_same_member", matches(key_in("w"))}, {"time", time}});
    return sql::all_of({matches(key_in("v")), is_indexed_ ? is_latest_begun : "v.scd_start <= " + time,
                        sql::any_of({"v.scd_end IS NULL", time + " < v.scd_end"})});
}

}  // namespace scd
