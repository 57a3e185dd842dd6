#include "scd_core/definition/clock.hpp"

#include "scd_core/sql/quoting.hpp"

namespace scd {
namespace {

constexpr SqlType zoned_type{.kind = TypeKind::DateTimeOffset, .scale = 7};

constexpr std::string_view asks_for_zone =
    "and this server does not tell its time zone. Name it in the definition, as in @Clock = 'Pacific Standard Time'";

std::string has_offset(const std::string& text) {
    return fmt::format("(RIGHT({0}, 1) IN ('Z', 'z') OR CHARINDEX('+', {0}) > 0 OR CHARINDEX('-', {0}, 12) > 0)", text);
}

}  // namespace

Clock::Clock(Session& session, const Dimension& dimension)
    : session_(session),
      named_(dimension.setting("Clock") == "LOCAL" ? "" : dimension.setting("Clock")),
      keeps_utc_(is_utc() || (dimension.valid_from && dimension.valid_from->type.kind == TypeKind::DateTimeOffset) ||
                 dimension.stored.arguments.has(zoned_source_setting)) {
    if (named_.empty() || is_utc()) {
        wall_ = session.warehouse().clock();
        wall_ = is_utc() ? Timestamp{wall_.utc(), std::chrono::minutes(0)} : wall_;
    } else {
        wall_ =
            std::get<Timestamp>(session.value("SELECT SYSDATETIMEOFFSET() AT TIME ZONE " + sql::quote_text(named_)));
    }
    now_ = std::chrono::floor<std::chrono::microseconds>(keeps_utc_ ? wall_.utc() : wall_.local);
}

const std::string& Clock::zone() {
    if (!zone_) {
        zone_ = named_.empty() ? session_.warehouse().zone() : named_;
    }
    return *zone_;
}

std::string Clock::moved(const std::string& time, const SqlType& type) {
    const Engine engine = session_.engine();
    std::string plain = sql::as_plain_time(time, type, engine);
    if (!needs_zone(type.kind == TypeKind::DateTimeOffset) || zone() == "UTC") {
        return plain;
    }
    if (zone().empty()) {
        fail("Times with and without an offset meet here, {}.", asks_for_zone);
    }
    const std::string in_zone = fmt::format("({} AT TIME ZONE {})", keeps_utc_ ? plain : time, sql::quote_text(zone()));
    return sql::as_plain_time(in_zone, keeps_utc_ ? zoned_type : datetime2_type, engine);
}

Instant Clock::on_timeline(const Timestamp& time) {
    if (!needs_zone(time.offset.has_value())) {
        return time.utc();
    }
    return to_instant(session_.value("SELECT " + moved(sql::literal(time), time.offset ? zoned_type : datetime2_type)))
        .value();
}

sql::Conversion Clock::on_timeline(const sql::Operand& time) {
    if (time.type.has_date()) {
        const sql::Operand result{moved(time.sql, time.type), datetime2_type};
        return {result, result};
    }
    sql::Conversion read = sql::convert(time, {{"", zoned_type}}, session_.engine());
    // Text without an offset is read as if it had +00:00, so this is its wall clock.
    std::string result = sql::as_plain_time(read.stored.sql, zoned_type, session_.engine());
    if (!is_utc() && zone() != "UTC") {
        const std::string is_zoned =
            has_offset(time.type.is_text() ? time.sql : fmt::format("CAST({} AS varchar(64))", time.sql));
        if (zone().empty()) {
            read.fail_also({keeps_utc_ ? fmt::format("{} IS NOT NULL AND NOT {}", time.sql, is_zoned) : is_zoned,
                            fmt::format("has {} offset, {}", keeps_utc_ ? "no" : "an", asks_for_zone)});
        } else {
            result = fmt::format("CASE WHEN {} THEN {} ELSE {} END", is_zoned, moved(read.stored.sql, zoned_type),
                                 moved(result, datetime2_type));
        }
    }
    read.stored = read.comparable = {result, datetime2_type};
    return read;
}

}  // namespace scd
