#include "scd_core/load/watermark.hpp"

#include <charconv>

#include "scd_core/base/text.hpp"
#include "scd_core/load/narrow.hpp"
#include "scd_core/sql/quoting.hpp"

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
    Bytes bytes;
    for (size_t at = 2; at + 2 <= text.size(); at += 2) {
        std::from_chars(&text[at], &text[at] + 2, bytes.emplace_back(), 16);
    }
    return bytes;
}

bool is_before(const Value& left, const Value& right) {
    if (const auto* bytes = std::get_if<Bytes>(&left)) {
        return *bytes < std::get<Bytes>(right);
    }
    return std::holds_alternative<int64_t>(left) ? to_integer(left) < to_integer(right)
                                                 : to_instant(left) < to_instant(right);
}

// NULL if there is none to rely on.
Value present_mark(Session& session, const Dimension& dimension, const Clock& clock) {
    const SqlType& type = dimension.watermark->type;
    Value oldest_open;
    if (type.kind == TypeKind::RowVersion && dimension.engine != Engine::Embedded) {
        oldest_open = oldest_open_rowversion(session, dimension.source_table.name);
        if (is_null(oldest_open)) {
            return {};
        }
    }
    // One row dated far ahead must not hide the changes before it.
    const std::string is_usable =
        type.has_date() ? "s.scd_mark <= " + sql::literal(clock.shown_now(type.kind == TypeKind::DateTimeOffset))
                        : "s.scd_mark IS NOT NULL";
    Value highest =
        session.value(fmt::format("SELECT TOP (1) s.scd_mark FROM {} AS s WHERE {} ORDER BY s.scd_mark DESC",
                                  mapped_source(dimension), is_usable));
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

std::string watermark_obstacle(const Dimension& dimension) {
    const std::vector<const Table*> tables = tables_without_rowversion(dimension);
    if (!dimension.watermark || tables.empty()) {
        return "";
    }
    return "Loads compare every row despite @Watermark, since only a rowversion column can show that nobody has "
           "edited the dimension. To use it: " +
           join(tables, " ", add_rowversion);
}

Watermark::Watermark(Session& session, const Dimension& dimension, const Clock& clock)
    : dimension_(dimension),
      seal_(session, dimension),
      mark_(present_mark(session, dimension, clock)),
      repeats_an_hour_(dimension.watermark->type.has_date() &&
                       dimension.watermark->type.kind != TypeKind::DateTimeOffset && !clock.is_utc()) {}

bool Watermark::is_untouched_since(const LogEntry& load) const {
    return load.revision == dimension_.stored.revision && load.seal == seal_.text();
}

Value Watermark::since(const LogEntry& load) const {
    if (is_null(mark_) || load.watermark.empty()) {
        return {};
    }
    Value last = parse_mark(load.watermark, dimension_.watermark->type);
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

void Watermark::record(const Plan& plan, LogEntry& entry) const {
    entry.watermark = is_null(mark_) ? "" : to_text(mark_);
    entry.seal = seal_.after(plan.inserts(), plan.closes() + plan.rewrites());
}

}  // namespace scd
