#include "scd_core/pipeline/horizons.hpp"

#include "scd_core/pipeline/capture.hpp"
#include "scd_core/store/side_tables.hpp"

namespace scd {
namespace {

// Times that are this far apart lie in different ticks.
Sql moved_a_step(const Grain& grain, const Sql& time, int steps) {
    return sql::call("DATEADD", {grain.is_day() ? "day" : grain.is_coarse() ? "minute" : "second", steps, time});
}

Sql find_last_states(const Binding& binding, const Sql& is_valid) {
    const Sql is_its_memory = are_equal(binding.key.slots_in("m"), binding.key.slots_in("e"));
    return Sql(R"(
        INSERT INTO #scd_horizons (scd_member, {slots}, scd_time, scd_reads_all)
        SELECT e.scd_member, {key},
            (SELECT TOP (1) m.scd_time FROM {memory} AS m
                WHERE {is_earlier_state}
                ORDER BY m.scd_time DESC), 0
        FROM (SELECT scd_member, {slots}, MIN(scd_time) AS scd_first
            FROM #scd_rows
            GROUP BY scd_member, {slots}
            HAVING MIN(scd_time) > {long_ago}) AS e
        WHERE (SELECT MAX(m.scd_time) FROM {memory} AS m WHERE {is_its_memory}) < {time_of_forgetting})",
               {{"slots", binding.key.slots()},
                {"key", sql::list(binding.key.slots_in("e"))},
                {"memory", memory_of(binding)},
                {"is_earlier_state", sql::all_of({is_its_memory, is_valid, "m.scd_kind = " + Sql(EventKind::State),
                                                  "m.scd_time <= " + moved_a_step(binding.grain, "e.scd_first", -1),
                                                  "m.scd_time > " + Sql(sql_epoch)})},
                {"long_ago", sql_epoch},
                {"is_its_memory", is_its_memory},
                {"time_of_forgetting", time_of_forgetting}});
}

// The member's version that starts at the horizon, aliased t.
Sql version_at_horizon(const Binding& binding) {
    return sql::all_of(
        {are_equal(binding.key.in("t"), binding.key.slots_in("h")), binding[ValidFrom]->in("t") + " = h.scd_start"});
}

Sql find_their_versions(const Binding& binding) {
    const RoleField start{ValidFrom, spec_of(ValidFrom), binding[ValidFrom].value()};
    SqlList holds_state{version_at_horizon(binding), binding.is_real("t"),
                        binding.plain_time(ValidFrom, "t") + " <= h.scd_time",
                        sql::any_of({binding.is_open("t"), binding.plain_time(ValidTo, "t") +
                                                               " >= " + moved_a_step(binding.grain, "h.scd_time", 1)})};
    for (const RoleField& number : binding.numbers()) {
        holds_state.push_back(number.field.in("t") + " IS NOT NULL");
    }
    return Sql(R"(
        UPDATE h
        SET scd_start = (SELECT MAX({start}) FROM {versions} AS t
            WHERE {is_same_member} AND {start} <= {time})
        FROM #scd_horizons AS h;
        DELETE h FROM #scd_horizons AS h
        WHERE (SELECT COUNT(*) FROM {versions} AS t
            WHERE {holds_state}) <> 1)",
               {{"start", start.field.in("t")},
                {"versions", binding.versions()},
                {"is_same_member", are_equal(binding.key.in("t"), binding.key.slots_in("h"))},
                {"time", start.stored("h.scd_time")},
                {"holds_state", sql::all_of(holds_state)}});
}

// A delete can take an event back, and with it the Type 1 values that it brought.
Sql find_overwrites(const Binding& binding) {
    const std::vector<const Input*> inputs = binding.inputs_of(Type1);
    const Sql is_same =
        sql::all_of(inputs, [](const Input* input) { return sql::same(input->operand("t"), input->captured("r")); });
    return sql::only_if(!inputs.empty(), Sql(R"(
        UPDATE #scd_horizons
        SET scd_reads_all = 1
        WHERE scd_member IN (SELECT h.scd_member
            FROM #scd_horizons AS h
            JOIN #scd_rows AS r ON r.scd_member = h.scd_member
            JOIN {versions} AS t ON {is_at_horizon}
            WHERE r.scd_kind > 0 OR {differs}))",
                                             {{"versions", binding.versions()},
                                              {"is_at_horizon", version_at_horizon(binding)},
                                              {"differs", sql::is_not(is_same)}}));
}

}  // namespace

Horizons::Horizons(Session& session, const Binding& binding, const Sql& is_valid) : binding_(binding) {
    session.create_temporary("#scd_horizons", sql::list({"scd_member bigint NULL", binding.key.slot_declarations(),
                                                         "scd_time " + Sql(binding.dialect.finest_time()) + " NULL",
                                                         sql::declaration("scd_start", binding[ValidFrom].value()),
                                                         "scd_reads_all int NULL"}));
    session.execute(
        sql::statements({find_last_states(binding, is_valid), find_their_versions(binding), find_overwrites(binding)}));
}

Sql Horizons::is_recalled() const {
    return "m.scd_time >= " + sql::call("COALESCE", {moved_a_step(binding_.grain, "h.scd_time", -1),
                                                     sql::cast("'00010101'", binding_.dialect.finest_time())});
}

Sql Horizons::starts(const char* comparison) const {
    return binding_[ValidFrom]->in("t") + " " + comparison + " h.scd_start";
}

}  // namespace scd
