#include "scd_core/pipeline/ticks.hpp"

#include "scd_core/sql/comparison.hpp"

namespace scd {
namespace {

using namespace std::chrono_literals;

Ticks shortest_step(const Grain& grain) { return grain.next(sql_epoch) - sql_epoch; }

Sql moved(const Grain& grain, const Sql& sign, const Sql& tick) {
    const int64_t ticks = shortest_step(grain).count();
    const Sql step = grain.is_day() ? "day, " + sign + "1"
                     : ticks < 10   ? "nanosecond, " + sign + (ticks * 100)
                                    : "microsecond, " + sign + (ticks / 10);
    return sql::call("DATEADD", {step, tick});
}

Sql cut(const Grain& grain, const Sql& time, const Dialect& dialect) {
    if (grain.is_day()) {
        return sql::as_plain_time(sql::cast(time, date_type), date_type, dialect);
    }
    Sql excess = sql::call("DATEPART", {"nanosecond", time});
    if (grain.step() < 1s) {
        excess += " % " + Sql(std::chrono::nanoseconds(grain.step()).count());
    }
    if (grain.is_in_thirds()) {
        excess = Sql("{past} - CASE WHEN {past} >= 7000000 THEN 7000000 WHEN {past} >= 3000000 THEN 3000000 ELSE 0 END",
                     {{"past", excess}});
    }
    const Sql within_second = sql::call("DATEADD", {"nanosecond", "-" + sql::subquery(excess), time});
    return grain.is_coarse()
               ? sql::call("DATEADD", {"second", "-" + sql::call("DATEPART", {"second", time}), within_second})
               : within_second;
}

}  // namespace

Sql tick_of(const Grain& grain, const Sql& time, const SqlType& given_as, const Dialect& dialect) {
    return grain.holds_all(Grain(given_as.has_date() ? given_as : datetime2_type)) ? time : cut(grain, time, dialect);
}

Sql next_tick(const Grain& grain, const Sql& tick) { return moved(grain, "", tick); }

Sql previous_tick(const Grain& grain, const Sql& tick, const Dialect& dialect) {
    const Sql earlier = moved(grain, "-", tick);
    return grain.is_in_thirds() ? cut(grain, earlier, dialect) : earlier;
}

}  // namespace scd
