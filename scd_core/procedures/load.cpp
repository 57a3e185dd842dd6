#include "scd_core/procedures/load.hpp"

#include <algorithm>

#include "scd_core/definition/versions.hpp"
#include "scd_core/pipeline/narrow.hpp"
#include "scd_core/pipeline/parents.hpp"
#include "scd_core/pipeline/watermark.hpp"
#include "scd_core/procedures/backfill.hpp"
#include "scd_core/procedures/define.hpp"
#include "scd_core/procedures/extracts.hpp"
#include "scd_core/procedures/load_guards.hpp"
#include "scd_core/procedures/procedures.hpp"
#include "scd_core/procedures/restating.hpp"
#include "scd_core/store/locks.hpp"
#include "scd_core/values/text.hpp"

namespace scd {
namespace {

// The load's OUTPUT parameters, which @AfterLoad has as variables.
constexpr std::pair<const char*, const char*> counts[] = {
    {"NewMembers", "Keys that had no version."},
    {"NewVersions", "The other inserted rows."},
    {"ExpiredVersions", "Rows that were open and are now closed."},
    {"Type1Updates", "Existing rows whose attributes were overwritten."},
    {"MemberRows", "Rows after the load, the special rows aside."},
    {"CurrentRows", "The current ones among them."}};
constexpr size_t first_row_count = 4;  // it and those after it cost a scan

class Load {
public:
    // `earlier` is what the extracts before this one did, if the source holds several.
    Load(Session& session, const LoadCall& call, Registration& registration, Violations& violations,
         const Counts& earlier = {})
        : session_(session),
          call_(call),
          registration_(registration),
          violations_(violations),
          earlier_(earlier),
          bound_(bind_with_source(session, definition_)),
          run_(session, registration_, binding_, call.options, "load"),
          previous_(run_.log.latest("Kind = 'load'")) {
        bind_parents(session, binding_, bound_.source);
        // A feed lists only the members that it changes, so it looks at all of the current table only when it must.
        run_.mirrors_all = definition_.is_snapshot() || !follows_like_load() || call.compare == Compare::Full;
    }

    std::vector<Extract> pending_extracts() {
        return find_pending_extracts(session_, reading_, run_, call_.as_of, call_.restates);
    }

    Report run_on(const Extract& extract, bool is_last) {
        bound_.source.filter = extract.filter;
        bound_.source.change_time = {};
        return run_at(extract.time, extract.time <= run_.history.latest_load_time, is_last);
    }

    Report run() {
        if (call_.restates && definition_.is_snapshot() && !call_.as_of) {
            fail("@Restate needs @AsOf, the time of the snapshot.");
        }
        // A feed and a history take late rows as they are.
        const bool restates = call_.restates && definition_.is_snapshot();
        return run_at(time_of_load(binding_, run_, call_.as_of, restates), restates, /*is_last=*/true);
    }

    [[nodiscard]] bool has_restated() const { return run_.entry.restates; }

    [[nodiscard]] Counts counts_so_far() const {
        Counts counts = earlier_;
        counts.add(run_.entry.counts);
        return counts;
    }

    Report summary() {
        LogEntry& entry = run_.entry;
        const Counts& own = entry.counts;
        const Counts done = counts_so_far();
        if (needs_row_counts()) {
            entry.after = {rows_before().rows + own.new_members + own.new_versions,
                           rows_before().current + own.current_gain};
        }
        const Row row{done.new_members,
                      done.new_versions,
                      done.expired,
                      done.overwritten,
                      entry.after ? entry.after->rows : Value(),
                      entry.after ? entry.after->current : Value()};
        message_ = fmt::format("new {}s {}, new versions {}, expired {}, type 1 updates {}", definition_.noun,
                               done.new_members, done.new_versions, done.expired, done.overwritten);
        return {call_.output == Output::None ? std::vector<std::string>() : std::vector{message_},
                {{summary_columns(definition_.noun), {row}}},
                row};
    }

private:
    Report run_at(Instant time, bool restates, bool is_last) {
        refuse_awaited_backfill(run_.log, definition_);
        run_.entry.load_time = time;
        run_.policy.load_time = lagged(time);
        if (restates) {
            prepare_restatement();
        }
        const Plan& plan = capture_and_plan();
        refuse_mass_changes(definition_, call_, run_.entry.counts, [&] { return live_members(); });
        Report report = is_last ? summary() : Report();
        const std::string load_id = is_last ? "" : fmt::format(", @LoadID = {}", run_.entry.id);
        run_.faults.tell(call_.executes() ? fmt::format("'{}'{}", definition_.name, load_id) : "", report);
        if (restates) {
            name_facts_to_key(session_, registration_.id, binding_, plan, report);
        }
        if (watermark_) {
            watermark_->prepare(plan);
        }
        const auto complete_entry = [&] {
            violations_.note_written();
            if (watermark_) {
                watermark_->record(plan, run_.entry);
            }
        };
        Run::Hooks hooks{complete_entry};
        // It may empty the source, so it waits for the last extract.
        if (is_last && !definition_.after_load.empty() && (call_.executes() || call_.options.rehearses)) {
            hooks.after_load = [&] { run_after_load(report); };
        }
        violations_.watch([&] { run_.finish(report, hooks); });
        if (std::string obstacle = watermark_obstacle(binding_); !obstacle.empty()) {
            report.messages.push_back(std::move(obstacle));
        }
        if (rows_before_ && run_.entry.counts.changed_members > 0) {
            advise_indexes(session_, binding_, rows_before_->rows, report);
        }
        return report;
    }

    [[nodiscard]] Instant lagged(Instant time) const {
        return std::max(time - std::chrono::days(std::min<int64_t>(definition_.lag_days, 4'000'000)), first_instant);
    }

    void prepare_restatement() {
        refuse_restatement(binding_);
        run_.entry.restates = run_.policy.withdraws_rows = bound_.source.is_restated = true;
        Neighbours& neighbours = run_.policy.neighbours = run_.log.loads_around(run_.entry.load_time);
        for (std::optional<Instant>* time : {&neighbours.previous, &neighbours.next}) {
            *time = *time ? std::optional(lagged(**time)) : std::nullopt;
        }
        const Grain& grain = binding_.grain;
        if (!definition_.is_stacked() && neighbours.next &&
            grain.floor(*neighbours.next) == grain.floor(run_.policy.load_time)) {
            fail(
                "The snapshot of {0} is later in the same tick, so it would hide this one. To replace it, pass @AsOf = "
                "'{0}'.",
                format_timestamp({run_.log.loads_around(run_.entry.load_time).next.value()}));
        }
    }

    [[nodiscard]] bool follows_like_load() const { return previous_ && previous_->revision == registration_.revision; }

    // A snapshot's first load after the upgrade sees every member. A feed may meet one at any time.
    [[nodiscard]] bool may_meet_format_1_values() const {
        return run_.history.has_format_1_load && !run_.entry.restates && bound_.source.lanes().empty() &&
               (definition_.is_feed() || !run_.history.has_later_load);
    }

    [[nodiscard]] bool plans_shapes(const Extent& extent) const {
        return definition_.is_snapshot() && !run_.entry.restates && !violations_.plans_by_member() &&
               !(extent.has_versions && may_meet_format_1_values()) && run_.can_plan_shapes(reading_, extent);
    }

    const Plan& capture_and_plan() {
        violations_.begin_load();
        const Value since = trusted_mark();
        const bool is_empty = !has_versions(session_, binding_);
        if (LogSummary& history = run_.history;
            is_empty && history.last_insert > 0 && history.last_insert >= history.fresh_start) {
            run_.entry.found_emptied = true;
            history.fresh_start = run_.entry.id;
        }
        const Extent extent{!is_empty, since};
        Sql members;
        if (plans_shapes(extent)) {
            members = run_.plan_shapes(reading_, extent);
            if (members.empty()) {
                return run_.plan();
            }
        } else if (definition_.is_snapshot() && !is_empty) {
            members = run_.entry.restates               ? restated_members(reading_, run_.policy.load_time)
                      : call_.options.shortcuts.narrows ? changed_members(reading_, since)
                                                        : all_members(reading_);
        }
        const int64_t max_rejects = call_.max_rejects.value_or(definition_.max_rejects);
        Captured captured = capture(session_, reading_, run_.clock, members, max_rejects);
        violations_.set_aside(session_, binding_.key, captured);
        if (!is_empty && may_meet_format_1_values()) {
            capture_as_format_1(session_, reading_, run_.clock, captured);
        }
        const bool recalls = definition_.is_feed() || binding_.remembers_starts();
        constexpr std::array planners{plan_snapshot, plan_feed, plan_history, plan_snapshot};  // by SourceKind
        const Planner planner =
            run_.entry.restates ? plan_restatement : planners.at(static_cast<size_t>(definition_.source_kind));
        return run_.plan(reading_, captured,
                         {planner, recalls ? Recall::Memory : Recall::Nothing, is_empty, max_rejects});
    }

    // NULL when every source row must be compared.
    Value trusted_mark() {
        if (!definition_.watermark || run_.entry.restates || !watermark_obstacle(binding_).empty()) {
            return {};
        }
        session_.begin_step("watermark");
        watermark_.emplace(session_, reading_, run_.clock);
        if (call_.compare == Compare::Full || !follows_like_load() || may_meet_format_1_values() ||
            !watermark_->is_untouched_since(*previous_)) {
            return {};
        }
        rows_before_ = previous_->after;
        return watermark_->since(*previous_);
    }

    const RowCounts& rows_before() {
        if (!rows_before_) {
            session_.begin_step("count");
            RowCounts& found = rows_before_.emplace();
            session_.read({{"COUNT_BIG(*)", &found.rows}, {sql::count_if(binding_.is_current("t")), &found.current}},
                          versions_where(binding_, {}));
        }
        return *rows_before_;
    }

    // Tombstones, inferred members and rows without a key are current, but no snapshot can delete them.
    // Nor can it delete those outside its scope.
    int64_t live_members() {
        if (run_.entry.restates) {
            return session_.count(versions_where(
                binding_, sql::all_of({binding_.holds_at(run_.policy.load_time, "t"), binding_.is_real("t")})));
        }
        const Sql limits = Sql::join({binding_.is_real("t"), reading_.is_in_scope()}, "", "AND ");
        if (limits.empty() && std::ranges::none_of(binding_.key, &Input::nullable)) {
            return rows_before().current;
        }
        return session_.count(versions_where(
            binding_, sql::all_of({binding_.is_current("t"), are_not_null(binding_.key.in("t")), limits})));
    }

    [[nodiscard]] bool after_load_reads(const std::string& variable) const {
        return mentions(Sql::trusted(definition_.after_load), "@" + variable);
    }

    // Counting scans the dimension, so it is left out when nobody will see the result.
    [[nodiscard]] bool needs_row_counts() const {
        return rows_before_ || call_.output != Output::None || call_.wants_row_counts ||
               std::ranges::any_of(std::span(counts).subspan(first_row_count),
                                   [&](const auto& count) { return after_load_reads(count.first); });
    }

    void run_after_load(const Report& report) {
        const Counts done = counts_so_far();
        for (size_t i = 0; i < std::size(counts); ++i) {
            session_.declare(fmt::format("@{}", counts[i].first), int_type, report.outputs[i]);
        }
        session_.declare("@RowsInserted", int_type, done.new_members + done.new_versions);
        session_.declare("@RowsUpdated", int_type, done.expired + done.overwritten);
        session_.declare("@Message", nvarchar_type(400), message_);
        if (after_load_reads("RowsRead")) {
            session_.declare("@RowsRead", int_type, session_.count(bound_.source.relation));
        }
        session_.run_users_sql("@AfterLoad", definition_.after_load);
    }

    Session& session_;
    const LoadCall& call_;
    Registration& registration_;
    Violations& violations_;
    Counts earlier_;
    const Definition& definition_ = registration_.definition;
    BoundDimension bound_;
    const Binding& binding_ = bound_.binding;
    Reading reading_{binding_, bound_.source};
    Run run_;
    std::optional<LogEntry> previous_;
    std::optional<Watermark> watermark_;
    std::optional<RowCounts> rows_before_;
    std::string message_;
};

// Each extract is a load of its own in the log. The summary is of them all.
Report load_extracts(Session& session, const LoadCall& call, Registration& registration, Violations& violations) {
    Load whole(session, call, registration, violations);
    const std::vector<Extract> extracts = whole.pending_extracts();
    Report all = extracts.empty() ? whole.summary() : Report();
    Counts counts;
    for (const Extract& extract : extracts) {
        const bool is_last = &extract == &extracts.back();
        LoadCall one = call;
        one.options.rehearses = call.options.rehearses || !is_last;
        session.begin_part(session.part());
        Load load(session, one, registration, violations, counts);
        const Report report = naming_extract(extract, [&] { return load.run_on(extract, is_last); });
        counts = load.counts_so_far();
        registration.definition.is_restated = registration.definition.is_restated || load.has_restated();
        session.drop_temporaries();
        all.messages.insert(all.messages.end(), report.messages.begin(), report.messages.end());
        all.results.insert(all.results.end(), report.results.begin() + static_cast<int>(is_last), report.results.end());
        if (is_last) {
            all.results.insert(all.results.begin(), report.results[0]);
            all.outputs = report.outputs;
        }
    }
    return all;
}

Report load(Session& session, const LoadCall& call) {
    Violations violations;
    return violations.transact(session, call.executes(),
                               [&] { return load_in_transaction(session, call, violations); });
}

std::vector<Column> first_columns(Session& session, const LoadCall& call) {
    if (call.output == Output::None) {
        return call.executes() && call.session.lists_statements ? Session::statement_columns() : std::vector<Column>();
    }
    return summary_columns(
        (call.dimension.empty() ? Definition() : require_registration(session, call.dimension).definition).noun);
}

}  // namespace

void LoadCall::add_time_and_execute(Parameters& parameters) {
    parameters.add("AsOf", as_of, "The load's time. By default, the warehouse's clock.");
    add_execute(parameters);
}

void LoadCall::add_guards_and_labels(Parameters& parameters) {
    parameters.add("AllowMassDelete", allows_mass_delete, "Accept a snapshot that exceeds @MaxDeletePercent.");
    add_allow_future(parameters);
    add_run_and_task(parameters);
    parameters.add("AllowMassChange", allows_mass_change, "Accept a load that exceeds @MaxChangePercent.");
    parameters.add("Compare", compare, {"AUTO", "FULL"},
                   "FULL compares every source row, whatever the @Watermark says.");
    add_preview_rows(parameters);
    add_lock_timeout(parameters);
}

void LoadCall::add_later(Parameters& parameters) {
    parameters.add("ShowSql", session.lists_statements,
                   "Also return the statements that the call ran, with their times.");
    parameters.add("MaxRejects", max_rejects, "How many bad rows to set aside, in place of the definition's number.");
    parameters.add(
        "Restate", restates,
        "Put a snapshot in at a past @AsOf. It holds until the next loaded one, and replaces one of the same time.");
}

void LoadCall::declare(Parameters& parameters) {
    add_dimension(parameters);
    add_time_and_execute(parameters);
    parameters.add("Output", output, {"SUMMARY", "NONE"}, "NONE leaves out the message and the row of counts.");
    add_guards_and_labels(parameters);
    for (size_t i = 0; i < std::size(counts); ++i) {
        parameters.add_count(counts[i].first, counts[i].second, i >= first_row_count ? &wants_row_counts : nullptr);
    }
    add_later(parameters);
}

std::vector<Column> summary_columns(const std::string& noun) {
    return {{"new_" + noun + "s", int_type}, {"new_versions", int_type}, {"expired_versions", int_type},
            {"type1_updates", int_type},     {noun + "_rows", int_type}, {"current_rows", int_type}};
}

Report load_in_transaction(Session& session, const LoadCall& call, Violations& violations) {
    if (call.max_rejects > most_rejects) {
        fail("@MaxRejects is at most {}.", most_rejects);
    }
    Registration registration = lock_dimension(session, call.dimension, Intent::MayWrite);
    Report changes;
    if (registration.definition.schema_changes == SchemaChanges::Follow) {
        keep_up_with_source(session, registration, changes);
        fill_new_columns(session, registration, call.options,
                         call.max_rejects.value_or(registration.definition.max_rejects), changes);
    }
    if (!call.executes() && !changes.messages.empty()) {
        changes.messages.emplace_back("A preview keeps none of that.");
    }
    Report report = registration.definition.is_stacked() ? load_extracts(session, call, registration, violations)
                                                         : Load(session, call, registration, violations).run();
    report.messages.insert(report.messages.begin(), changes.messages.begin(), changes.messages.end());
    if (call.output == Output::None) {
        report.results.erase(report.results.begin());
    }
    return report;
}

CoreProcedure load_procedure() {
    return declare_procedure("LoadDimension",
                             "Loads a dimension from its source. scd.Load<name> is the same without @Dimension.", load,
                             first_columns);
}

}  // namespace scd
