#include "scd_core/load/spans.hpp"

#include "scd_core/base/text.hpp"
#include "scd_core/definition/conventions.hpp"

namespace scd {
namespace {

// Up to this many versions of a member, testing each against a fact is quicker than a search.
constexpr int64_t versions_worth_an_index = 100;

std::string tick_of(const Dimension& dimension, const std::optional<Field>& field) {
    const std::string time = dimension.plain_time(field, "t");
    const bool needs_cutting = dimension.grain.is_day() && field && field->type.kind != TypeKind::Date;
    return needs_cutting ? sql::as_plain_time(fmt::format("CAST({} AS date)", time), date_type, dimension.engine)
                         : time;
}

std::string exclusive_end(const Dimension& dimension) {
    if (!dimension.inclusive_ends) {
        return "CASE WHEN s.ends IS NULL OR s.ends > s.next_start THEN s.next_start ELSE s.ends END";
    }
    const int64_t ticks = (dimension.grain.next(sql_epoch) - sql_epoch).count();
    const std::string step = dimension.grain.is_day() ? "day, 1"
                             : ticks < 10             ? fmt::format("nanosecond, {}", ticks * 100)
                                                      : fmt::format("microsecond, {}", ticks / 10);
    return fmt::format(
        "CASE WHEN s.ends IS NULL OR s.ends >= s.next_start OR {} THEN s.next_start ELSE DATEADD({}, s.ends) END",
        is_next_tick(dimension, "s.ends", "s.next_start"), step);
}

std::string key_in(std::string_view alias, const Input& key) { return fmt::format("{}.scd_{}", alias, key.slot); }

}  // namespace

Spans::Spans(Session& session, const Dimension& dimension, const std::string& condition) {
    const std::string time_type = sql::finest_time(dimension.engine);
    const std::string keys = join(dimension.keys, ", ", [](const Input& key) { return "scd_" + key.slot; });
    session.create_temporary("#scd_spans", fmt::format("scd_key bigint NULL, scd_durable bigint NULL, scd_start {0} "
                                                       "NULL, scd_end {0} NULL, scd_place bigint NULL, {1}",
                                                       time_type, join(dimension.keys, ", ", [](const Input& key) {
                                                           return fmt::format("scd_{} {} NULL", key.slot,
                                                                              sql::declaration(key));
                                                       })));

    const std::string start = tick_of(dimension, dimension.valid_from);
    const std::string key = dimension.surrogate.in("t");
    const std::vector<std::string> columns{
        key + " AS surrogate",
        (dimension.durable_key ? dimension.durable_key->in("t") : "CAST(NULL AS bigint)") + " AS durable",
        fmt::format("COALESCE({}, CAST('00010101' AS {})) AS starts", start, time_type),
        fmt::format("CASE WHEN {} THEN NULL ELSE {} END AS ends", dimension.is_open("t"),
                    tick_of(dimension, dimension.valid_to)),
        dimension.along_member("LEAD(" + start + ")") + " AS next_start",
        dimension.along_member("ROW_NUMBER()") + " AS place",
        dimension.keys_as_slots("t")};
    session.execute(fmt::format(
        "INSERT INTO #scd_spans SELECT s.surrogate, s.durable, s.starts, {}, s.place, {} FROM (SELECT {} FROM {} AS t "
        "WHERE {} IS NOT NULL AND {}) AS s",
        exclusive_end(dimension), dimension.slot_list("s"), join(columns, ", "), versions_in_effect(dimension), key,
        condition));

    is_indexed_ =
        dimension.can_index_key() && session.count("SELECT MAX(scd_place) FROM #scd_spans") > versions_worth_an_index;
    if (is_indexed_) {
        session.warehouse().run_in_session(
            fmt::format("CREATE INDEX scd_by_start ON #scd_spans ({}, scd_start)", keys));
    }
}

std::string Spans::finds(const KeyMatcher& matches, const std::string& time) const {
    std::string member = matches([](const Input& key) { return key_in("v", key); });
    if (time.empty()) {
        return member;
    }
    const std::string has_started =
        !is_indexed_
            ? "v.scd_start <= " + time
            : fmt::format("v.scd_start = (SELECT MAX(w.scd_start) FROM #scd_spans AS w WHERE {} AND w.scd_start <= {})",
                          matches([](const Input& key) { return key_in("w", key); }), time);
    return fmt::format("{} AND {} AND (v.scd_end IS NULL OR {} < v.scd_end)", member, has_started, time);
}

}  // namespace scd
