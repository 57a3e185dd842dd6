#pragma once

#include <limits>
#include <set>

#include "scd_core/definition/binding.hpp"
#include "scd_core/store/registry.hpp"

namespace scd {

struct RowCounts {
    int64_t rows = 0;
    int64_t current = 0;
};

// The surrogate keys of the rows that one run inserted.
struct KeyRange {
    std::optional<int64_t> above;  // empty: the table was empty
    std::optional<int64_t> last;   // empty: nothing was inserted

    // A special row is never among them.
    [[nodiscard]] Sql holds(const Identity& identity, const Sql& key) const;
};

struct LogEntry {
    int64_t id = 0;
    std::string kind;  // load, backfill, infer, repair or rekey; erase, rename or merge, which no undo sees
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
    Numbers last_issued;
    std::optional<Instant> adopted_until;
    int64_t rejected_rows = 0;
    bool restates = false;
    bool found_emptied = false;  // someone had emptied the table, so nothing remembered before this counts
};

// What the whole log says that the next run must know. Undone entries count only for the ids and keys that they used.
struct LogSummary {
    int64_t last_id = 0;
    std::optional<Instant> last_ran_at;
    std::optional<Instant> latest_load_time;
    Numbers last_issued;
    int64_t own_keys_above = 0;  // loads added the rows with higher keys; the others were adopted or backfilled
    std::optional<Instant> adopted_until;  // without numbered keys: loads added the rows that start later
    int64_t fresh_start = 0;               // the latest entry that found the table emptied
    int64_t last_insert = 0;
    PerGroup<int64_t> outdated{};  // the latest entry whose remembered values of a group are no longer its columns'
    bool has_format_1_load = false;
    bool has_later_load = false;
    int64_t last_format_1_key = 0;
    bool may_write = false;  // this login may read and update the target
};

// One dimension's part of scd.Loads, which has an entry for every run.
class Log {
public:
    Log(Session& session, const Registration& registration) : session_(session), registration_(registration) {}

    [[nodiscard]] LogSummary summarize(const Binding& binding) const;

    // The entries that are not undone and meet the condition, newest first. They lack what came with format 2.
    [[nodiscard]] std::vector<LogEntry> live_entries(const Sql& condition,
                                                     int64_t most = std::numeric_limits<int32_t>::max()) const;
    [[nodiscard]] std::optional<LogEntry> latest(const Sql& condition) const;
    [[nodiscard]] Neighbours loads_around(Instant time) const;
    // The times at which the last load, if there were several, rejected nothing.
    [[nodiscard]] std::set<Instant> times_loaded_whole() const;
    [[nodiscard]] int64_t last_id() const;
    [[nodiscard]] std::vector<std::string> journal_extras(int64_t load_id) const;
    // The key after which new ones start, given the table's highest. Only emptying the table frees keys, as with
    // IDENTITY.
    [[nodiscard]] int64_t highest_key_used(std::optional<int64_t> highest_stored) const;
    [[nodiscard]] std::vector<std::string> columns_awaiting_backfill() const;

    // Reads @RunID and @TaskID from the session's variables.
    void append(const LogEntry& entry) const;
    // Marks this entry and all later ones.
    void mark_undone(int64_t load_id, Instant now) const;
    // Of the entries that have images, all but the latest `kept` lose them. Returns the latest that did.
    [[nodiscard]] std::optional<int64_t> expire_images(int64_t kept) const;

private:
    [[nodiscard]] Sql is_own(const Sql& condition = {}) const;
    [[nodiscard]] Sql entries_where(const Sql& condition = {}) const;

    Session& session_;
    const Registration& registration_;
};

// For each number that members are issued, the highest among the rows as they are. The log knows of those that are
// gone.
Numbers highest_issued(Session& session, const Binding& binding);

}  // namespace scd
