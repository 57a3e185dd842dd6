#pragma once

#include <limits>

#include "scd_core/definition/dimension.hpp"

// scd.Loads: a row for every call that wrote to a dimension, or would have if anything had changed.
namespace scd {

struct RowCounts {
    int64_t rows = 0;
    int64_t current = 0;
};

// The surrogate keys of the rows that one call inserted.
struct KeyRange {
    std::optional<int64_t> above;  // empty: the table was empty
    std::optional<int64_t> last;   // empty: nothing was inserted

    // A special row is never among them.
    [[nodiscard]] std::string holds(const Dimension& dimension, const std::string& key_sql) const;
};

struct LogEntry {
    int64_t id = 0;
    std::string kind;  // load, backfill, infer, repair or rekey
    int64_t revision = 0;
    Instant load_time;
    Instant ran_at;
    Counts counts;
    std::optional<RowCounts> after;
    bool changed = false;
    KeyRange inserted;
    std::string journal_layout;  // empty when no journal is kept of it
    std::string watermark;
    std::string seal;  // of the dimension as this load left it
    std::string backfilled;
    std::vector<std::string> journal_extras;  // what else its images hold: see journal.hpp
    PerGroup<std::string> memory_layout;
    std::optional<int64_t> last_durable_key;
    bool found_emptied = false;  // someone had emptied the table, so nothing remembered before this counts
};

// What the whole log says that the next change must know. Undone entries count only for the ids and keys that they
// used.
struct LogSummary {
    int64_t last_id = 0;
    int64_t last_durable_key = 0;
    int64_t own_keys_above = 0;  // see Policy
    int64_t fresh_start = 0;     // the latest entry that found the table emptied
    int64_t last_insert = 0;
    PerGroup<int64_t> outdated{};  // the latest entry whose remembered values of a group are no longer its columns'
    bool has_format_1_load = false;
    bool has_later_load = false;
    int64_t last_format_1_key = 0;
    bool may_write = false;  // this login may read and update the target
};

LogSummary summarize_log(Session& session, const Dimension& dimension);

// The entries that are not undone and meet the condition, newest first. They lack the fields that came with format 2.
std::vector<LogEntry> live_entries(Session& session, const StoredDefinition& definition, std::string_view condition,
                                   int64_t most = std::numeric_limits<int32_t>::max());
std::optional<LogEntry> latest_entry(Session& session, const StoredDefinition& definition, std::string_view condition);
int64_t last_load_id(Session& session, const StoredDefinition& definition);
std::vector<std::string> journal_extras_of(Session& session, const StoredDefinition& definition, int64_t load_id);
// Among the rows as they are. The log knows of those that are gone.
int64_t highest_durable_key(Session& session, const Dimension& dimension);
// The key after which new ones start, given the table's highest. Only emptying the table frees keys, as with IDENTITY.
int64_t highest_key_used(Session& session, const StoredDefinition& definition, std::optional<int64_t> highest_stored);
std::vector<std::string> columns_awaiting_backfill(Session& session, const StoredDefinition& definition);

// Reads @RunID and @TaskID from the session's variables.
void append_entry(Session& session, const StoredDefinition& definition, const LogEntry& entry);
// Marks this entry and all later ones.
void mark_undone(Session& session, const Dimension& dimension, int64_t load_id, Instant now);

}  // namespace scd
