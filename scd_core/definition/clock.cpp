#include "scd_core/definition/clock.hpp"

namespace scd {
namespace {

constexpr SqlType zoned_type{.kind = TypeKind::DateTimeOffset, .scale = 7};

constexpr std::string_view asks_for_zone =
    "and this server does not tell its time zone. Name it in the definition, as in @Clock = 'Pacific Standard Time'";

Sql has_offset(const Sql& text) {
    return Sql("(RIGHT({text}, 1) IN ('Z', 'z') OR CHARINDEX('+', {text}) > 0 OR CHARINDEX('-', {text}, 12) > 0)",
               {{"text", text}});
}

Sql in_zone(const Sql& time, const std::string& zone) {
    return sql::subquery(time + " AT TIME ZONE " + sql::value(zone));
}

}  // namespace

Clock::Clock(Session& session, const Binding& binding)
    : session_(session),
      named_(binding.definition.clock == "LOCAL" ? "" : binding.definition.clock),
      keeps_utc_(is_utc() || binding.definition.has_zoned_source ||
                 (binding[ValidFrom] && binding[ValidFrom]->type.kind == TypeKind::DateTimeOffset)) {
    if (named_.empty() || is_utc()) {
        wall_ = session.warehouse().clock();
        wall_ = is_utc() ? Timestamp{wall_.utc(), std::chrono::minutes(0)} : wall_;
    } else {
        wall_ = std::get<Timestamp>(session.value("SELECT SYSDATETIMEOFFSET() AT TIME ZONE " + sql::value(named_)));
    }
    now_ = std::chrono::floor<std::chrono::microseconds>(keeps_utc_ ? wall_.utc() : wall_.local);
}

const std::string& Clock::zone() {
    if (!zone_) {
        zone_ = named_.empty() ? session_.warehouse().zone() : named_;
    }
    return *zone_;
}

Sql Clock::moved(const Sql& time, const SqlType& type) {
    Sql plain = sql::as_plain_time(time, type, session_.dialect());
    if (!needs_zone(type.kind == TypeKind::DateTimeOffset) || zone() == "UTC") {
        return plain;
    }
    if (zone().empty()) {
        fail("Times with and without an offset meet here, {}.", asks_for_zone);
    }
    return sql::as_plain_time(in_zone(keeps_utc_ ? plain : time, zone()), keeps_utc_ ? zoned_type : datetime2_type,
                              session_.dialect());
}

Instant Clock::on_timeline(const Timestamp& time) {
    if (!needs_zone(time.offset.has_value())) {
        return time.utc();
    }
    return to_instant(session_.value("SELECT " + moved(sql::value(time), time.offset ? zoned_type : datetime2_type)))
        .value();
}

sql::Conversion Clock::on_timeline(const sql::Operand& time) {
    if (time.type.has_date()) {
        const sql::Operand result{moved(time.sql, time.type), datetime2_type};
        return {result, result};
    }
    sql::Conversion read = sql::convert(time, {{"", zoned_type}}, session_.dialect());
    // Text without an offset is read as if it had +00:00, so this is its wall clock.
    Sql result = sql::as_plain_time(read.stored.sql, zoned_type, session_.dialect());
    if (!is_utc() && zone() != "UTC") {
        const Sql is_zoned = has_offset(time.type.is_text() ? time.sql : sql::cast(time.sql, {TypeKind::VarChar, 64}));
        if (zone().empty()) {
            read.fail_also({keeps_utc_ ? time.sql + " IS NOT NULL AND NOT " + is_zoned : is_zoned,
                            fmt::format("has {} offset, {}", keeps_utc_ ? "no" : "an", asks_for_zone)});
        } else {
            result = sql::choose(is_zoned, moved(read.stored.sql, zoned_type), moved(result, datetime2_type));
        }
    }
    read.stored = read.comparable = {result, datetime2_type};
    return read;
}

}  // namespace scd
