#include "scd_core/procedures/extracts.hpp"

#include <map>

#include "scd_core/definition/versions.hpp"
#include "scd_core/values/text.hpp"

namespace scd {
namespace {

// By time, the ways in which the source spells it.
std::map<Instant, SqlList> read_change_times(Session& session, const Reading& reading, Clock& clock) {
    const sql::Operand& raw = reading.source.change_time;
    const sql::Conversion time = clock.on_timeline(reading.prepared_change_time());
    Value spelling;
    std::optional<Instant> instant;
    bool is_unreadable = false;
    std::map<Instant, SqlList> times;
    std::vector<std::string> unreadable;
    session.each({{"s.scd_raw", &spelling},
                  {time.stored.sql, &instant},
                  {time.fails.empty() ? Sql(0) : sql::choose(time.fails, 1, 0), &is_unreadable}},
                 Sql("(SELECT DISTINCT scd_raw, scd_time FROM {source} AS s) AS s",
                     {{"source", reading.rows({sql::as(raw.sql, "scd_raw")})}}),
                 [&] {
                     if (!instant || is_unreadable) {
                         unreadable.push_back(shortened(to_text(spelling)));
                     } else {
                         // The log keeps microseconds.
                         times[std::chrono::floor<std::chrono::microseconds>(*instant)].push_back(
                             raw.type.has_date() ? sql::cast(sql::value(spelling), raw.type) : sql::value(spelling));
                     }
                 });
    if (!unreadable.empty()) {
        fail(
            "Some source rows belong to no extract, since their @ChangeTime is no clear date: {}. Correct them, or "
            "define @DateOrder.",
            unreadable[0]);
    }
    return times;
}

}  // namespace

std::vector<Extract> find_pending_extracts(Session& session, const Reading& reading, Run& run,
                                           const std::optional<Timestamp>& as_of, bool restates) {
    session.begin_step("list extracts");
    const std::set<Instant> loaded =
        restates || !has_versions(session, reading.binding) ? std::set<Instant>() : run.log.times_loaded_whole();
    const Instant last =
        as_of ? std::chrono::floor<std::chrono::microseconds>(run.clock.on_timeline(*as_of)) : last_instant;
    const bool picks_one = restates && as_of;
    std::vector<Extract> extracts;
    for (const auto& [time, spellings] : read_change_times(session, reading, run.clock)) {
        if (time > last || loaded.contains(time) || (picks_one && time != last)) {
            continue;
        }
        if (time > run.policy.latest_change_time) {
            fail(
                "The extract of {} is more than a day past the warehouse's clock. Correct it, or pass @AllowFuture = "
                "'Y'.",
                format_timestamp({time}));
        }
        extracts.push_back({time, reading.source.change_time.sql + " IN " + sql::subquery(sql::list(spellings))});
    }
    if (picks_one && extracts.empty()) {
        fail("The source has no extract of {}.", format_timestamp(*as_of));
    }
    return extracts;
}

Report naming_extract(const Extract& extract, const std::function<Report()>& load) {
    const auto named = [&](const Error& error) {
        return fmt::format("In the extract of {}: {}", format_timestamp({extract.time}), error.what());
    };
    try {
        return load();
    } catch (const WarehouseError& error) {
        throw WarehouseError(error.number, named(error));
    } catch (const Error& error) {
        if (ends_the_call(error)) {
            throw;
        }
        throw Error(named(error));
    }
}

}  // namespace scd
