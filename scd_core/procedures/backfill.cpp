#include <algorithm>

#include "scd_core/definition/binder.hpp"
#include "scd_core/definition/versions.hpp"
#include "scd_core/pipeline/parents.hpp"
#include "scd_core/procedures/backfill.hpp"
#include "scd_core/procedures/procedures.hpp"
#include "scd_core/sql/quoting.hpp"
#include "scd_core/store/locks.hpp"
#include "scd_core/store/side_tables.hpp"
#include "scd_core/values/text.hpp"

namespace scd {
namespace {

struct BackfillCall : Call {
    Names columns;
    Spelled<TableName> source;
    Expression change_time;

    void declare(Parameters& parameters) {
        add_dimension(parameters);
        parameters.add("Columns", columns, "The attributes to fill.").required();
        parameters.add("Source", source, "The table with their history. By default, the dimension's source.");
        parameters.add("ChangeTime", change_time,
                       "Its column that dates each value. Without it, a member's one value fills every version.");
        add_execute(parameters);
        add_allow_future(parameters);
        add_preview_rows(parameters);
        add_lock_timeout(parameters);
        parameters.add_count("Members", "Members that changed.");
        parameters.add_count("UpdatedVersions", "Existing rows that changed.");
        parameters.add_count("NewVersions", "Rows that splits added.");
        add_confirm(parameters, "Accept a backfill that overwrites history, or that finds no value for a new column.");
    }
};

// A history table often carries the dimension's own column names, where the definition's source has others.
void prefer_own_name(Mapped& input, const Table& history, const Table& usual_source) {
    const auto is_missed = [&](const TableColumn& column) {
        return history.find(column.name) == nullptr && mentions(input.value.sql, column.name);
    };
    const std::string& own_name = input.copy_of.empty() ? input.name : input.copy_of;
    if (history.find(own_name) != nullptr && std::ranges::any_of(usual_source.columns, is_missed)) {
        input.value.sql = sql::name(own_name);
    }
}

// It supplies the columns to fill, as its Type 2 or Type 1. The others ride along with their versions, as untracked.
Source history_source(Session& session, const BoundDimension& dimension, const BackfillCall& call) {
    const Binding& binding = dimension.binding;
    const Table& usual = dimension.source.table;
    Source source = Source::of_table(binding, call.source ? require_table(session, *call.source) : usual);
    source.change_time = {*call.change_time};
    source.watermark = source.end_time = {};
    // A feed's delete rows carry no values.
    source.delete_when = sql::only_if(source.relation == dimension.source.relation, source.delete_when);
    source.skips_deletes = true;
    for (Mapped& input : source.inputs) {
        if (input.is_key || contains_name(*call.columns, input.name) || contains_name(*call.columns, input.copy_of)) {
            input.group = input.group == Type2 ? Type2 : Type1;
            input.is_sparse = false;
            prefer_own_name(input, source.table, usual);
        } else {
            input.group = Untracked;
            input.withhold();
        }
    }
    for (Mapped& extra : source.extras) {
        if (extra.finds.empty() ? source.relation != dimension.source.relation
                                : !contains_name(*call.columns, extra.finds)) {
            extra.withhold();
        }
    }
    Problems problems;
    if (call.change_time && binding.is_flag_only()) {
        problems.add(
            "@ChangeTime: {} has no @ValidFrom, so nothing says which of its versions a dated value belongs to.",
            binding.definition.name);
    }
    if (contains_name(*call.columns, binding.identity.column.name)) {
        problems.add("@Columns: {} is the surrogate key, which never changes.", binding.identity.column.shown);
    }
    for (const std::string& name : call.columns->empty() ? std::vector{call.columns.text} : *call.columns) {
        if (std::ranges::none_of(binding.attributes, [&](const Input& input) { return same_name(input.name, name); })) {
            problems.add("@Columns: '{}' is not an attribute of {}. Add it with scd.DefineDimension first.", name,
                         binding.definition.name);
        }
    }
    bind_source(session, binding.definition, source, problems);
    bind_parents(session, binding, source);
    return source;
}

// A query for the members in whose closed versions the plan replaces a value, although their versions disagree on it.
Sql members_losing_history(const Binding& binding, const Plan& plan, const Input& input) {
    const auto replacing = [&](const Sql& edits, const Sql& applies) {
        return Sql(
            R"(
                SELECT {key}
                FROM {edits}
                JOIN {versions} AS t ON {points_at}
                WHERE {replaces})",
            {{"key", binding.key.as_slots(binding.key.in("t"))},
             {"edits", edits},
             {"versions", binding.versions()},
             {"points_at", binding.points_at("p", "t")},
             {"replaces", sql::all_of({applies, "NOT " + sql::subquery(binding.is_open("t")),
                                       sql::differs(input.operand("t"), sql::operand(plan[input].value, input))})}});
    };
    const Sql replaced = sql::lines(
        {sql::only_if(plan.rewrites > 0,
                      replacing(sql::lines({plan.rewritten_rows, plan.value_joins}), plan[input].row + " IS NOT NULL")),
         sql::only_if(plan.inserts > 0, replacing(plan.inserted_rows, {}))},
        "UNION");
    return sql::lines({members_with_history(binding, input), select("*", sql::as(sql::subquery(replaced), "replaced"))},
                      "INTERSECT");
}

void guard_history(Session& session, const Reading& reading, const Plan& plan, const BackfillCall& call,
                   Report& report) {
    const Binding& binding = reading.binding;
    if (!binding.keeps_history() || call.is_confirmed || plan.rewrites + plan.inserts == 0) {
        return;
    }
    for (const Mapped& input : reading.source.attributes()) {
        if (const std::string members =
                input.is_supplied() || input.is_link()
                    ? name_members(session, binding.key, members_losing_history(binding, plan, input))
                    : "";
            !members.empty()) {
            report.messages.push_back(
                fmt::format("This backfill overwrites the history of {} in closed versions, for {}. To do that, pass "
                            "@Confirm = 'Y'.",
                            input.shown, members));
        }
    }
    if (!report.messages.empty() && call.executes()) {
        fail("{}", join(report.messages, " "));
    }
}

bool has_values_for_members(Session& session, const Input& input) {
    return session.count(Sql(R"(
        #scd_rows
        WHERE scd_part = {observed} AND {slot} IS NOT NULL
            AND scd_member IN (SELECT scd_member FROM #scd_rows WHERE scd_part = {version}))",
                             {{"observed", Part::Observed}, {"slot", input.slot}, {"version", Part::Version}})) > 0;
}

// The new columns that this backfill gives their history.
std::vector<std::string> settled_columns(Session& session, const Source& source, const Log& log,
                                         const BackfillCall& call, Report& report) {
    const std::vector<std::string> awaited = log.columns_awaiting_backfill();
    std::vector<std::string> settled;
    for (const Mapped* input : source.inputs_of(Type2)) {
        if (!contains_name(awaited, input->name)) {
            continue;
        }
        if (call.is_confirmed || input->is_link() || has_values_for_members(session, *input)) {
            settled.push_back(input->name);
        } else {
            report.messages.push_back(
                fmt::format("The source has no value of {} for any member, so that column still awaits its backfill. "
                            "If it has none, pass @Confirm = 'Y'.",
                            input->shown));
        }
    }
    return settled;
}

// What a feed remembers of these columns no longer fits its versions.
void forget_remembered_values(const Reading& reading, LogEntry& entry) {
    for (const Input& input : reading.binding.attributes) {
        if (reading.source[input].is_supplied() || reading.source[input].is_link()) {
            entry.memory_layout[input.group] = no_layout;
        }
    }
}

std::vector<Column> backfill_columns() {
    return {{"members", int_type}, {"updated_versions", int_type}, {"new_versions", int_type}};
}

Report backfill(Session& session, const BackfillCall& call) {
    return session.transact(call.executes(), [&] {
        Registration registration = lock_dimension(session, call.dimension, Intent::MayWrite);
        const BoundDimension dimension = bind_with_source(session, registration.definition);
        Run run(session, registration, dimension.binding, call.options, "backfill");
        const Source source = history_source(session, dimension, call);
        const Reading reading(dimension.binding, source);
        run.policy.fills_required_column = !std::ranges::all_of(source.inputs_of(Type2), &Input::nullable);
        const Plan& plan = run.plan(reading, capture(session, reading, run.clock), {plan_backfill, Recall::RowOfNulls});
        forget_remembered_values(reading, run.entry);
        const Row counts{run.entry.counts.changed_members, plan.closes + plan.rewrites, plan.inserts};
        Report report{.results = {{backfill_columns(), {counts}}}, .outputs = counts};
        guard_history(session, reading, plan, call, report);
        run.entry.backfilled = join(settled_columns(session, source, run.log, call, report), ", ", sql::quote_name);
        run.finish(report);
        return report;
    });
}

}  // namespace

void fill_new_columns(Session& session, Registration& registration, RunOptions options, int64_t max_rejects,
                      Report& report) {
    BackfillCall call;
    call.columns.meaning = Log(session, registration).columns_awaiting_backfill();
    // A link holds the version in effect at each time, which only a backfill can find.
    for (const Followed& followed : *registration.definition.follows) {
        std::erase_if(call.columns.meaning, [&](const std::string& name) { return same_name(name, followed.column); });
    }
    if (call.columns->empty()) {
        return;
    }
    call.change_time = registration.definition.change_time;
    call.change_time.is_sound = call.change_time && registration.definition.roles[ValidFrom];
    options.rehearses = true;
    const BoundDimension dimension = bind_with_source(session, registration.definition);
    Run run(session, registration, dimension.binding, options, "backfill");
    const Source source = history_source(session, dimension, call);
    const Reading reading(dimension.binding, source);
    run.plan(reading, capture(session, reading, run.clock, {}, max_rejects),
             {plan_fill, Recall::RowOfNulls, false, max_rejects});
    forget_remembered_values(reading, run.entry);
    run.entry.backfilled = join(*call.columns, ", ", sql::quote_name);
    Report unused;
    run.finish(unused);
    session.drop_temporaries();
    session.begin_part(session.part());
    report.messages.push_back(fmt::format("Filled {} in place, on {}.", join(*call.columns, ", "),
                                          counted(run.entry.counts.changed_members, "current version")));
}

CoreProcedure backfill_procedure() {
    return declare_procedure(
        "BackfillAttribute",
        "Fills columns on existing versions from their own history, splitting the versions that it cuts through.",
        backfill, backfill_columns());
}

}  // namespace scd
