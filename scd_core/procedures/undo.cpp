#include "scd_core/load/undo.hpp"

#include "scd_core/definition/resolve.hpp"
#include "scd_core/load/change.hpp"
#include "scd_core/procedures/procedures.hpp"
#include "scd_core/sql/quoting.hpp"

namespace scd {
namespace {

LogEntry latest_change(Session& session, const StoredDefinition& definition) {
    std::optional<LogEntry> entry = latest_entry(session, definition, "Changed = 1");
    // One that wrote no rows still holds earlier snapshots back by its time.
    entry = entry ? entry : latest_entry(session, definition, "1 = 1");
    if (!entry) {
        fail("No load of {} is left to undo.", definition.name);
    }
    return *entry;
}

// Latest first. Changes are undone in that order, so nothing that ran before a change that stays can go.
std::vector<LogEntry> entries_after(Session& session, const StoredDefinition& definition, Instant time,
                                    Report& report) {
    const std::string is_later = "LoadTime > " + sql::literal(Timestamp{time});
    const std::optional<LogEntry> stays = latest_entry(session, definition, "NOT " + is_later);
    const int64_t last_kept = stays ? stays->id : 0;
    const std::string is_beneath = fmt::format("LoadId < {} AND Changed = 1 AND {}", last_kept, is_later);
    if (const auto load = latest_entry(session, definition, is_beneath + " AND Kind = 'load'")) {
        fail(
            "Load {} is dated {}, but cannot be taken back without load {}, which ran after it and is dated {}. Give "
            "an earlier @BackTo.",
            load->id, format_timestamp({load->load_time}), last_kept, format_timestamp({stays->load_time}));
    }
    if (const auto upkeep = latest_entry(session, definition, is_beneath)) {
        report.messages.push_back(fmt::format("The {} with the id {} stays, since it ran before load {}.", upkeep->kind,
                                              upkeep->id, last_kept));
    }
    return live_entries(session, definition, fmt::format("LoadId > {}", last_kept));
}

void require_journal(const Dimension& dimension, const LogEntry& entry) {
    if (entry.journal_layout.empty()) {
        fail(
            "The journal does not reach back to {} {}. It keeps the latest @JournalLoads = {} changes, and no replaced "
            "keys.",
            entry.kind, entry.id, dimension.setting("JournalLoads"));
    }
    if (entry.journal_layout != journal_layout(dimension)) {
        fail("Load {} ran with other columns or types than {} has now. Put its definition back first.", entry.id,
             dimension.stored.name);
    }
}

Report undo(Session& session, const Arguments& call) {
    const Dimension dimension = resolve_without_source(session, lock_dimension(session, call));
    Clock clock(session, dimension);
    Report report{.results = {{undo_columns()}}};
    const std::optional<Timestamp> back_to = call.time("BackTo");
    const std::vector<LogEntry> entries =
        back_to ? entries_after(session, dimension.stored, clock.on_timeline(*back_to), report)
                : std::vector{latest_change(session, dimension.stored)};
    int64_t all_removed = 0;
    int64_t all_restored = 0;
    for (const LogEntry& entry : entries) {
        int64_t removed = 0;
        int64_t restored = 0;
        if (entry.changed) {
            require_journal(dimension, entry);
            session.begin_step("check");
            Undo undo(session, dimension, entry, call.yes("Confirm"));
            removed = undo.rows_removed();
            restored = undo.rows_restored();
            // An earlier change can be checked only with this one gone, so a preview writes it and rolls that back.
            if (call.yes("Execute") || &entry != &entries.back()) {
                session.begin_step("apply");
                undo.write();
            }
            session.drop_temporaries();
        }
        report.results[0].rows.push_back({entry.id, entry.kind, Timestamp{entry.load_time}, removed, restored});
        all_removed += removed;
        all_restored += restored;
    }
    if (entries.empty()) {
        report.messages.push_back(fmt::format("{} has no change to take back that is later than {}.",
                                              dimension.stored.name, call.text("BackTo")));
    } else if (call.yes("Execute")) {
        // The later loads changed nothing, but their times and watermarks must go as well.
        mark_undone(session, dimension, entries.back().id, clock.now());
    }
    report.outputs = {all_removed, all_restored};
    return report;
}

}  // namespace

std::vector<Column> undo_columns() {
    return {{"load_id", int_type},
            {"kind", nvarchar_type(10)},
            {"load_time", datetime2_type},
            {"rows_removed", int_type},
            {"rows_restored", int_type}};
}

Report undo_load(Session& session, const Arguments& call) {
    return session.transact(ending_of(call), [&] { return undo(session, call); });
}

}  // namespace scd
