#include "scd_core/pipeline/irregular.hpp"

#include <algorithm>

#include "scd_core/pipeline/ticks.hpp"
#include "scd_core/session/table_lock.hpp"
#include "scd_core/store/side_tables.hpp"

// Each query here gives members' keys as slots.
namespace scd {
namespace {

Sql repeated_in_source(const Reading& reading) {
    const SqlList key = reading.converted_key();
    return Sql(R"(
        SELECT {slots}
        FROM (SELECT {key} FROM {source} AS s) AS s
        WHERE EXISTS (SELECT 1 FROM #scd_found AS f WHERE {is_same_member})
        GROUP BY {slots}
        HAVING COUNT(*) > 1)",
               {{"slots", reading.binding.key.slots()},
                {"key", reading.binding.key.as_slots(key)},
                {"source", reading.rows()},
                {"is_same_member", are_equal(reading.binding.key.slots_in("f"), reading.binding.key.slots_in("s"))}});
}

// Without read committed snapshot, a scan can miss a row that a writer moves.
Sql present_after_all(const Reading& reading, const Sql& hint) {
    return Sql(R"(
        SELECT {slots}
        FROM #scd_found AS f
        WHERE f.scd_kind = {absent}
            AND EXISTS (SELECT 1 FROM {source} AS s WHERE {is_same_member}))",
               {{"slots", reading.binding.key.slots()},
                {"absent", EventKind::Absent},
                {"source", reading.rows({}, hint)},
                {"is_same_member", are_equal(reading.binding.key.slots_in("f"), reading.converted_key())}});
}

// Of the found row aliased f.
Sql speaks_for_member(const std::vector<ShapeCount>& answered) {
    return Sql("f.scd_shape <> {closed} AND f.scd_shape IN ({answered})",
               {{"closed", closed_version_shape}, {"answered", sql::list(answered, &ShapeCount::shape)}});
}

// Apart from the rows of its closed versions, a member must have been found once, and in an answered shape.
Sql not_found_once(const Binding& binding, const std::vector<ShapeCount>& answered) {
    return Sql(
        R"(
        SELECT {slots}
        FROM #scd_found AS f
        GROUP BY {slots}
        HAVING SUM(CASE WHEN {speaks} THEN 1 WHEN f.scd_shape = {closed} THEN 0 ELSE 2 END) <> 1)",
        {{"slots", binding.key.slots()}, {"speaks", speaks_for_member(answered)}, {"closed", closed_version_shape}});
}

// Of a closed version, aliased h: it lasts, and ends before the next one starts.
Sql is_in_sequence(const Binding& binding) {
    if (!binding[ValidFrom]) {
        return "1 = 1";
    }
    const auto tick = [&](Role date, const Sql& time) {
        return tick_of(binding.grain, time, binding[date]->type, binding.dialect);
    };
    return binding.definition.has_inclusive_ends()
               ? sql::all_of(
                     {tick(ValidFrom, "h.starts") + " <= h.ends", "h.ends < " + tick(ValidFrom, "h.next_start")})
               : sql::all_of({"h.starts < " + tick(ValidTo, "h.ends"), tick(ValidTo, "h.ends") + " <= h.next_start"});
}

// The planner would mend such a history, number it again, or refuse it.
Sql with_untidy_history(const Binding& binding) {
    const Sql id = binding.id_of("t");
    const Sql is_own = id + " = f.scd_key";
    SqlList is_sound{"f.scd_key IS NOT NULL", id + " IS NOT NULL",
                     sql::any_of({is_own, sql::is_not(sql::any_of({binding.is_open("t"), binding.is_flagged("t"),
                                                                   binding.has_bad_day("t")}))})};
    const bool has_sure_ids = binding.identity.is_numbered && binding.identity.column.identity && !binding.control;
    if (!has_sure_ids) {
        is_sound.push_back(Sql("COUNT(*) OVER (PARTITION BY {member}, {id}) = 1",
                               {{"member", sql::list(binding.key.in("t"))}, {"id", id}}));
    }
    for (const RoleField& number : binding.numbers()) {
        is_sound.push_back(
            number.field.in("t") + " = " +
            (number.spec.is_issued() ? "f." + Sql(number.spec.plan_column) : binding.along_member("ROW_NUMBER()")));
    }
    // Most members have only their current version, which then need not be sorted.
    const bool skips_own = has_sure_ids && binding.numbers().empty();
    const Sql start = start_of_version(binding);
    return Sql(
        R"(
        SELECT {slots}
        FROM (SELECT {key}, {start} AS starts, {end} AS ends,
                COALESCE({next_start}, f.scd_start) AS next_start,
                {is_own} AS is_own,
                {is_sound} AS is_sound
            FROM #scd_found AS f
            JOIN {versions} AS t ON {is_same_member}
            WHERE {is_wanted}) AS h
        WHERE {is_untidy})",
        {{"slots", binding.key.slots()},
         {"key", sql::list(binding.key.slots_in("f"))},
         {"start", start},
         {"end", binding.plain_time(ValidTo, "t")},
         {"next_start", binding.along_member(sql::call("LEAD", {start}))},
         {"is_own", sql::choose(is_own, 1, 0)},
         {"is_sound", sql::choose(sql::all_of(is_sound), 1, 0)},
         {"versions", binding.versions()},
         {"is_same_member", are_equal(binding.key.in("t"), binding.key.slots_in("f"))},
         {"is_wanted",
          sql::is_not(sql::any_of({"f.scd_shape = " + Sql(closed_version_shape), sql::only_if(skips_own, is_own)}))},
         {"is_untidy",
          sql::is_not(sql::all_of(
              {"h.is_sound = 1", sql::any_of({"h.is_own = 1", sql::subquery(is_in_sequence(binding))})}))}});
}

// Such a time is the true start of the current version. The first test leaves few rows to join; it is a CASE since the
// latest times lie past the memory's statistics, and would be taken for one row.
Sql with_late_memory(const Reading& reading, const Policy& policy, const std::vector<ShapeCount>& answered) {
    const BusinessKey& key = reading.binding.key;
    const Instant load_tick = policy.grain.floor(policy.load_time);
    Instant earliest = load_tick;
    for (const ShapeCount& each : answered) {
        earliest =
            each.has(HasVersion) && each.times[0] ? std::min(earliest, policy.grain.floor(*each.times[0])) : earliest;
    }
    return Sql(R"(
        SELECT {key}
        FROM #scd_found AS f
        JOIN {memory} AS m ON {is_same_member}
        WHERE f.scd_key IS NOT NULL AND CASE WHEN m.scd_time >= {earliest} THEN 1 ELSE 0 END = 1
            AND (m.scd_time >= {load_tick} OR m.scd_time >= {tick}))",
               {{"key", sql::list(key.slots_in("f"))},
                {"memory", memory_of(reading.binding)},
                {"is_same_member", are_equal(key.slots_in("m"), key.slots_in("f"))},
                {"earliest", earliest},
                {"load_tick", load_tick},
                {"tick", tick_of_change(reading, "f.scd_time")}});
}

}  // namespace

int64_t mark_irregular_members(Session& session, const Reading& reading, const Policy& policy,
                               const std::vector<ShapeCount>& answered, bool has_versions) {
    const Binding& binding = reading.binding;
    const auto some_have = [&](Trait trait) {
        return std::ranges::any_of(answered, [&](const ShapeCount& each) { return each.has(trait); });
    };
    session.create_temporary("#scd_irregular", binding.key.slot_declarations());
    int64_t members = 0;
    with_table_lock(Lock::WholeTable, some_have(IsAbsent) && binding.dialect.scans_can_miss_rows, [&](const Sql& hint) {
        const SqlList searches{not_found_once(binding, answered),
                               sql::only_if(has_versions, repeated_in_source(reading)),
                               sql::only_if(some_have(IsAbsent), present_after_all(reading, hint)),
                               sql::only_if(has_versions, with_untidy_history(binding)),
                               sql::only_if(some_have(HasVersion) && binding.remembers_starts(),
                                            with_late_memory(reading, policy, answered))};
        members = session.execute(sql::lines({"INSERT INTO #scd_irregular", sql::lines(searches, "UNION")}));
    });
    if (members > 0) {
        const Sql is_same_member = are_equal(binding.key.slots_in("i"), binding.key.slots_in("f"));
        session.execute(sql::update_rows("f", {{"scd_shape", irregular_shape}},
                                         "#scd_found AS f JOIN #scd_irregular AS i ON " + is_same_member));
    }
    return members;
}

}  // namespace scd
