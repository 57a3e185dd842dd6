#include "scd_core/pipeline/run.hpp"

#include <utility>
#include "scd_core/pipeline/apply.hpp"
#include "scd_core/pipeline/by_member.hpp"
#include "scd_core/pipeline/mirror.hpp"
#include "scd_core/pipeline/parents.hpp"
#include "scd_core/pipeline/plan_union.hpp"
#include "scd_core/pipeline/preview.hpp"
#include "scd_core/pipeline/refusals.hpp"
#include "scd_core/pipeline/unfit.hpp"
#include "scd_core/store/side_tables.hpp"
#include "scd_core/values/text.hpp"

namespace scd {
namespace {

// Until then a member has too little history for a horizon to repay its statements.
constexpr int64_t loads_worth_horizons = 4;

void keep_side_tables_fitting(Session& session, const Binding& binding, Registration& registration) {
    try {
        if (fit_side_tables(session, binding, registration, Fit::DefinedColumns)) {
            ++registration.revision;
            store_registration(session, registration);
        }
    } catch (const WarehouseError& error) {
        throw WarehouseError(
            error.number,
            fmt::format("The columns of {} or of its other tables have changed, and its journal could not follow: {} "
                        "An administrator must run scd.DefineDimension again.",
                        binding.target.name.shown(), error.what()));
    }
}

// A Type 3 column that is narrower than the one it follows is refused by a definition, but can come about later.
void refuse_unfit_previous_values(Session& session, const Binding& binding) {
    const SuspectRows rows{binding.key.slots_in("r"), "#scd_rows AS v JOIN #scd_rows AS r ON r.scd_row = v.scd_member",
                           "v.scd_part <= " + Sql(Part::Version), "Widen it."};
    for (const PreviousField& field : binding.previous) {
        refuse_unfit(session, binding.key, rows, value_for(field, field.of.shown + "'s"),
                     previous_conversion(binding, field, "v"));
    }
}

void journal_closes(const Journal& journal, const Plan& plan) {
    const Binding& binding = journal.binding;
    if (plan.held.empty()) {
        journal.copy_closes(
            [](const Field& field) { return field.in("t"); },
            sql::lines({sql::as(binding.versions(), "t"), select_by(binding, plan.closes_by_key(binding))}));
    } else {
        journal.copy_closes([&](const Field& field) { return plan.held.at(field.name); }, plan.closed_rows);
    }
}

// Whether the planner needs more of a snapshot's versions than where they differ from the member's one row.
bool needs_stored_values(const Binding& binding, Recall recall) {
    const Deletes deletes = binding.definition.deletes;
    return deletes == Deletes::Tombstone || !binding.inputs_of(Type0).empty() || !binding.previous.empty() ||
           (deletes == Deletes::Close && recall == Recall::Memory);
}

}  // namespace

Run::Run(Session& session, Registration& registration, const Binding& binding, const RunOptions& options,
         std::string kind)
    : policy(binding.policy()),
      clock(session, binding),
      log(session, registration),
      session_(session),
      registration_(registration),
      binding_(binding),
      options_(options) {
    keep_side_tables_fitting(session, binding, registration);
    history = log.summarize(binding);
    // Without these rights the memory would look empty.
    if (!history.may_write && (options.executes || binding.definition.is_feed() || binding.remembers_starts())) {
        fail("This login may not both read and update all of {}. Grant it SELECT and UPDATE on that table.",
             binding.target.name.shown());
    }
    if (!binding.identity.is_numbered && !history.adopted_until) {
        entry.adopted_until = history.adopted_until = latest_start();
    }
    entry.id = history.last_id + 1;
    entry.kind = std::move(kind);
    entry.memory_layout = memory_layout(binding);
    entry.ran_at = entry.load_time = policy.load_time = policy.clock = clock.now();
    policy.latest_change_time = options.allows_future ? last_instant : clock.now() + std::chrono::days(1);
}

Instant Run::latest_start() const {
    std::optional<Instant> latest;
    session_.read({{sql::call("MAX", {binding_.plain_time(ValidFrom, "t")}), &latest}}, versions_where(binding_, {}));
    return latest.value_or(first_instant);
}

void Run::begin_planning(const Reading& reading) {
    if (std::exchange(reading_, &reading) != nullptr) {
        return;
    }
    const Source& source = reading.source;
    policy.dated_by_source = !source.change_time.sql.empty() && binding_[ValidFrom];
    const std::vector<const Mapped*> lanes = source.lanes();
    for (const Mapped* lane : lanes) {
        policy.lanes.push_back({lane->group, lane->is_sparse, !lane->nullable, lane->is_link()});
    }
    for (const PreviousField& field : binding_.previous) {
        const auto lane = std::ranges::find(lanes, &source[field.of]);
        policy.followed_columns.push_back(
            {source[field.of].group, field.of.group == Type2,
             lane == lanes.end() ? std::nullopt : std::optional<size_t>(lane - lanes.begin())});
    }
}

Numbers Run::last_issued(bool may_issue) const {
    Numbers last = may_issue ? highest_issued(session_, binding_) : Numbers();
    for (const RoleField& number : binding_.numbers()) {
        last[number.role] = std::max(last[number.role], history.last_issued[number.role]);
    }
    return last;
}

// A preview lists members, so it plans them one by one.
bool Run::can_plan_shapes(const Reading& reading, const Extent& extent) const {
    return options_.executes && options_.shortcuts.plans_by_shape && has_shapes(reading, extent);
}

Sql Run::plan_shapes(const Reading& reading, const Extent& extent) {
    begin_planning(reading);
    Shaped shaped =
        plan_by_shape(session_, reading, clock, policy, extent, [&](bool may_issue) { return last_issued(may_issue); });
    plan_ = std::move(shaped.plan);
    plan_.is_first = !extent.has_versions;
    entry.counts = shaped.counts;
    return shaped.other_members;
}

const Plan& Run::plan(const Reading& reading, const Captured& captured, const Task& task) {
    session_.begin_step("plan");
    begin_planning(reading);
    faults = captured.faults;
    const Numbers issued = last_issued(captured.rows > 0 || !reading.source.parents.empty());
    const Counts of_shapes = entry.counts;
    std::optional<Plan> planned;
    while (!planned) {
        entry.counts = of_shapes;
        planned = plan_by_member(reading, captured, task, issued);
    }
    plan_ = unite(binding_, *planned, plan_);
    plan_.is_first = task.has_no_versions;
    entry.rejected_rows = faults.rows;
    return plan_;
}

std::optional<Plan> Run::plan_by_member(const Reading& reading, const Captured& captured, const Task& task,
                                        const Numbers& last_issued) {
    const bool compares = options_.shortcuts.compares_in_warehouse && task.planner == plan_snapshot &&
                          !captured.has_repeated_keys && !captured.has_former_rows && policy.lanes.empty() &&
                          !needs_stored_values(binding_, task.recall);
    MemberReader reader(session_, reading, history, policy);
    // A lane's value may come from any earlier event.
    const bool has_horizons = options_.shortcuts.finds_horizons && task.planner == plan_feed && binding_[ValidFrom] &&
                              history.last_id >= loads_worth_horizons && captured.rows > 0 && policy.lanes.empty() &&
                              !captured.has_former_rows;
    if (has_horizons) {
        reader.find_horizons();
    }
    int64_t rows =
        captured.rows + (task.has_no_versions ? 0 : add_unobserved_members(session_, reading, captured.rows));
    rows = compares || rows == 0 ? rows : reader.add_stored_rows(rows, task.recall, !task.has_no_versions);
    MemberWriter writer(reading, compares ? ValueRows::FirstOfMember : ValueRows::NamedByEdit, last_issued, rows);
    if (rows == 0) {
        faults.throw_if_over(task.max_rejects);
        return writer.finish(session_);
    }
    Refusals refusals(binding_, task.max_rejects.value_or(0), captured.rows);
    const Follower::Listener listener{
        [&](int64_t number, const Member& member, MemberPlan& planned) { writer.add(number, member, planned); },
        [&](int64_t number, const Refusal& refusal) { refusals.add(number, refusal); }};
    Follower follower(read_parents(session_, reading), task.planner, policy, entry.counts, listener);
    const MemberConsumer plan_member = [&](int64_t number, Member& member) {
        try {
            if (!member.formerly.empty()) {
                recognize_misconverted(member, policy);
            }
            if (reading.source.parents.empty()) {
                MemberPlan planned = task.planner(member, policy, entry.counts);
                writer.add(number, member, planned);
            } else {
                follower.add(number, member);
            }
        } catch (const Refusal& refusal) {
            refusals.add(number, refusal);
        }
    };
    if (compares) {
        reader.by_comparison(task.recall, plan_member);
    } else {
        reader.by_rank(task.recall, plan_member);
    }
    follower.finish();
    refusals.report(session_, faults);
    faults.throw_if_over(task.max_rejects);
    if (!refusals.empty()) {
        refusals.set_aside(session_);
        session_.execute(Sql("DELETE FROM #scd_rows WHERE scd_row > {captured}", {{"captured", captured.rows}}));
        forget_parents(session_, reading);
        if (has_horizons) {
            session_.drop_temporary("#scd_horizons");
        }
        return std::nullopt;
    }
    refuse_unfit_previous_values(session_, binding_);
    return writer.finish(session_);
}

void Run::finish(Report& report, const Hooks& hooks) {
    session_.begin_step("apply");
    // An IDENTITY is shared only by force, and then the row counts of the updates show it.
    if (!binding_.identity.column.identity && entry.counts.changed_members > 0) {
        refuse_shared_keys(session_, binding_, plan_);
    }
    if (entry.counts.mended > 0 && entry.kind != "repair") {
        report.messages.push_back(
            fmt::format("Mended the end of {} that overlapped the next, or ended before its start.",
                        counted(entry.counts.mended, "version")));
    }
    if (!options_.executes) {
        list_edits(session_, binding_, plan_, options_.preview_rows, report);
    }
    // What the current table needs shows only once the dimension is written.
    if (options_.executes || options_.rehearses || binding_.current_table) {
        write(report, hooks);
    }
}

void Run::write(Report& report, const Hooks& hooks) {
    const int64_t loads_kept = binding_.definition.journal_loads;
    const Journal journal{session_, binding_, entry.id};
    const auto copy_planned = [&](int64_t count, Image image, const Sql& rows) {
        if (loads_kept > 0 && count > 0) {
            journal.copy_versions(image, select_by(binding_, rows));
        }
    };
    if (loads_kept > 0 && plan_.closes > 0) {
        journal_closes(journal, plan_);
    }
    copy_planned(plan_.rewrites, Image::Before, plan_.rewrites_by_key(binding_));
    entry.inserted = apply(session_, *reading_, plan_, log, entry.id);
    if (!binding_.identity.is_numbered && entry.kind == "backfill" && plan_.inserts > 0) {
        entry.adopted_until = latest_start();
    }
    std::optional<MirrorEdits> mirror;
    if (binding_.current_table && (mirrors_all || !plan_.is_empty())) {
        mirror.emplace(session_, binding_, mirrors_all ? "" : "#scd_rows");
        if (!options_.executes) {
            mirror->list(report.results.back().rows, options_.preview_rows);
        }
        if (loads_kept > 0) {
            mirror->journal_before(journal);
        }
        mirror->write();
    }

    session_.begin_step("record");
    entry.changed = !plan_.is_empty() || !entry.backfilled.empty() || (mirror && !mirror->is_empty());
    entry.last_issued = plan_.last_issued;
    const bool is_journaled = entry.changed && loads_kept > 0;
    const bool journals_inserts = is_journaled && plan_.inserts > 0;
    // An undo removes an inserted row's outside columns too, so its image holds them.
    const auto outside = journals_inserts ? journaled_outside_fields(session_, binding_) : std::vector<OutsideField>();
    if (is_journaled) {
        entry.journal_layout = journal_layout(binding_);
        entry.journal_extras = journal_extras(binding_, outside);
    }
    if (entry.changed) {
        journal.trim(log, std::max<int64_t>(loads_kept - 1, 0));
    }
    if (history.last_ran_at && std::chrono::floor<std::chrono::days>(entry.ran_at) > *history.last_ran_at) {
        trim_incidents(session_, registration_);
    }
    store_rejects(session_, registration_, entry.id, faults.rejects(binding_.key));
    if (hooks.complete_entry) {
        hooks.complete_entry();
    }
    // @AfterLoad sees the entry. The images follow it, so that an undo does not take its writes for edits by hand.
    if (hooks.after_load) {
        log.append(entry);
        hooks.after_load();
    }
    copy_planned(plan_.rewrites, Image::After, plan_.rewritten_versions(binding_));
    if (journals_inserts) {
        const bool are_all_new = plan_.is_first && !hooks.after_load;
        journal.copy_versions(Image::Inserted,
                              sql::only_if(!are_all_new, select_inserted(binding_, plan_, entry.inserted)), outside);
    }
    if (is_journaled && mirror) {
        mirror->journal_after(journal);
    }
    if (!hooks.after_load) {
        log.append(entry);
    }
}

}  // namespace scd
