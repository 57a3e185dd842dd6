#include <algorithm>

#include "scd_core/base/text.hpp"
#include "scd_core/definition/conventions.hpp"
#include "scd_core/definition/side_tables.hpp"
#include "scd_core/definition/syntax.hpp"
#include "scd_core/load/change.hpp"
#include "scd_core/procedures/procedures.hpp"
#include "scd_core/sql/quoting.hpp"

namespace scd {
namespace {

// The dimension as the backfill's planner sees it: the filled columns are its Type 2 or Type 1, and others ride along.
Dimension regrouped(Session& session, const Dimension& dimension, const Arguments& call) {
    Problems problems;
    const Table source = require_table(session, call.has("Source") ? call.text("Source") : dimension.setting("Source"));
    Dimension filling = dimension;
    filling.watermark.reset();
    // A feed's delete rows carry no values.
    filling.deletes = Deletes::Ignore;
    filling.delete_when = source.name.quoted() == dimension.source ? dimension.delete_when : "";
    filling.change_time =
        call.has("ChangeTime") ? std::optional(sql::Operand{parse_expression(call.text("ChangeTime"))}) : std::nullopt;
    const std::vector<std::string> columns = parse_names(call.text("Columns"));
    std::vector<Input*> inputs;
    for (Input& key : filling.keys) {
        inputs.push_back(&key);
    }
    for (Input& attribute : filling.attributes) {
        if (contains_name(columns, attribute.name) || contains_name(columns, attribute.mirrors)) {
            attribute.group = attribute.group == Type2 ? Type2 : Type1;
            inputs.push_back(&attribute);
        } else {
            attribute.group = Untracked;
            attribute.source = {};
        }
    }
    for (const std::string& name : columns.empty() ? std::vector{call.text("Columns")} : columns) {
        if (std::ranges::none_of(filling.attributes, [&](const Input& input) { return same_name(input.name, name); })) {
            problems.add("@Columns: '{}' is not an attribute of {}. Add it with scd.DefineDimension first.", name,
                         dimension.stored.name);
        }
    }
    // A history table often carries the dimension's own column names, where the definition's source has others.
    for (Input* input : inputs) {
        const auto is_missed = [&](const TableColumn& column) {
            return source.find(column.name) == nullptr && mentions(input->source.sql, column.name);
        };
        const std::string& own_name = input->mirrors.empty() ? input->name : input->mirrors;
        if (source.find(own_name) != nullptr && std::ranges::any_of(dimension.source_table.columns, is_missed)) {
            input->source.sql = sql::quote_name(own_name);
        }
    }
    resolve_source(session, filling, source, inputs, problems);
    return filling;
}

// The members in whose closed versions the plan replaces a value, although their versions disagree on it.
std::vector<Row> members_losing_history(Session& session, const Dimension& filling, const Plan& plan,
                                        const Input& input) {
    const auto replaces = [&](std::string_view table, const std::string& applies) {
        return fmt::format("SELECT {} FROM {} AS p JOIN {} AS t ON {} = p.scd_key{} WHERE {} AND NOT ({}) AND {}",
                           filling.keys_as_slots("t"), table, filling.versions(), filling.surrogate.in("t"),
                           plan.join_values(), applies, filling.is_open("t"),
                           sql::differs(input.operand("t"), sql::operand(plan.value_of(input), input)));
    };
    std::vector<std::string> members;
    if (plan.rewrites() > 0) {
        members.push_back(replaces("#scd_rewrites", Plan::row_column(input.group) + " IS NOT NULL"));
    }
    if (plan.inserts() > 0) {
        members.push_back(replaces("#scd_inserts", "1 = 1"));
    }
    return members.empty() ? std::vector<Row>()
                           : session.rows(fmt::format(
                                 "SELECT TOP ({}) * FROM ({} INTERSECT SELECT * FROM ({}) AS replaced) AS losing",
                                 keys_shown + 1, members_with_history(filling, input), join(members, " UNION ")));
}

void guard_history(Session& session, const Dimension& filling, const Plan& plan, const Arguments& call,
                   Report& report) {
    for (const Input& input : filling.attributes) {
        const bool is_guarded = input.group != Untracked && filling.valid_to && !call.yes("Confirm");
        if (const auto members =
                is_guarded ? members_losing_history(session, filling, plan, input) : std::vector<Row>();
            !members.empty()) {
            report.messages.push_back(
                fmt::format("This backfill overwrites the history of {} in closed versions, for {}. To do that, pass "
                            "@Confirm = 'Y'.",
                            input.shown, filling.show_keys(members)));
        }
    }
    if (!report.messages.empty() && call.yes("Execute")) {
        fail("{}", join(report.messages, " "));
    }
}

bool has_values_for_members(Session& session, const Input& input) {
    return session.count(fmt::format(
               "SELECT COUNT_BIG(*) FROM #scd_rows WHERE scd_part = {} AND {} IS NOT NULL AND scd_member IN "
               "(SELECT scd_member FROM #scd_rows WHERE scd_part = {})",
               static_cast<int>(Part::Observed), input.slot, static_cast<int>(Part::Version))) > 0;
}

// The new columns that this backfill gives their history.
std::vector<std::string> settled_columns(Session& session, const Dimension& filling, const Arguments& call,
                                         Report& report) {
    const std::vector<std::string> awaited = columns_awaiting_backfill(session, filling.stored);
    std::vector<std::string> settled;
    for (const Input* input : filling.inputs_of(Type2)) {
        if (!contains_name(awaited, input->name)) {
            continue;
        }
        if (call.yes("Confirm") || has_values_for_members(session, *input)) {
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

}  // namespace

std::vector<Column> backfill_columns() {
    return {{"members", int_type}, {"updated_versions", int_type}, {"new_versions", int_type}};
}

Report backfill_attribute(Session& session, const Arguments& call) {
    return session.transact(ending_of(call), [&] {
        Dimension dimension = resolve(session, lock_dimension(session, call));
        Change change(session, dimension, call, "backfill");
        const Dimension filling = regrouped(session, dimension, call);
        change.policy.dated_by_source = filling.change_time.has_value();
        change.policy.fills_required_column = !std::ranges::all_of(filling.inputs_of(Type2), &Input::nullable);
        change.plan(filling, plan_backfill, capture(session, filling, change.clock, ""), Recall::RowOfNulls);
        change.upload();
        // What a feed remembers of these columns no longer fits its versions.
        for (const Input& input : dimension.attributes) {
            if (filling.input_for(input).group != Untracked) {
                change.entry.memory_layout[input.group] = no_layout;
            }
        }
        const Row counts{change.entry.counts.changed_members, change.planned().closes() + change.planned().rewrites(),
                         change.planned().inserts()};
        Report report{.results = {{backfill_columns(), {counts}}}, .outputs = counts};
        guard_history(session, filling, change.planned(), call, report);
        change.entry.backfilled = join(settled_columns(session, filling, call, report), ", ", sql::quote_name);
        change.finish(report);
        return report;
    });
}

}  // namespace scd
