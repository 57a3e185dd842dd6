#include "scd_core/load/watermark.hpp"

#include <charconv>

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

Value present_mark(Session& session, const Dimension& dimension) {
    // An open transaction may yet commit a rowversion below the highest that can be seen.
    const bool has_open_versions = dimension.watermark->type.kind == TypeKind::RowVersion &&
                                   !is_null(session.value("SELECT OBJECT_ID('sys.dm_tran_locks')"));
    const Value oldest_open =
        has_open_versions ? session.value("SELECT CAST(MIN_ACTIVE_ROWVERSION() AS binary(8))") : Value();
    const Value highest = session.value(
        fmt::format("SELECT TOP (1) s.scd_mark FROM {} AS s WHERE s.scd_mark IS NOT NULL ORDER BY s.scd_mark DESC",
                    mapped_source(dimension)));
    return !is_null(highest) && !is_null(oldest_open) && is_before(oldest_open, highest) ? oldest_open : highest;
}

}  // namespace

Value advance_watermark(Session& session, const Dimension& dimension, const RowCounts& rows, bool may_trust,
                        LogEntry& entry) {
    session.begin_step("watermark");
    Value mark = present_mark(session, dimension);
    if (is_null(mark)) {
        return {};
    }
    // One row dated far ahead must not hide the changes before it. A datetime is rounded, so step back over that too.
    if (auto* time = std::get_if<Timestamp>(&mark)) {
        const Ticks ahead = std::max(Ticks(0), time->utc() - entry.ran_at);
        time->local = std::max(time->local - ahead - std::chrono::milliseconds(1), first_instant);
    }
    entry.watermark = to_text(mark);
    const std::optional<LogEntry> last = latest_entry(session, dimension.stored, "1 = 1");
    if (!may_trust || !last || last->watermark.empty() || last->revision != dimension.stored.revision || !last->after ||
        last->after->rows != rows.rows || last->after->current != rows.current) {
        return {};
    }
    const Value since = parse_mark(last->watermark, dimension.watermark->type);
    return is_null(since) || is_before(mark, since) ? Value() : since;
}

}  // namespace scd
