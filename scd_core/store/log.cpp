#include "scd_core/store/log.hpp"

#include <algorithm>

#include "scd_core/sql/quoting.hpp"
#include "scd_core/store/side_tables.hpp"
#include "scd_core/store/store_format.hpp"
#include "scd_core/values/text.hpp"

namespace scd {
namespace {

// The column Watermark holds the mark, then this, then the seal.
constexpr char before_seal = '|';

// An erasure, a renaming and a merge reach into the journal, so loads are undone past them.
constexpr const char* can_be_undone = "UndoneAt IS NULL AND Kind NOT IN ('erase', 'rename', 'merge')";
constexpr const char* is_live_load = "UndoneAt IS NULL AND Kind = 'load'";

Sql text_or_null(const std::string& text) { return sql::value(text.empty() ? Value() : text); }

Sql latest_live(const Sql& condition) {
    return Sql("MAX(CASE WHEN UndoneAt IS NULL AND {condition} THEN LoadId END)", {{"condition", condition}});
}

}  // namespace

Sql KeyRange::holds(const Identity& identity, const Sql& key) const {
    if (!last) {
        return "1 = 0";
    }
    return sql::all_of({key + " <= " + *last, above ? key + " > " + *above : Sql(), identity.is_ordinary(key)});
}

Sql Log::is_own(const Sql& condition) const {
    return sql::all_of({"DimensionId = " + Sql(registration_.id), condition});
}
Sql Log::entries_where(const Sql& condition) const { return sql::lines({"scd.Loads", sql::where(is_own(condition))}); }

LogSummary Log::summarize(const Binding& binding) const {
    LogSummary summary;
    std::optional<int64_t> first_own_key;
    std::optional<int64_t> last_backfilled_key;
    std::optional<int64_t> last_format_1_key;
    SelectList columns{{"MAX(LoadId)", &summary.last_id},
                       {"MAX(RanAt)", &summary.last_ran_at},
                       {"MAX(CASE WHEN " + Sql(is_live_load) + " THEN LoadTime END)", &summary.latest_load_time},
                       {"MIN(CASE WHEN LastKey IS NOT NULL THEN COALESCE(KeysAbove, 0) END)", &first_own_key},
                       {"MAX(CASE WHEN Kind = 'backfill' THEN LastKey END)", &last_backfilled_key},
                       {latest_live("FoundEmptied = 1"), &summary.fresh_start},
                       {latest_live("NewMembers + NewVersions > 0"), &summary.last_insert},
                       {latest_live("Kind = 'load' AND FormatVersion IS NULL"), &summary.has_format_1_load},
                       {latest_live("Kind = 'load' AND FormatVersion > 1"), &summary.has_later_load},
                       {"MIN(CASE WHEN FormatVersion > 1 THEN KeysAbove END)", &last_format_1_key},
                       {sql::choose(may_load(sql::value(binding.target.name.quoted())), 1, 0), &summary.may_write}};
    for (const RoleField& number : binding.numbers()) {
        if (number.spec.is_issued()) {
            columns.add(sql::call("MAX", {number.spec.log_column}), &summary.last_issued[number.role]);
        }
    }
    if (!binding.identity.is_numbered) {
        columns.add("MAX(CASE WHEN UndoneAt IS NULL THEN AdoptedUntil END)", &summary.adopted_until);
    }
    if (binding.definition.is_feed()) {
        const PerGroup<std::string> layout = memory_layout(binding);
        for (const Group group : all_groups) {
            const Sql logged = sql::call("SUBSTRING", {"MemoryLayout", 1 + group * no_layout.size(), no_layout.size()});
            columns.add(latest_live(sql::call("COALESCE", {logged, "''"}) + " <> " + sql::value(layout[group])),
                        &summary.outdated[group]);
        }
    }
    session_.read(columns, entries_where());
    constexpr int64_t every_key = std::numeric_limits<int64_t>::max();
    summary.own_keys_above = std::max(first_own_key.value_or(every_key), last_backfilled_key.value_or(-every_key));
    summary.last_format_1_key = last_format_1_key.value_or(every_key);
    return summary;
}

std::vector<LogEntry> Log::live_entries(const Sql& condition, int64_t most) const {
    std::vector<LogEntry> entries;
    LogEntry entry;
    std::optional<int64_t> rows;
    int64_t current = 0;
    std::string mark_and_seal;
    SelectList columns{{"LoadId", &entry.id},
                       {"Kind", &entry.kind},
                       {"Revision", &entry.revision},
                       {"LoadTime", &entry.load_time},
                       {"MemberRows", &rows},
                       {"CurrentRows", &current},
                       {"KeysAbove", &entry.inserted.above},
                       {"LastKey", &entry.inserted.last},
                       {"JournalLayout", &entry.journal_layout},
                       {"Watermark", &mark_and_seal},
                       {"NewMembers", &entry.counts.new_members},
                       {"NewVersions", &entry.counts.new_versions},
                       {"ExpiredVersions", &entry.counts.expired},
                       {"Type1Updates", &entry.counts.overwritten},
                       {"Changed", &entry.changed}};
    session_.each(columns.top(most),
                  entries_where(sql::all_of({can_be_undone, condition})).add_line("ORDER BY LoadId DESC"), [&] {
                      const size_t bar = mark_and_seal.find(before_seal);
                      entry.watermark = mark_and_seal.substr(0, bar);
                      entry.seal = bar == std::string::npos ? "" : mark_and_seal.substr(bar + 1);
                      entry.after = rows ? std::optional(RowCounts{*rows, current}) : std::nullopt;
                      entries.push_back(entry);
                  });
    return entries;
}

std::optional<LogEntry> Log::latest(const Sql& condition) const {
    std::vector<LogEntry> found = live_entries(condition, 1);
    return found.empty() ? std::nullopt : std::optional(std::move(found[0]));
}

Neighbours Log::loads_around(Instant time) const {
    const auto nearest = [&](const char* aggregate, const char* side) {
        return Sql("{aggregate}(CASE WHEN LoadTime {side} {time} THEN LoadTime END)",
                   {{"aggregate", aggregate}, {"side", side}, {"time", time}});
    };
    Neighbours found;
    session_.read({{nearest("MAX", "<"), &found.previous},
                   {nearest("MIN", ">"), &found.next},
                   {nearest("COUNT", "="), &found.is_replaced}},
                  entries_where(is_live_load));
    return found;
}

std::set<Instant> Log::times_loaded_whole() const {
    std::set<Instant> times;
    Instant time;
    bool has_rejects = false;
    session_.each({{"LoadTime", &time}, {"RejectedRows", &has_rejects}},
                  entries_where(is_live_load).add_line("ORDER BY LoadId"), [&] {
                      if (has_rejects) {
                          times.erase(time);
                      } else {
                          times.insert(time);
                      }
                  });
    return times;
}

int64_t Log::last_id() const { return session_.number(select("MAX(LoadId)", entries_where())); }

std::vector<std::string> Log::journal_extras(int64_t load_id) const {
    std::string extras;
    session_.read({{"JournalExtras", &extras}}, entries_where("LoadId = " + Sql(load_id)));
    return parse_names(extras);
}

int64_t Log::highest_key_used(std::optional<int64_t> highest_stored) const {
    const int64_t logged =
        session_.number(select("MAX(LastKey)", entries_where(highest_stored > 0 ? "" : "UndoneAt IS NOT NULL")));
    return std::max({logged, highest_stored.value_or(0), int64_t{0}});
}

std::vector<std::string> Log::columns_awaiting_backfill() const {
    std::vector<std::string> awaited = registration_.awaited_columns;
    if (!awaited.empty()) {
        std::string backfilled;
        session_.each({{"Backfilled", &backfilled}},
                      entries_where(Sql("LoadId > {since} AND UndoneAt IS NULL AND Backfilled IS NOT NULL",
                                        {{"since", registration_.awaited_since}})),
                      [&] {
                          const std::vector<std::string> filled = parse_names(backfilled);
                          std::erase_if(awaited,
                                        [&](const std::string& column) { return contains_name(filled, column); });
                      });
    }
    return awaited;
}

void Log::append(const LogEntry& entry) const {
    sql::Settings row{
        {"DimensionId", registration_.id},
        {"LoadId", entry.id},
        {"Kind", sql::value(entry.kind)},
        {"Revision", registration_.revision},
        {"LoadTime", entry.load_time},
        {"RanAt", entry.ran_at},
        {"LoginName", "SUSER_SNAME()"},
        {"RunID", "@RunID"},
        {"TaskID", "@TaskID"},
        {"NewMembers", entry.counts.new_members},
        {"NewVersions", entry.counts.new_versions},
        {"ExpiredVersions", entry.counts.expired},
        {"Type1Updates", entry.counts.overwritten},
        {"MemberRows", sql::value(entry.after ? entry.after->rows : Value())},
        {"CurrentRows", sql::value(entry.after ? entry.after->current : Value())},
        {"Changed", entry.changed},
        {"KeysAbove", sql::value(to_value(entry.inserted.above))},
        {"LastKey", sql::value(to_value(entry.inserted.last))},
        {"JournalLayout", text_or_null(entry.journal_layout)},
        {"Watermark", text_or_null(entry.seal.empty() ? "" : entry.watermark + before_seal + entry.seal)},
        {"Backfilled", text_or_null(entry.backfilled)},
        {"JournalExtras", text_or_null(join(entry.journal_extras, ", ", sql::quote_name))},
        {"MemoryLayout", text_or_null(join(entry.memory_layout, ""))},
        {"FoundEmptied", entry.found_emptied},
        {"AdoptedUntil", sql::value(to_value(entry.adopted_until))},
        {"RejectedRows", entry.rejected_rows},
        {"Restates", entry.restates},
        {"FormatVersion", format_version},
    };
    for (const Role role : all_roles) {
        if (spec_of(role).is_issued()) {
            row.push_back({spec_of(role).log_column, sql::value(to_value(entry.last_issued[role]))});
        }
    }
    session_.declare("@scd_milliseconds", bigint_type, session_.elapsed_milliseconds());
    session_.declare("@scd_steps", nvarchar_type(400), session_.step_times());
    row.insert(row.end(), {{"Milliseconds", "@scd_milliseconds"}, {"Steps", "@scd_steps"}});
    session_.execute(sql::insert_row(guarded("Loads", session_.dialect()), row));
}

void Log::mark_undone(int64_t load_id, Instant now) const {
    const int64_t marked = session_.execute(Sql(R"(
            UPDATE {log}
            SET UndoneAt = {now}, UndoneBy = SUSER_SNAME(), JournalLayout = NULL
            WHERE {is_own} AND LoadId >= {first} AND {can_be_undone})",
                                                {{"log", guarded("Loads", session_.dialect())},
                                                 {"now", now},
                                                 {"is_own", is_own()},
                                                 {"first", load_id},
                                                 {"can_be_undone", can_be_undone}}));
    if (marked == 0) {
        fail("This login may not both read and update {}.", registration_.definition.target->shown());
    }
}

std::optional<int64_t> Log::expire_images(int64_t kept) const {
    const std::vector<LogEntry> journaled = live_entries("JournalLayout IS NOT NULL", kept + 1);
    if (std::ssize(journaled) <= kept) {
        return std::nullopt;
    }
    session_.execute(
        Sql(R"(
            UPDATE {log}
            SET JournalLayout = NULL
            WHERE {is_own} AND JournalLayout IS NOT NULL AND LoadId <= {last})",
            {{"log", guarded("Loads", session_.dialect())}, {"is_own", is_own()}, {"last", journaled.back().id}}));
    return journaled.back().id;
}

Numbers highest_issued(Session& session, const Binding& binding) {
    // A special row's number is taken too, unless it was put far out of the members' way.
    constexpr int64_t out_of_the_way = 1000;
    Numbers highest;
    for (const auto& [role, spec, field] : binding.numbers()) {
        if (spec.is_issued()) {
            highest[role] = session.number(
                Sql(R"(
                    SELECT MAX({number})
                    FROM {table}
                    WHERE {number} > 0 AND ({number} < {out_of_the_way} OR {is_member}))",
                    {{"number", field.quoted()},
                     {"table", binding.table_of(field).name},
                     {"out_of_the_way", out_of_the_way},
                     {"is_member", sql::is_not(binding.identity.is_special(binding.identity.column.quoted()))}}));
        }
    }
    return highest;
}

}  // namespace scd
