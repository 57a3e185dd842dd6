#include "scd_core/procedures/load_guards.hpp"

#include <algorithm>

#include "scd_core/sql/quoting.hpp"
#include "scd_core/values/text.hpp"

namespace scd {
namespace {

// Below this a scan is quick whatever the indexes.
constexpr int64_t rows_worth_an_index = 100'000;
constexpr int64_t slow_milliseconds = 500;

std::string undo_back_to(const Definition& definition, const Timestamp& time) {
    return fmt::format("EXEC scd.UndoLoad '{}', @BackTo = '{}'", definition.name, format_timestamp(time));
}

}  // namespace

void refuse_awaited_backfill(const Log& log, const Definition& definition) {
    if (const auto awaited = log.columns_awaiting_backfill(); !awaited.empty()) {
        fail(
            "The new Type 2 column {0} has no history yet, so this load would give every member a false version. "
            "Run scd.BackfillAttribute @Dimension = '{1}', @Columns = '{0}' first.",
            join(awaited, ", "), definition.name);
    }
}

Instant time_of_load(const Binding& binding, Run& run, const std::optional<Timestamp>& as_of, bool may_be_past) {
    const std::optional<Instant> previous = run.history.latest_load_time;
    const Instant latest_allowed = run.policy.latest_change_time;
    if (as_of) {
        const Instant exact = run.clock.on_timeline(*as_of);
        if (exact > latest_allowed) {
            fail("@AsOf {} is more than a day past the warehouse's clock. Correct it, or pass @AllowFuture = 'Y'.",
                 format_timestamp(*as_of));
        }
        const Instant time = std::chrono::floor<std::chrono::microseconds>(std::max(exact, first_instant));
        if (previous && binding.definition.is_snapshot() && !may_be_past && time < *previous) {
            fail(
                "@AsOf {} is before the previous load's time, {}. To put this snapshot among the earlier ones, pass "
                "@Restate = 'Y'. Or take the later ones back: {}.",
                format_timestamp(*as_of), format_timestamp({*previous}), undo_back_to(binding.definition, *as_of));
        }
        return time;
    }
    if (!previous) {
        return run.clock.now();
    }
    // Under a grain of days, the day's last load wins. Under a finer one, every load gets a tick of its own.
    const Instant next = *previous + std::chrono::microseconds(1);
    const Instant time =
        std::max({run.clock.now(), next, binding.grain.is_day() ? next : binding.grain.next(*previous)});
    if (time > latest_allowed) {
        fail(
            "The previous load's time, {}, would put this one more than a day past the warehouse's clock. Pass "
            "@AllowFuture = 'Y', or take the loads that are dated ahead back: {}.",
            format_timestamp({*previous}), undo_back_to(binding.definition, run.clock.shown_now(false)));
    }
    return time;
}

void refuse_mass_changes(const Definition& definition, const LoadCall& call, const Counts& counts,
                         const std::function<int64_t()>& live_members) {
    const int64_t deleted = std::max(counts.deleted_members, counts.interrupted_members);
    if (definition.is_snapshot() && deleted > 0 && !call.allows_mass_delete) {
        if (const int64_t members = live_members(); deleted * 100 > definition.max_delete_percent * members) {
            fail(
                "The source lacks{} {} of the {} current members{}. If it is complete and they are really gone, pass "
                "@AllowMassDelete = 'Y'.",
                definition.delete_when ? " or deletes" : "", deleted, members,
                definition.delete_scope ? " in its scope" : "");
        }
    }
    if (const auto& limit = definition.max_change_percent;
        limit && counts.changed_members > 0 && !call.allows_mass_change) {
        if (const int64_t members = live_members(); counts.changed_members * 100 > *limit * members) {
            fail(
                "This load would change {} of the {} current members, more than @MaxChangePercent = {}. If that is "
                "right, pass @AllowMassChange = 'Y'.",
                counts.changed_members, members, *limit);
        }
    }
}

void advise_indexes(Session& session, const Binding& binding, int64_t rows, Report& report) {
    if (rows < rows_worth_an_index || session.elapsed_milliseconds() < slow_milliseconds ||
        !binding.dialect.has_indexes) {
        return;
    }
    std::vector<std::string> indexed;
    for (const Index& index : session.warehouse().indexes(binding.target)) {
        indexed.push_back(index.columns.at(0));
    }
    const auto advise = [&](const std::vector<Field>& columns) {
        if (std::ranges::none_of(columns, [&](const Field& column) { return contains_name(indexed, column.name); })) {
            const TableName& table = binding.target.name;
            const std::string& first = columns[0].name;
            report.messages.push_back(fmt::format(
                "No index on {} starts with {}, so each load scans it several times. To speed it up: CREATE INDEX {} "
                "ON {} ({});",
                table.shown(), first, sql::quote_name("IX_" + table.name + "_" + first), table.quoted(),
                sql::list(columns, &Field::quoted).text()));
        }
    };
    advise({binding.key.begin(), binding.key.end()});
    if (binding.identity.is_numbered) {
        advise({binding.identity.column});
    }
}

}  // namespace scd
