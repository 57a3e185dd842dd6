#include "scd_core/load/log.hpp"

#include <algorithm>
#include <limits>

#include "scd_core/base/text.hpp"
#include "scd_core/definition/side_tables.hpp"
#include "scd_core/definition/store_format.hpp"
#include "scd_core/definition/syntax.hpp"
#include "scd_core/sql/quoting.hpp"

namespace scd {
namespace {

// The column Watermark holds the mark, then this, then the seal.
constexpr char before_seal = '|';

std::string text_or_empty(const Value& value) { return is_null(value) ? "" : to_text(value); }
Value null_if_empty(const std::string& text) { return text.empty() ? Value() : text; }

}  // namespace

std::string KeyRange::holds(const Dimension& dimension, const std::string& key_sql) const {
    if (!last) {
        return "1 = 0";
    }
    return fmt::format("{} <= {}{} AND {}", key_sql, *last, above ? fmt::format(" AND {} > {}", key_sql, *above) : "",
                       dimension.is_ordinary(key_sql));
}

LogSummary summarize_log(Session& session, const Dimension& dimension) {
    LogSummary summary;
    int64_t first_own_key = std::numeric_limits<int64_t>::max();
    int64_t last_backfilled_key = std::numeric_limits<int64_t>::min();
    int64_t has_format_1_load = 0;
    int64_t has_later_load = 0;
    int64_t may_write = 1;
    summary.last_format_1_key = std::numeric_limits<int64_t>::max();
    const auto latest = [](const std::string& condition) {
        return fmt::format("MAX(CASE WHEN UndoneAt IS NULL AND {} THEN LoadId END)", condition);
    };
    // A NULL leaves the number as it is.
    std::vector<std::pair<std::string, int64_t*>> numbers{
        {"MAX(LoadId)", &summary.last_id},
        {"MAX(LastDurableKey)", &summary.last_durable_key},
        {"MIN(CASE WHEN LastKey IS NOT NULL THEN COALESCE(KeysAbove, 0) END)", &first_own_key},
        {"MAX(CASE WHEN Kind = 'backfill' THEN LastKey END)", &last_backfilled_key},
        {latest("FoundEmptied = 1"), &summary.fresh_start},
        {latest("LastKey IS NOT NULL"), &summary.last_insert},
        {latest("Kind = 'load' AND FormatVersion IS NULL"), &has_format_1_load},
        {latest("Kind = 'load' AND FormatVersion > 1"), &has_later_load},
        {"MIN(CASE WHEN FormatVersion > 1 THEN KeysAbove END)", &summary.last_format_1_key},
        {fmt::format("CASE WHEN {} THEN 1 ELSE 0 END", may_load(sql::quote_text(dimension.target.name.quoted()))),
         &may_write}};
    if (dimension.is_feed) {
        const PerGroup<std::string> layout = memory_layout(dimension);
        for (const Group group : all_groups) {
            numbers.emplace_back(latest(fmt::format("COALESCE(SUBSTRING(MemoryLayout, {}, {}), '') <> '{}'",
                                                    1 + group * no_layout.size(), no_layout.size(), layout[group])),
                                 &summary.outdated[group]);
        }
    }
    const Row row = session
                        .rows(fmt::format("SELECT {} FROM scd.Loads WHERE DimensionId = {}",
                                          join(numbers, ", ", [](const auto& number) { return number.first; }),
                                          dimension.stored.id))
                        .at(0);
    for (size_t at = 0; at < numbers.size(); ++at) {
        *numbers[at].second = to_integer(row[at]).value_or(*numbers[at].second);
    }
    summary.own_keys_above = std::max(first_own_key, last_backfilled_key);
    summary.has_format_1_load = has_format_1_load > 0;
    summary.has_later_load = has_later_load > 0;
    summary.may_write = may_write > 0;
    return summary;
}

std::vector<LogEntry> live_entries(Session& session, const StoredDefinition& definition, std::string_view condition,
                                   int64_t most) {
    std::vector<LogEntry> entries;
    session.query(
        fmt::format(
            "SELECT TOP ({}) LoadId, Kind, Revision, LoadTime, MemberRows, CurrentRows, KeysAbove, LastKey, "
            "JournalLayout, Watermark, NewMembers, NewVersions, ExpiredVersions, Type1Updates, Changed FROM scd.Loads "
            "WHERE DimensionId = {} AND UndoneAt IS NULL AND {} ORDER BY LoadId DESC",
            most, definition.id, condition),
        [&](const Row& row) {
            LogEntry& entry = entries.emplace_back(LogEntry{
                .id = *to_integer(row[0]),
                .kind = to_text(row[1]),
                .revision = *to_integer(row[2]),
                .load_time = *to_instant(row[3]),
                .counts = {*to_integer(row[10]), *to_integer(row[11]), *to_integer(row[12]), *to_integer(row[13])},
                .changed = to_integer(row[14]) == 1,
                .inserted = {to_integer(row[6]), to_integer(row[7])},
                .journal_layout = text_or_empty(row[8]),
                .watermark = text_or_empty(row[9])});
            if (const size_t at = entry.watermark.find(before_seal); at != std::string::npos) {
                entry.seal = entry.watermark.substr(at + 1);
                entry.watermark.erase(at);
            }
            if (!is_null(row[4])) {
                entry.after = {*to_integer(row[4]), to_integer(row[5]).value_or(0)};
            }
        });
    return entries;
}

std::optional<LogEntry> latest_entry(Session& session, const StoredDefinition& definition, std::string_view condition) {
    std::vector<LogEntry> found = live_entries(session, definition, condition, 1);
    return found.empty() ? std::nullopt : std::optional(std::move(found[0]));
}

int64_t last_load_id(Session& session, const StoredDefinition& definition) {
    return session.count(fmt::format("SELECT MAX(LoadId) FROM scd.Loads WHERE DimensionId = {}", definition.id));
}

std::vector<std::string> journal_extras_of(Session& session, const StoredDefinition& definition, int64_t load_id) {
    return parse_names(text_or_empty(session.value(fmt::format(
        "SELECT JournalExtras FROM scd.Loads WHERE DimensionId = {} AND LoadId = {}", definition.id, load_id))));
}

int64_t highest_durable_key(Session& session, const Dimension& dimension) {
    const auto& key = dimension.durable_key;
    if (!key) {
        return 0;
    }
    // A special row's key is taken too, unless it was put far out of the members' way.
    constexpr int64_t out_of_the_way = 1000;
    return session.count(fmt::format("SELECT MAX({0}) FROM {1} WHERE {0} > 0 AND ({0} < {2} OR {3})", key->quoted(),
                                     (key->in_control ? dimension.control.value() : dimension.target).name.quoted(),
                                     out_of_the_way, sql::is_not(dimension.is_special(dimension.surrogate.quoted()))));
}

int64_t highest_key_used(Session& session, const StoredDefinition& definition, std::optional<int64_t> highest_stored) {
    const int64_t logged =
        session.count(fmt::format("SELECT MAX(LastKey) FROM scd.Loads WHERE DimensionId = {}{}", definition.id,
                                  highest_stored > 0 ? "" : " AND UndoneAt IS NOT NULL"));
    return std::max({logged, highest_stored.value_or(0), int64_t{0}});
}

std::vector<std::string> columns_awaiting_backfill(Session& session, const StoredDefinition& definition) {
    std::vector<std::string> awaited = definition.awaited_columns;
    if (!awaited.empty()) {
        session.query(fmt::format("SELECT Backfilled FROM scd.Loads WHERE DimensionId = {} AND LoadId > {} AND "
                                  "UndoneAt IS NULL AND Backfilled IS NOT NULL",
                                  definition.id, definition.awaited_since),
                      [&](const Row& row) {
                          const std::vector<std::string> filled = parse_names(to_text(row[0]));
                          std::erase_if(awaited,
                                        [&](const std::string& column) { return contains_name(filled, column); });
                      });
    }
    return awaited;
}

void append_entry(Session& session, const StoredDefinition& definition, const LogEntry& entry) {
    const std::pair<std::string_view, Value> values[] = {
        {"DimensionId", definition.id},
        {"LoadId", entry.id},
        {"Kind", entry.kind},
        {"Revision", definition.revision},
        {"LoadTime", Timestamp{entry.load_time}},
        {"RanAt", Timestamp{entry.ran_at}},
        {"NewMembers", entry.counts.new_members},
        {"NewVersions", entry.counts.new_versions},
        {"ExpiredVersions", entry.counts.expired},
        {"Type1Updates", entry.counts.overwritten},
        {"MemberRows", entry.after ? entry.after->rows : Value()},
        {"CurrentRows", entry.after ? entry.after->current : Value()},
        {"Changed", static_cast<int64_t>(entry.changed)},
        {"KeysAbove", to_value(entry.inserted.above)},
        {"LastKey", to_value(entry.inserted.last)},
        {"JournalLayout", null_if_empty(entry.journal_layout)},
        {"Watermark", null_if_empty(entry.seal.empty() ? "" : entry.watermark + before_seal + entry.seal)},
        {"Backfilled", null_if_empty(entry.backfilled)},
        {"JournalExtras", null_if_empty(join(entry.journal_extras, ", ", sql::quote_name))},
        {"MemoryLayout", null_if_empty(join(entry.memory_layout, ""))},
        {"LastDurableKey", to_value(entry.last_durable_key)},
        {"FoundEmptied", static_cast<int64_t>(entry.found_emptied)},
        {"FormatVersion", format_version},
        {"Milliseconds", session.elapsed_milliseconds()},
        {"Steps", session.step_times()},
    };
    session.execute(fmt::format(
        "INSERT INTO {} (LoginName, RunID, TaskID, {}) VALUES (SUSER_SNAME(), @RunID, @TaskID, {})",
        guarded("Loads", session.engine()), join(values, ", ", [](const auto& value) { return value.first; }),
        join(values, ", ", [](const auto& value) { return sql::literal(value.second); })));
}

void mark_undone(Session& session, const Dimension& dimension, int64_t load_id, Instant now) {
    const int64_t marked = session.execute(
        fmt::format("UPDATE {} SET UndoneAt = {}, UndoneBy = SUSER_SNAME(), JournalLayout = NULL WHERE DimensionId = "
                    "{} AND LoadId >= {} AND "
                    "UndoneAt IS NULL",
                    guarded("Loads", session.engine()), sql::literal(Timestamp{now}), dimension.stored.id, load_id));
    if (marked == 0) {
        fail("This login may not both read and update {}.", dimension.target.name.shown());
    }
}

}  // namespace scd
