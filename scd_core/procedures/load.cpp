#include <algorithm>

#include "scd_core/base/text.hpp"
#include "scd_core/definition/resolve.hpp"
#include "scd_core/definition/syntax.hpp"
#include "scd_core/load/change.hpp"
#include "scd_core/load/narrow.hpp"
#include "scd_core/load/watermark.hpp"
#include "scd_core/procedures/procedures.hpp"
#include "scd_core/sql/quoting.hpp"

namespace scd {
namespace {

constexpr std::array count_names{"NewMembers",   "NewVersions", "ExpiredVersions",
                                 "Type1Updates", "MemberRows",  "CurrentRows"};
// Below this a scan is quick whatever the indexes.
constexpr int64_t rows_worth_an_index = 100'000;
constexpr int64_t slow_milliseconds = 500;

class Load {
public:
    Load(Session& session, const Arguments& call, bool rehearses)
        : session_(session),
          call_(call),
          dimension_(resolve(session, lock_dimension(session, call))),
          change_(session, dimension_, call, "load"),
          previous_(latest_entry(session, dimension_.stored, "Kind = 'load'")) {
        change_.rehearses = rehearses;
        change_.policy.guards_low_keys = !dimension_.stored.arguments.has("UnknownKey");
        // A feed lists only the members that it changes, so it looks at all of the current table only when it must.
        change_.mirrors_all = !dimension_.is_feed || !previous_ || previous_->revision != dimension_.stored.revision ||
                              call.text("Compare") == "FULL";
    }

    Report run() {
        refuse_awaited_backfill();
        set_load_time();
        plan();
        guard_against_mass_changes();
        Report report = summary();
        Change::Hooks hooks;
        if (watermark_) {
            hooks.complete_entry = [&] { watermark_->record(change_.planned(), change_.entry); };
        }
        if (dimension_.stored.arguments.has("AfterLoad") && (call_.yes("Execute") || change_.rehearses)) {
            hooks.after_load = [&] { run_after_load(report); };
        }
        change_.finish(report, hooks);
        if (std::string obstacle = watermark_obstacle(dimension_); !obstacle.empty()) {
            report.messages.push_back(std::move(obstacle));
        }
        advise_index(report);
        if (call_.text("Output") == "NONE") {
            report.results.erase(report.results.begin());
        }
        return report;
    }

private:
    // A snapshot's first load after the upgrade sees every member. A feed may meet one at any time.
    [[nodiscard]] bool may_meet_format_1_values() const {
        return change_.log.has_format_1_load && (dimension_.is_feed || !change_.log.has_later_load);
    }

    void plan() {
        const Value since = trusted_mark();
        const bool is_empty =
            session_.rows(fmt::format("SELECT TOP (1) 1 FROM {} AS t", dimension_.versions())).empty();
        if (LogSummary& log = change_.log; is_empty && log.last_insert > 0 && log.last_insert >= log.fresh_start) {
            change_.entry.found_emptied = true;
            log.fresh_start = change_.entry.id;
        }
        const bool needs_every_row = dimension_.is_feed || is_empty;
        Captured captured =
            capture(session_, dimension_, change_.clock, needs_every_row ? "" : narrowing_query(dimension_, since));
        if (!is_empty && may_meet_format_1_values()) {
            capture_as_format_1(session_, dimension_, change_.clock, captured);
        }
        if (dimension_.is_feed) {
            change_.plan(dimension_, plan_feed, captured, Recall::Memory);
        } else if (!is_empty || !change_.plan_all_as_new(captured)) {
            change_.plan(dimension_, plan_snapshot, captured,
                         remembers_starts(dimension_) ? Recall::Memory : Recall::Nothing);
        }
    }

    [[nodiscard]] std::string undo_back_to(const Timestamp& time) const {
        return fmt::format("EXEC scd.UndoLoad '{}', @BackTo = '{}'", dimension_.stored.name, format_timestamp(time));
    }

    const RowCounts& rows_before() {
        if (!rows_before_) {
            session_.begin_step("count");
            rows_before_ = count_rows(session_, dimension_);
        }
        return *rows_before_;
    }

    void refuse_awaited_backfill() {
        if (const auto awaited = columns_awaiting_backfill(session_, dimension_.stored); !awaited.empty()) {
            fail(
                "The new Type 2 column {} has no history yet, so this load would give every member a false version. "
                "Run scd.BackfillAttribute @Dimension = '{}', @Columns = '{}' first.",
                join(awaited, ", "), dimension_.stored.name, join(awaited, ", "));
        }
    }

    void set_load_time() {
        Instant time = change_.clock.now();
        if (const auto as_of = call_.time("AsOf")) {
            time = change_.clock.on_timeline(*as_of);
            if (time > change_.latest_allowed()) {
                fail("@AsOf {} is more than a day past the warehouse's clock. Correct it, or pass @AllowFuture = 'Y'.",
                     format_timestamp(*as_of));
            }
            time = std::chrono::floor<std::chrono::microseconds>(std::max(time, first_instant));
            if (previous_ && !dimension_.is_feed && time < previous_->load_time) {
                fail(
                    "@AsOf {} is before the previous load's time, {}. Load snapshots in order, or take the later ones "
                    "back: {}.",
                    format_timestamp(*as_of), format_timestamp({previous_->load_time}), undo_back_to(*as_of));
            }
        } else if (previous_) {
            // Under a grain of days, the day's last load wins. Under a finer one, every load gets a tick of its own.
            const Instant next = previous_->load_time + std::chrono::microseconds(1);
            time =
                std::max({time, next, dimension_.grain.is_day() ? next : dimension_.grain.next(previous_->load_time)});
            if (time > change_.latest_allowed()) {
                fail(
                    "The previous load's time, {}, would put this one more than a day past the warehouse's clock. Pass "
                    "@AllowFuture = 'Y', or take the loads that are dated ahead back: {}.",
                    format_timestamp({previous_->load_time}), undo_back_to(change_.clock.shown_now(false)));
            }
        }
        change_.entry.load_time = time;
        const std::chrono::days lag(std::min<int64_t>(dimension_.number_setting("LagDays").value_or(0), 4'000'000));
        change_.policy.load_time = std::max(time - lag, first_instant);
    }

    // NULL when every source row must be compared.
    Value trusted_mark() {
        if (!dimension_.watermark || !watermark_obstacle(dimension_).empty()) {
            return {};
        }
        session_.begin_step("watermark");
        watermark_.emplace(session_, dimension_, change_.clock);
        if (call_.text("Compare") == "FULL" || !previous_ || may_meet_format_1_values() ||
            !watermark_->is_untouched_since(*previous_)) {
            return {};
        }
        rows_before_ = previous_->after;
        return watermark_->since(*previous_);
    }

    // Tombstones, inferred members and rows without a key are current, but no snapshot can delete them.
    int64_t live_members() {
        std::vector<std::string> exempt;
        for (const auto& flag : {dimension_.deleted_flag, dimension_.inferred_flag}) {
            if (flag) {
                exempt.push_back(is_set(flag, "t"));
            }
        }
        for (const Input& key : dimension_.keys) {
            if (key.nullable) {
                exempt.push_back(key.in("t") + " IS NULL");
            }
        }
        return rows_before().current -
               (exempt.empty() ? 0
                               : session_.count(fmt::format("SELECT COUNT_BIG(*) FROM {} AS t WHERE {} AND {}",
                                                            dimension_.versions(), dimension_.is_current("t"),
                                                            sql::any_of(exempt))));
    }

    void guard_against_mass_changes() {
        const Counts& counts = change_.entry.counts;
        if (!dimension_.is_feed && counts.deleted_members > 0 && !call_.yes("AllowMassDelete")) {
            if (const int64_t members = live_members(); counts.deleted_members * 2 > members) {
                fail(
                    "The source lacks {} of the {} current members. If it is complete and they are really gone, pass "
                    "@AllowMassDelete = 'Y'.",
                    counts.deleted_members, members);
            }
        }
        const auto limit = dimension_.number_setting("MaxChangePercent");
        if (limit && counts.changed_members > 0 && !call_.yes("AllowMassChange")) {
            if (const int64_t members = live_members(); counts.changed_members * 100 > *limit * members) {
                fail(
                    "This load would change {} of the {} current members, more than @MaxChangePercent = {}. If that is "
                    "right, pass @AllowMassChange = 'Y'.",
                    counts.changed_members, members, *limit);
            }
        }
    }

    // Counting scans the dimension, so it is left out when nobody will see the result.
    [[nodiscard]] bool needs_row_counts() const {
        const std::string after_load = dimension_.setting("AfterLoad");
        return rows_before_ || call_.text("Output") != "NONE" || call_.has("MemberRows") || call_.has("CurrentRows") ||
               mentions(after_load, "@MemberRows") || mentions(after_load, "@CurrentRows");
    }

    Report summary() {
        LogEntry& entry = change_.entry;
        const Counts& counts = entry.counts;
        if (needs_row_counts()) {
            entry.after = {rows_before().rows + counts.new_members + counts.new_versions,
                           rows_before().current + counts.current_gain};
        }
        const Row row{counts.new_members,
                      counts.new_versions,
                      counts.expired,
                      counts.overwritten,
                      entry.after ? entry.after->rows : Value(),
                      entry.after ? entry.after->current : Value()};
        const std::string noun = dimension_.setting("Noun");
        message_ = fmt::format("new {}s {}, new versions {}, expired {}, type 1 updates {}", noun, counts.new_members,
                               counts.new_versions, counts.expired, counts.overwritten);
        return {call_.text("Output") == "NONE" ? std::vector<std::string>() : std::vector{message_},
                {{summary_columns(noun), {row}}},
                row};
    }

    void run_after_load(const Report& report) {
        const std::string sql = dimension_.setting("AfterLoad");
        const Counts& counts = change_.entry.counts;
        for (size_t i = 0; i < count_names.size(); ++i) {
            session_.declare(fmt::format("@{}", count_names[i]), int_type, report.outputs[i]);
        }
        session_.declare("@RowsInserted", int_type, counts.new_members + counts.new_versions);
        session_.declare("@RowsUpdated", int_type, counts.expired + counts.overwritten);
        session_.declare("@Message", nvarchar_type(400), message_);
        if (mentions(sql, "@RowsRead")) {
            session_.declare("@RowsRead", int_type, session_.count("SELECT COUNT_BIG(*) FROM " + dimension_.source));
        }
        session_.run_users_sql("@AfterLoad", sql);
    }

    void advise_index(Report& report) {
        if (!rows_before_ || rows_before_->rows < rows_worth_an_index ||
            session_.elapsed_milliseconds() < slow_milliseconds || change_.entry.counts.changed_members == 0 ||
            dimension_.engine == Engine::Fabric) {
            return;
        }
        const std::vector<std::string> indexed = session_.warehouse().leading_index_columns(dimension_.target);
        const auto advise = [&](const std::string& first, const std::string& columns) {
            const TableName& table = dimension_.target.name;
            report.messages.push_back(fmt::format(
                "No index on {} starts with {}, so each load scans it several times. To speed it up: CREATE INDEX {} "
                "ON {} ({});",
                table.shown(), first, sql::quote_name("IX_" + table.name + "_" + first), table.quoted(), columns));
        };
        if (std::none_of(dimension_.keys.begin(), dimension_.keys.end(),
                         [&](const Input& key) { return contains_name(indexed, key.name); })) {
            advise(dimension_.keys[0].name, join(dimension_.keys, ", ", &Input::quoted));
        }
        if (!contains_name(indexed, dimension_.surrogate.name)) {
            advise(dimension_.surrogate.name, dimension_.surrogate.quoted());
        }
    }

    Session& session_;
    const Arguments& call_;
    Dimension dimension_;
    Change change_;
    std::optional<LogEntry> previous_;
    std::optional<Watermark> watermark_;
    std::optional<RowCounts> rows_before_;
    std::string message_;
};

}  // namespace

std::vector<Column> summary_columns(const std::string& noun) {
    return {{"new_" + noun + "s", int_type}, {"new_versions", int_type}, {"expired_versions", int_type},
            {"type1_updates", int_type},     {noun + "_rows", int_type}, {"current_rows", int_type}};
}

Report load_in_transaction(Session& session, const Arguments& call, bool rehearses) {
    return Load(session, call, rehearses).run();
}

Report load_dimension(Session& session, const Arguments& call) {
    return session.transact(ending_of(call), [&] { return load_in_transaction(session, call, false); });
}

std::vector<Column> load_columns(Session& session, const Arguments& call) {
    if (call.text("Output") == "NONE") {
        return {};
    }
    return summary_columns(
        call.has("Dimension") ? require_definition(session, call.text("Dimension")).arguments.text("Noun") : "member");
}

}  // namespace scd
