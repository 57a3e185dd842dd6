#include "scd_core/base/text.hpp"
#include "scd_core/definition/resolve.hpp"
#include "scd_core/definition/syntax.hpp"
#include "scd_core/load/change.hpp"
#include "scd_core/procedures/procedures.hpp"
#include "scd_core/sql/quoting.hpp"

namespace scd {
namespace {

// The dimension as the backfill's planner sees it: the filled columns are its Type 2, and all others ride along.
Dimension regrouped(Session& session, const Dimension& dimension, const Arguments& call) {
    Problems problems;
    const Table source = require_table(session, call.has("Source") ? call.text("Source") : dimension.setting("Source"));
    Dimension filling = dimension;
    filling.watermark.reset();
    filling.delete_when.clear();
    filling.change_time =
        call.has("ChangeTime") ? std::optional(sql::Operand{parse_expression(call.text("ChangeTime"))}) : std::nullopt;
    std::vector<std::string> unmatched = parse_names(call.text("Columns"));
    std::vector<Input*> inputs;
    for (Input& key : filling.keys) {
        inputs.push_back(&key);
    }
    for (Input& attribute : filling.attributes) {
        if (std::erase_if(unmatched, [&](const std::string& name) { return same_name(name, attribute.name); }) == 0) {
            attribute.group = Untracked;
            attribute.source = {};
            continue;
        }
        if (filling.change_time && attribute.group != Type2) {
            problems.add("{} is not Type 2, so it has no history. Fill it without @ChangeTime.", attribute.name);
        }
        attribute.group = Type2;
        inputs.push_back(&attribute);
    }
    if (!unmatched.empty() || inputs.size() == filling.keys.size()) {
        problems.add("@Columns: '{}' is not an attribute of {}. Add it with scd.DefineDimension first.",
                     join(unmatched, ", "), dimension.stored.name);
    }
    // A history table often carries the dimension's own column names, where the definition's source has others.
    for (Input* input : inputs) {
        const auto mapped = bare_name(input->source.sql);
        if (mapped && source.find(*mapped) == nullptr && source.find(input->name) != nullptr) {
            input->source.sql.clear();
        }
    }
    resolve_source(session, filling, source, inputs, problems);
    return filling;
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
        change.plan(filling, plan_backfill, capture(session, filling, ""), Recall::RowOfNulls);

        const std::vector<std::string> awaited = columns_awaiting_backfill(session, dimension.stored);
        std::vector<std::string> settled;
        for (const Input* input : filling.inputs_of(Type2)) {
            if (contains_name(awaited, input->name)) {
                settled.push_back(sql::quote_name(input->name));
            }
        }
        change.entry.backfilled = join(settled, ", ");
        const Row counts{change.entry.counts.changed_members, change.planned().closes() + change.planned().rewrites(),
                         change.planned().inserts()};
        Report report{.results = {{backfill_columns(), {counts}}}, .outputs = counts};
        change.finish(report);
        return report;
    });
}

}  // namespace scd
