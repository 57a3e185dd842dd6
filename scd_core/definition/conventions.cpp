#include "scd_core/definition/conventions.hpp"

#include "scd_core/definition/versions.hpp"
#include "scd_core/values/text.hpp"

namespace scd {
namespace {

// True if the open end fits.
bool check_open_end(Session& session, const Binding& binding, Instant now, Problems& problems) {
    const Field& field = binding[ValidTo].value();
    const bool is_yyyymmdd = !field.type.has_date();
    const Sql end = field.in("t");
    const std::string table = binding.target.name.shown();
    const Sql is_declared = has_value(end, binding.stored_open_end());
    // A change dated far ahead also ends a version there, but then another version starts.
    const Sql looks_open(R"(
        {end_time} >= {far_ahead} AND {is_not_declared}
        AND NOT EXISTS (SELECT 1 FROM {versions} AS n WHERE {is_same_member} AND {next_start} >= {end}))",
                         {{"end", end},
                          {"end_time", is_yyyymmdd ? binding.plain_time(ValidTo, "t") : end},
                          {"far_ahead", now + beyond_real_ends},
                          {"is_not_declared", sql::is_not(is_declared)},
                          {"versions", binding.versions()},
                          {"is_same_member", are_equal(binding.key.in("n"), binding.key.in("t"))},
                          {"next_start", binding[ValidFrom].value().in("n")}});
    const auto occurs = [&](const Sql& condition) { return has_versions(session, binding, condition); };
    for (const Role date : {ValidFrom, ValidTo}) {
        const Sql is_odd = binding.has_bad_day(date, "t");
        if (const auto odd = is_odd.empty() ? std::nullopt : commonest(session, binding, *binding[date], is_odd)) {
            problems.add("{} holds {}, which is no date as yyyymmdd.{}", binding[date]->shown, to_text(*odd),
                         date == ValidTo ? " For current versions, use NULL or a day such as 99991231." : "");
            return false;
        }
    }
    if (const auto other = commonest_time(session, binding, ValidTo, looks_open);
        other && (!binding.open_end || other->utc() < binding.open_end || !occurs(is_declared))) {
        problems.add("Current versions in {0} end at {1}. Say so: @OpenEnd = '{1}'.", table, format_timestamp(*other));
        return false;
    }
    if (binding.open_end && !binding.control && occurs(end + " IS NULL") && !occurs(is_declared)) {
        problems.add("Current versions in {} end at NULL. Leave @OpenEnd out.", table);
        return false;
    }
    return true;
}

void check_flag(Session& session, const Binding& binding, Problems& problems) {
    const Field& field = binding[CurrentFlag].value();
    const Sql flag = field.in("t");
    const Sql is_on = has_value(flag, binding.flag_on);
    const Sql is_open = binding.is_flag_only() ? has_highest_key(binding) : binding.is_open("t");
    const Sql has_row = binding.control ? "t.scd_control_key IS NOT NULL" : "1 = 1";
    const auto occurs = [&](const Sql& condition) {
        return has_versions(session, binding, sql::all_of({has_row, condition}));
    };
    if (occurs(sql::is_not(sql::any_of({is_on, has_value(flag, binding.flag_off), flag + " IS NULL"}))) ||
        (!occurs(sql::all_of({is_open, is_on})) && occurs(is_open) && (!binding.is_flag_only() || occurs(is_on)))) {
        const auto usual = [&](const Sql& condition) {
            const auto value = commonest(session, binding, field, sql::all_of({has_row, condition}));
            return std::string(trim(to_text(value.value_or(Null()))));
        };
        problems.add(
            "The values of {} do not fit @FlagValues = '{}'. Most open versions have {}, and most closed ones {}.",
            field.name, binding.definition.flag_values.text, usual(is_open), usual(sql::is_not(is_open)));
    }
}

}  // namespace

std::optional<Value> commonest(Session& session, const Binding& binding, const Field& field, const Sql& condition) {
    Value value;
    const bool is_found =
        session.read(SelectList{{field.in("t"), &value}}.top(1),
                     Sql(R"(
                         {versions}
                         GROUP BY {value}
                         ORDER BY COUNT(*) DESC)",
                         {{"versions", versions_where(binding, condition)}, {"value", field.in("t")}}));
    return is_found ? std::optional(value) : std::nullopt;
}

std::optional<Timestamp> commonest_time(Session& session, const Binding& binding, Role date, const Sql& condition) {
    const std::optional<Value> value = commonest(session, binding, binding[date].value(), condition);
    if (!value || is_null(*value)) {
        return std::nullopt;
    }
    return binding[date]->type.has_date() ? std::get<Timestamp>(*value) : parse_timestamp(to_text(*value));
}

Sql has_highest_key(const Binding& binding) {
    return Sql("{key} IN (SELECT MAX({other_key}) FROM {versions} AS n GROUP BY {member})",
               {{"key", binding.identity.in("t")},
                {"other_key", binding.identity.in("n")},
                {"versions", binding.versions()},
                {"member", sql::list(binding.key.in("n"))}});
}

void check_ends(Session& session, const Binding& binding, Problems& problems) {
    const Joints joints = count_joints(session, binding);
    const bool is_inclusive = binding.definition.has_inclusive_ends();
    const int64_t fitting = is_inclusive ? joints.one_tick_apart : joints.equal;
    const auto ask_for = [&](std::string_view when, std::string_view settings) {
        problems.add("In {} a version ends {} the next one starts. Say so: {}.", binding.target.name.shown(), when,
                     settings);
    };
    if (is_inclusive && joints.equal > fitting) {
        ask_for("when", "@EndDate = 'EXCLUSIVE'");
    } else if (joints.one_tick_apart > fitting) {
        ask_for("one tick before", "@EndDate = 'INCLUSIVE'");
    } else if (joints.one_second_apart > std::max(fitting, joints.one_tick_apart)) {
        ask_for("the second before", "@EndDate = 'INCLUSIVE', @Grain = 'SECOND'");
    } else if (joints.one_day_apart > fitting) {
        ask_for("the day before", "@EndDate = 'INCLUSIVE', @Grain = 'DAY'");
    }
}

Joints count_joints(Session& session, const Binding& binding) {
    const Grain& grain = binding.grain;
    Joints joints;
    SelectList counts{
        {sql::count_if(grain.is_day() ? "DATEDIFF(day, j.ends, j.next_start) = 0" : "j.ends = j.next_start"),
         &joints.equal},
        {sql::count_if(is_next_tick(grain, "j.ends", "j.next_start")), &joints.one_tick_apart},
        {sql::count_if("j.ends IS NULL OR j.ends > j.next_start"), &joints.overlapping}};
    if (grain.step() < std::chrono::seconds(1)) {
        counts.add(sql::count_if(R"(
            CASE WHEN DATEDIFF(day, j.ends, j.next_start) IN (0, 1)
                THEN DATEDIFF(second, j.ends, j.next_start) END = 1)"),
                   &joints.one_second_apart);
    }
    if (!grain.is_day()) {
        counts.add(sql::count_if(R"(
            DATEDIFF(day, j.ends, j.next_start) = 1
            AND j.ends = CAST(j.ends AS date) AND j.next_start = CAST(j.next_start AS date))"),
                   &joints.one_day_apart);
    }
    session.read(counts,
                 Sql(R"(
                     (SELECT {end} AS ends,
                             {next_start} AS next_start
                         FROM {versions} AS t) AS j
                     WHERE j.next_start IS NOT NULL)",
                     {{"end", binding.plain_time(ValidTo, "t")},
                      {"next_start", binding.along_member(sql::call("LEAD", {binding.plain_time(ValidFrom, "t")}))},
                      {"versions", versions_in_effect(binding)}}));
    return joints;
}

void check_conventions(Session& session, const Binding& binding, Instant now, Problems& problems) {
    if (binding.control) {
        if (const int64_t rows = session.count(versions_where(binding, "t.scd_control_key IS NULL"))) {
            problems.add("For {} of {} there is no row in {}. Add what is missing first.", counted(rows, "row"),
                         binding.target.name.shown(), binding.control->name.shown());
        }
    }
    // The flag is judged by which versions are open.
    if ((!binding[ValidTo] || check_open_end(session, binding, now, problems)) && binding[CurrentFlag] &&
        (binding[ValidTo] || binding.identity.is_numbered)) {
        check_flag(session, binding, problems);
    }
}

}  // namespace scd
