#include "scd_core/load/change.hpp"

#include "scd_core/base/text.hpp"
#include "scd_core/definition/resolve.hpp"
#include "scd_core/definition/side_tables.hpp"
#include "scd_core/definition/store_format.hpp"
#include "scd_core/definition/syntax.hpp"
#include "scd_core/load/apply.hpp"
#include "scd_core/load/journal.hpp"
#include "scd_core/load/mirror.hpp"
#include "scd_core/load/preview.hpp"
#include "scd_core/load/refusals.hpp"
#include "scd_core/load/statements.hpp"
#include "scd_core/load/unfit.hpp"
#include "scd_core/load/upgrade.hpp"

namespace scd {
namespace {

void keep_side_tables_fitting(Session& session, Dimension& dimension) {
    try {
        if (fit_side_tables(session, dimension, Fit::DefinedColumns)) {
            ++dimension.stored.revision;
            store_definition(session, dimension.stored);
        }
    } catch (const WarehouseError& error) {
        throw WarehouseError(
            error.number,
            fmt::format("The columns of {} or of its other tables have changed, and its journal could not follow: {} "
                        "An administrator must run scd.DefineDimension again.",
                        dimension.target.name.shown(), error.what()));
    }
}

// A Type 3 column that is narrower than the one it follows is refused by a definition, but can come about later.
void refuse_unfit_previous_values(Session& session, const Dimension& dimension) {
    for (const PreviousField& field : dimension.previous) {
        const std::string rows = "#scd_rows AS v JOIN #scd_rows AS r ON r.scd_row = v.scd_member WHERE v.scd_part < 2";
        refuse_unfit(session, dimension, {dimension.slot_list("r"), rows, "Widen it."},
                     value_for(field, field.of.shown + "'s"), previous_conversion(dimension, field, "v"));
    }
}

}  // namespace

void lock_target(Session& session, const Arguments& definition) {
    // A missing table is reported later, with whatever else is wrong.
    const int64_t table = session.warehouse().object_id(parse_table_name(definition.text("Target"))).value_or(0);
    session.warehouse().lock(fmt::format("scd:{}", table));
}

StoredDefinition lock_dimension(Session& session, const Arguments& call) {
    session.begin_step("lock");
    StoredDefinition definition = require_definition(session, call.text("Dimension"));
    if (definition.format < format_version && call.has("Execute")) {
        upgrade_store(session);
    }
    for (std::string locked; locked != definition.arguments.text("Target");) {
        locked = definition.arguments.text("Target");
        lock_target(session, definition.arguments);
        definition = reread_definition(session, definition);
    }
    session.begin_step("prepare");
    return definition;
}

RowCounts count_rows(Session& session, const Dimension& dimension) {
    const Row row = session
                        .rows(fmt::format("SELECT COUNT_BIG(*), COUNT_BIG(CASE WHEN {} THEN 1 END) FROM {} AS t",
                                          dimension.is_current("t"), dimension.versions()))
                        .at(0);
    return {*to_integer(row[0]), *to_integer(row[1])};
}

Change::Change(Session& session, Dimension& dimension, const Arguments& call, std::string kind)
    : policy(dimension.policy()),
      clock(session, dimension),
      session_(session),
      dimension_(dimension),
      planned_as_(&dimension),
      call_(call) {
    keep_side_tables_fitting(session, dimension);
    log = summarize_log(session, dimension);
    // Without these rights the memory would look empty.
    if (!log.may_write && (call.yes("Execute") || dimension.is_feed || remembers_starts(dimension))) {
        fail("This login may not both read and update all of {}. Grant it SELECT and UPDATE on that table.",
             dimension.target.name.shown());
    }
    entry.id = log.last_id + 1;
    entry.kind = std::move(kind);
    entry.memory_layout = memory_layout(dimension);
    entry.ran_at = entry.load_time = policy.load_time = policy.clock = clock.now();
    policy.latest_change_time = call.yes("AllowFuture") ? last_instant : clock.now() + std::chrono::days(1);
    policy.own_keys_above = log.own_keys_above;
}

void Change::plan(const Dimension& dimension, Planner planner, const Captured& captured, Recall recall) {
    session_.begin_step("plan");
    planned_as_ = &dimension;
    // These need a version's own values, or the memory of a closed one.
    const bool reads_versions = dimension.deletes == Deletes::Tombstone || !dimension.inputs_of(Type0).empty() ||
                                !dimension.previous.empty() ||
                                (dimension.deletes == Deletes::Close && recall == Recall::Memory);
    const bool one_row_each =
        planner == plan_snapshot && !captured.has_repeated_keys && !captured.has_former_rows && !reads_versions;
    plan_.emplace(dimension, one_row_each,
                  std::max(log.last_durable_key, captured.rows > 0 ? highest_durable_key(session_, dimension) : 0));
    if (captured.rows == 0) {
        return;
    }
    for (const PreviousField& field : dimension.previous) {
        policy.followed_columns.push_back({dimension.input_for(field.of).group, field.follows_versions});
    }
    Refusals refusals;
    const MemberConsumer plan_member = [&](int64_t number, Member& member) {
        try {
            if (!member.formerly.empty()) {
                recognize_misconverted(member, policy, log.last_format_1_key);
            }
            MemberPlan planned = planner(member, policy, entry.counts);
            plan_->add(number, planned);
        } catch (const Refusal& refusal) {
            refusals.add(number, refusal);
        }
    };
    if (one_row_each) {
        read_members_by_comparison(session_, dimension, log, plan_member);
    } else {
        read_members_by_rank(session_, dimension, log, captured.rows, recall, plan_member);
    }
    refusals.throw_if_any(session_, dimension);
    refuse_unfit_previous_values(session_, dimension);
}

bool Change::plan_all_as_new(const Captured& captured) {
    if (captured.has_repeated_keys || captured.rows == 0 || !call_.yes("Execute")) {
        return false;
    }
    std::optional<Instant> start;
    bool remembers = false;
    for (const std::optional<Instant>& time : captured.extreme_times) {
        try {
            Member member{.observed = {{EventKind::State, time}}};
            Counts unused;
            const MemberPlan planned = plan_snapshot(member, policy, unused);
            const Instant own_start = planned.edits.at(0).span.from;
            if (start.value_or(own_start) != own_start) {
                return false;
            }
            start = own_start;
            remembers = remembers || (!planned.remember.empty() && dimension_.valid_from);
        } catch (const Refusal&) {
            return false;  // the full plan will name the members
        }
    }
    plan_.emplace(dimension_, true, std::max(log.last_durable_key, highest_durable_key(session_, dimension_)));
    plan_->add_all_as_new(captured.rows, start.value(), remembers ? std::optional(policy.load_time) : std::nullopt);
    entry.counts.new_members = entry.counts.current_gain = captured.rows;
    return true;
}

void Change::upload() {
    if (!std::exchange(is_uploaded_, true)) {
        session_.begin_step("apply");
        plan_->upload(session_);
    }
}

void Change::finish(Report& report, const Hooks& hooks) {
    const Dimension& dimension = *planned_as_;
    upload();
    // An IDENTITY is shared only by force, and then the row counts of the updates show it.
    if (!dimension.surrogate.identity && entry.counts.changed_members > 0) {
        refuse_shared_keys(session_, dimension, *plan_);
    }
    if (entry.counts.mended > 0 && entry.kind != "repair") {
        report.messages.push_back(fmt::format(
            "{} versions of the changed members overlapped or ended before they started; their ends are mended.",
            entry.counts.mended));
    }
    if (!call_.yes("Execute")) {
        list_edits(session_, dimension, *plan_, call_.integer("PreviewRows").value_or(0), report);
    }
    // What the current table needs shows only once the dimension is written.
    if (call_.yes("Execute") || rehearses || dimension.current_table) {
        write(report, hooks);
    }
}

void Change::write(Report& report, const Hooks& hooks) {
    const Dimension& dimension = *planned_as_;
    const int64_t loads_kept = dimension.number_setting("JournalLoads").value_or(0);
    if (loads_kept > 0) {
        journal_before(session_, dimension_, *plan_, entry.id);
    }
    if (!plan_->is_empty()) {
        entry.inserted = apply(session_, dimension, *plan_, entry.id);
    }
    std::optional<MirrorChanges> mirror;
    if (dimension.current_table && (mirrors_all || !plan_->is_empty())) {
        mirror.emplace(session_, dimension, mirrors_all ? "" : "#scd_rows");
        if (!call_.yes("Execute")) {
            mirror->list(report.results.back().rows, call_.integer("PreviewRows").value_or(0));
        }
        if (loads_kept > 0) {
            mirror->journal_before(entry.id);
        }
        mirror->write();
    }
    session_.begin_step("record");
    entry.changed = !plan_->is_empty() || !entry.backfilled.empty() || (mirror && !mirror->is_empty());
    entry.last_durable_key = dimension.durable_key ? std::optional(plan_->highest_durable_key()) : std::nullopt;
    const bool is_journaled = entry.changed && loads_kept > 0;
    const std::vector<OutsideField> outside = is_journaled && plan_->inserts() > 0
                                                  ? journaled_outside_fields(session_, dimension_)
                                                  : std::vector<OutsideField>();
    if (is_journaled) {
        entry.journal_layout = journal_layout(dimension_);
        entry.journal_extras = journal_extras(dimension_, outside);
    }
    if (entry.changed) {
        trim_journal(session_, dimension_, std::max<int64_t>(loads_kept - 1, 0));
    }
    if (hooks.complete_entry) {
        hooks.complete_entry();
    }
    // @AfterLoad sees the entry. The images follow it, so that an undo does not take its writes for edits by hand.
    if (hooks.after_load) {
        append_entry(session_, dimension.stored, entry);
        hooks.after_load();
    }
    if (is_journaled) {
        journal_after(session_, dimension_, *plan_, entry.inserted, outside, entry.id);
        if (mirror) {
            mirror->journal_after(entry.id);
        }
    }
    if (!hooks.after_load) {
        append_entry(session_, dimension.stored, entry);
    }
}

}  // namespace scd
