#include "scd_core/pipeline/watermark.hpp"

#include <charconv>

#include "scd_core/values/hex.hpp"
#include "scd_core/values/text.hpp"

namespace scd {
namespace {

// Loaders can write the log, so its text is parsed, never pasted into SQL.
Value parse_mark(const std::string& text, const SqlType& type) {
    const char* end = text.data() + text.size();
    if (type.has_date()) {
        return parse_timestamp(text);
    }
    if (type.is_integer()) {
        int64_t number = 0;
        return std::from_chars(text.data(), end, number).ptr == end ? number : Value();
    }
    const std::optional<Bytes> bytes = text.starts_with("0x") ? from_hex(text.substr(2)) : std::nullopt;
    return bytes ? *bytes : Value();
}

bool is_before(const Value& left, const Value& right) {
    if (const auto* bytes = std::get_if<Bytes>(&left)) {
        return *bytes < std::get<Bytes>(right);
    }
    return std::holds_alternative<int64_t>(left) ? to_integer(left) < to_integer(right)
                                                 : to_instant(left) < to_instant(right);
}

// NULL if there is none to rely on.
Value present_mark(Session& session, const Reading& reading, const Clock& clock) {
    const SqlType& type = reading.source.watermark.type;
    Value oldest_open;
    if (type.kind == TypeKind::RowVersion) {
        oldest_open = session.warehouse().oldest_open_rowversion(reading.source.table.name.database);
        if (is_null(oldest_open)) {
            return {};
        }
    }
    // One row dated far ahead must not hide the changes before it.
    const Sql is_usable = type.has_date()
                              ? "s.scd_mark <= " + sql::value(clock.shown_now(type.kind == TypeKind::DateTimeOffset))
                              : "s.scd_mark IS NOT NULL";
    Value highest = session.value(Sql(R"(
        SELECT TOP (1) s.scd_mark
        FROM {source} AS s
        WHERE {is_usable}
        ORDER BY s.scd_mark DESC)",
                                      {{"source", reading.rows()}, {"is_usable", is_usable}}));
    if (auto* time = std::get_if<Timestamp>(&highest)) {
        time->local = std::max(time->local - std::chrono::milliseconds(1), first_instant);  // a datetime is rounded
    }
    return !is_null(highest) && !is_null(oldest_open) && is_before(oldest_open, highest) ? oldest_open : highest;
}

std::string add_rowversion(const Table* table) {
    std::string name = "RowStamp";
    while (table->find(name) != nullptr) {
        name += "_";
    }
    return fmt::format("ALTER TABLE {} ADD {} rowversion;", table->name.quoted(), name);
}

}  // namespace

std::string watermark_obstacle(const Binding& binding) {
    const std::vector<const Table*> tables = tables_without_rowversion(binding);
    if (!binding.definition.watermark || tables.empty()) {
        return "";
    }
    return "Loads compare every row despite @Watermark, since only a rowversion column can show that nobody has "
           "edited the dimension. To use it: " +
           join(tables, " ", add_rowversion);
}

Watermark::Watermark(Session& session, const Reading& reading, const Clock& clock)
    : type_(reading.source.watermark.type),
      seal_(session, reading),
      mark_(present_mark(session, reading, clock)),
      repeats_an_hour_(type_.has_date() && type_.kind != TypeKind::DateTimeOffset && !clock.is_utc()) {}

Value Watermark::since(const LogEntry& load) const {
    if (is_null(mark_) || load.watermark.empty()) {
        return {};
    }
    Value last = parse_mark(load.watermark, type_);
    if (is_null(last) || is_before(mark_, last)) {
        return {};
    }
    // When the clocks go back, a change at 02:10 can come after one at 02:50.
    if (repeats_an_hour_) {
        Instant& time = std::get<Timestamp>(last).local;
        time = std::max(time - std::chrono::hours(1), first_instant);
    }
    return last;
}

void Watermark::record(const Plan& plan, LogEntry& entry) {
    // A rejected row may be corrected without a new mark, so the next load must compare everything.
    entry.watermark = is_null(mark_) || entry.rejected_rows > 0 ? "" : to_text(mark_);
    seal_.put_in(plan, entry.inserted);
    entry.seal = seal_.text();
}

}  // namespace scd
