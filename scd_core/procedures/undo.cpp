#include "scd_core/pipeline/undo.hpp"

#include "scd_core/definition/binder.hpp"
#include "scd_core/procedures/procedures.hpp"
#include "scd_core/store/locks.hpp"

namespace scd {
namespace {

struct UndoCall : Call {
    std::optional<Timestamp> back_to;

    void declare(Parameters& parameters) {
        add_dimension(parameters);
        add_execute(parameters);
        add_lock_timeout(parameters);
        parameters.add_count("RowsRemoved", "Rows that it had inserted.");
        parameters.add_count("RowsRestored", "Rows that it had updated.");
        parameters.add("BackTo", back_to,
                       "Take back every change whose load time is later than this, in place of the latest alone.");
        add_confirm(parameters, "Accept losing values that were since put into columns outside the definition.");
    }
};

LogEntry latest_change(const Log& log, const std::string& dimension) {
    std::optional<LogEntry> entry = log.latest("Changed = 1");
    // One that wrote no rows still holds earlier snapshots back by its time.
    entry = entry ? entry : log.latest({});
    if (!entry) {
        fail("No load of {} is left to undo.", dimension);
    }
    return *entry;
}

// Latest first. Changes are undone in that order, so nothing that ran before a change that stays can go.
std::vector<LogEntry> entries_after(const Log& log, const Definition& definition, Instant time, Report& report) {
    const Sql is_later = "LoadTime > " + Sql(time);
    const std::optional<LogEntry> stays = log.latest("NOT " + is_later);
    const int64_t last_kept = stays ? stays->id : 0;
    const Sql is_beneath = sql::all_of({"LoadId < " + Sql(last_kept), "Changed = 1", is_later});
    // A snapshot that changed nothing still ends one that was restated before it.
    const Sql is_load_beneath =
        definition.is_snapshot() ? sql::all_of({"LoadId < " + Sql(last_kept), is_later}) : is_beneath;
    if (const auto load = log.latest(is_load_beneath + " AND Kind = 'load'")) {
        fail(
            "Load {} is dated {}, but cannot be taken back without load {}, which ran after it and is dated {}. Give "
            "an earlier @BackTo.",
            load->id, format_timestamp({load->load_time}), last_kept, format_timestamp({stays->load_time}));
    }
    if (const auto upkeep = log.latest(is_beneath)) {
        report.messages.push_back(fmt::format("The {} with the id {} stays, since it ran before load {}.", upkeep->kind,
                                              upkeep->id, last_kept));
    }
    return log.live_entries("LoadId > " + Sql(last_kept));
}

std::vector<Column> undone_columns() {
    return {{"load_id", int_type},
            {"kind", nvarchar_type(10)},
            {"load_time", datetime2_type},
            {"rows_removed", int_type},
            {"rows_restored", int_type}};
}

Report undo_in_transaction(Session& session, const UndoCall& call) {
    const Registration registration = lock_dimension(session, call.dimension, Intent::MayWrite);
    const Binding binding = bind_visible(session, registration.definition);
    const Log log(session, registration);
    Clock clock(session, binding);
    Report report{.results = {{undone_columns()}}};
    const std::vector<LogEntry> entries =
        call.back_to ? entries_after(log, registration.definition, clock.on_timeline(*call.back_to), report)
                     : std::vector{latest_change(log, registration.name())};
    int64_t all_removed = 0;
    int64_t all_restored = 0;
    for (const LogEntry& entry : entries) {
        int64_t removed = 0;
        int64_t restored = 0;
        if (entry.changed) {
            const Binding then = binding_for_undo(session, registration, binding, entry);
            session.begin_step("check");
            Undo undo(session, registration, then, entry, call.is_confirmed);
            removed = undo.rows_removed();
            restored = undo.rows_restored();
            // An earlier change can be checked only with this one gone, so a preview writes it and rolls that back.
            if (call.executes() || &entry != &entries.back()) {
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
                                              registration.name(), format_timestamp(call.back_to.value())));
    } else if (call.executes()) {
        // The later loads changed nothing, but their times and watermarks must go as well.
        log.mark_undone(entries.back().id, clock.now());
    }
    report.outputs = {all_removed, all_restored};
    return report;
}

Report undo(Session& session, const UndoCall& call) {
    return session.transact(call.executes(), [&] { return undo_in_transaction(session, call); });
}

}  // namespace

CoreProcedure undo_procedure() {
    return declare_procedure("UndoLoad",
                             "Takes back the latest load, backfill, repair or inference that changed something.", undo,
                             undone_columns());
}

}  // namespace scd
