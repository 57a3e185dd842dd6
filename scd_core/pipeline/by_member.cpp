#include "scd_core/pipeline/by_member.hpp"

#include "scd_core/pipeline/parents.hpp"
#include "scd_core/store/side_tables.hpp"

#include <algorithm>

namespace scd {
namespace {

using Action = Edit::Action;
using Cell = PlanTable::Cell;

constexpr PerGroup<const char*> group_names{"type2", "type1", "type1_current", "type0", "untracked"};

Cell ticks(std::optional<Instant> time) { return time ? Cell(time->time_since_epoch().count()) : std::nullopt; }
Cell id_cell(std::optional<VersionId> id) { return id ? Cell(static_cast<int64_t>(*id)) : std::nullopt; }
Cell row_or_null(int64_t row) { return row == 0 ? std::nullopt : Cell(row); }

Cell previous_cell(const PreviousValue& value) {
    return value.row == row_of_nulls ? Cell(0) : row_or_null(value.is_carried ? -value.row : value.row);
}

bool follows_at_once(const Edit& next, const Edit& close) {
    return next.action == Action::Insert && next.id == close.id && next.span.from == close.span.to;
}

Sql join_row(const Sql& alias, const Sql& row) {
    return Sql("LEFT JOIN #scd_rows AS {alias} ON {alias}.scd_row = {row}", {{"alias", alias}, {"row", row}});
}

}  // namespace

// One list gives both a table's columns and a row's cells, so that they cannot drift apart.
template <typename Put>
void MemberWriter::cells(Action action, const Edit& edit, const Place& place, Put put) const {
    const bool is_numbered = binding_.identity.is_numbered;
    std::optional<Instant> end = edit.span.to;
    end = end && binding_.definition.has_inclusive_ends() ? binding_.grain.previous(*end) : end;
    put("scd_end", ticks(end), true);
    put("scd_key", id_cell(edit.id), !is_numbered);
    if (action != Action::Close || !is_numbered) {
        put("scd_member", place.member, false);
    }
    if (action == Action::Close) {
        return;
    }
    put("scd_start", ticks(action == Action::Insert || edit.moves_start ? std::optional(edit.span.from) : std::nullopt),
        true);
    if (action == Action::Rewrite) {
        put("scd_moves_end", edit.moves_end, false);
    } else {
        put("scd_order", inserts_.rows(), false);  // the row has begun, so it is counted
        put("scd_closes_too", place.closes_too, false);
        if (!is_numbered) {
            put("scd_key_after", id_cell(place.id_after), true);
        }
        if (value_rows_ == ValueRows::NamedByEdit) {
            put("scd_split", edit.is_split, false);
        }
    }
    for (const RoleField& role : flags_and_numbers_) {
        put(role.spec.plan_column, planned_value(role, edit), false);
    }
    for (const Group group : groups_) {
        if (action == Action::Rewrite || value_rows_ == ValueRows::NamedByEdit) {
            put(group_columns[group], row_or_null(edit.rows[group]), false);
        }
    }
    for (size_t at = 0; at < previous_columns_.size(); ++at) {
        put(previous_columns_[at].c_str(), edit.previous.empty() ? Cell() : previous_cell(edit.previous[at]), false);
    }
    for (size_t at = 0; at < link_columns_.size(); ++at) {
        put(link_columns_[at].c_str(), edit.links.empty() ? Cell() : edit.links[at], false);
    }
}

template <typename Put>
void MemberWriter::cells(const Event& event, int64_t member, Put put) const {
    put("scd_member", member, false);
    put("scd_kind", static_cast<int64_t>(event.kind), false);
    put("scd_time", ticks(event.time), true);
    if (binding_.definition.is_feed()) {
        put("scd_row", row_or_null(event.values[Untracked].row), false);
    }
    if (remembers_ends(binding_)) {
        put("scd_end", ticks(event.until), true);
    }
}

MemberWriter::MemberWriter(const Reading& reading, ValueRows value_rows, const Numbers& last_issued,
                           int64_t captured_rows)
    : binding_(reading.binding),
      source_(reading.source),
      value_rows_(value_rows),
      closing_(as_written(binding_, Action::Close)),
      blender_(reading, captured_rows),
      links_to_unknown_(source_.parents.size()),
      plan_{.last_issued = last_issued} {
    std::ranges::copy_if(binding_.role_fields(), std::back_inserter(flags_and_numbers_), &RoleField::is_flag_or_number);
    std::ranges::copy_if(all_groups, std::back_inserter(groups_),
                         [&](Group group) { return !source_.inputs_of(group).empty(); });
    for (const PreviousField& field : binding_.previous) {
        previous_columns_.push_back("scd_" + field.slot.text());
    }
    for (const Parent& parent : source_.parents) {
        link_columns_.push_back(link_column(parent).text());
    }
    for (const Action action : {Action::Close, Action::Rewrite, Action::Insert}) {
        cells(action, {}, {},
              [&](const char* name, Cell /*cell*/, bool is_time) { table_for(action).add_column(name, is_time); });
    }
    cells(Event(), 0, [&](const char* name, Cell /*cell*/, bool is_time) { remembered_.add_column(name, is_time); });
}

PlanTable& MemberWriter::table_for(Action action) {
    return action == Action::Close ? closes_ : action == Action::Rewrite ? rewrites_ : inserts_;
}

void MemberWriter::issue_numbers(std::vector<Edit>& edits) {
    for (const RoleField& each : flags_and_numbers_) {
        if (each.spec.is_issued() && !edits.empty() && !edits[0].numbers[each.role]) {
            const int64_t issued = ++plan_.last_issued[each.role].value();
            for (Edit& edit : edits) {
                edit.numbers[each.role] = issued;
            }
        }
    }
}

void MemberWriter::add(int64_t number, const Member& member, MemberPlan& planned) {
    issue_numbers(planned.edits);
    blender_.give_rows(member, planned.edits);
    std::map<VersionId, VersionId> moved;
    for (const Edit& edit : planned.edits) {
        if (edit.moves_start && !binding_.identity.is_numbered) {
            moved[edit.id.value()] = VersionId{ticks(edit.span.from).value()};
        }
    }
    bool closes_too = false;
    for (size_t at = 0; at < planned.edits.size(); ++at) {
        const Edit& edit = planned.edits[at];
        const Action action = edit.action == Action::Close ? closing_ : edit.action;
        if (action == Action::Close && at + 1 < planned.edits.size() && !binding_.definition.has_inclusive_ends() &&
            follows_at_once(planned.edits[at + 1], edit)) {
            closes_too = true;
            ++closing_inserts_;
            continue;
        }
        PlanTable& table = table_for(action);
        const auto id_after = edit.id && moved.contains(*edit.id) ? moved[*edit.id] : edit.id;
        cells(action, edit, {number, std::exchange(closes_too, false), id_after},
              [&](const char* /*name*/, Cell cell, bool /*is_time*/) { table.append(cell); });
        plan_.splits += static_cast<int>(edit.is_split);
        plan_.moves_starts = plan_.moves_starts || edit.moves_start;
        plan_.reopens = plan_.reopens || (edit.moves_end && !edit.span.to);
        plan_.follows_rows = plan_.follows_rows || (action == Action::Insert && edit.id);
        for (size_t parent = 0; parent < edit.links.size(); ++parent) {
            links_to_unknown_[parent] = links_to_unknown_[parent] || edit.links[parent] == unknown_parent;
            plan_.links_to_new_rows = plan_.links_to_new_rows || edit.links[parent].value_or(0) < unknown_parent;
        }
        for (const Group group : groups_) {
            rewritten_[group] = rewritten_[group] || (action == Action::Rewrite && edit.rows[group] != 0);
        }
    }
    for (const Event& event : planned.remember) {
        if (binding_.definition.is_feed() || binding_[ValidFrom]) {
            cells(event, number, [&](const char* /*name*/, Cell cell, bool /*is_time*/) { remembered_.append(cell); });
        }
    }
}

void MemberWriter::locate_values() {
    const bool are_named = value_rows_ == ValueRows::NamedByEdit;
    plan_.value_joins = "JOIN #scd_rows AS r ON r.scd_row = p.scd_member";
    plan_.rewritten_value_joins = sql::only_if(!are_named, plan_.value_joins);
    for (const Group group : are_named ? groups_ : std::vector<Group>()) {
        const Sql join = join_row(group_names[group], "p." + Sql(group_columns[group]));
        plan_.value_joins.add_line(join);
        plan_.rewritten_value_joins.add_line(sql::only_if(rewritten_[group], join));
    }
    for (const Input* input : binding_.inputs()) {
        const Group group = source_[*input].group;
        plan_.inputs.push_back({input, input->slot_in(are_named && !input->is_key ? group_names[group] : "r"),
                                "p." + Sql(group_columns[group]),
                                !input->is_key && !binding_.identity.is(*input) && rewritten_[group]});
    }
    for (const Parent& parent : source_.parents) {
        const LinkedKey key = linked_key(parent);
        plan_.value_joins.add_line(key.join);
        plan_.rewritten_value_joins.add_line(key.join);
        PlannedValue& link = *std::ranges::find(plan_.inputs, parent.link.name,
                                                [](const PlannedValue& each) { return each.field->name; });
        link = {link.field, key.value, "p." + link_column(parent), true};
    }
    for (const PreviousField& field : binding_.previous) {
        const Sql row = "p.scd_" + field.slot;
        const Sql& alias = field.slot;
        const Sql join = join_row(alias, sql::call("ABS", {row}));
        plan_.value_joins.add_line(join);
        plan_.rewritten_value_joins.add_line(join);
        plan_.previous.push_back({&field,
                                  sql::choose(row + " < 0", alias + "." + field.slot,
                                              previous_conversion(binding_, field, alias).stored.sql),
                                  row, true});
    }
}

Sql MemberWriter::with_key_slots(const Sql& rows) const {
    return Sql(R"(
        (SELECT p.*, {key}
            FROM {rows}
            JOIN #scd_rows AS r ON r.scd_row = p.scd_member) AS p)",
               {{"key", sql::list(binding_.key.slots_in("r"))}, {"rows", rows}});
}

Sql MemberWriter::changed_members() const {
    const Sql with_closes(R"(
        SELECT r.scd_member
        FROM #scd_closes AS p
        JOIN {target} AS t ON {key} = p.scd_key
        JOIN #scd_rows AS r ON {is_same_member})",
                          {{"target", binding_.target.name},
                           {"key", binding_.identity.in("t")},
                           {"is_same_member", are_equal(binding_.key.in("t"), binding_.key.slots_in("r"))}});
    const Sql numbers =
        sql::lines({sql::only_if(rewrites_.rows() > 0, "SELECT scd_member FROM #scd_rewrites"),
                    sql::only_if(inserts_.rows() > 0, "SELECT scd_member FROM #scd_inserts"),
                    sql::only_if(closes_.rows() > 0,
                                 binding_.identity.is_numbered ? with_closes : "SELECT scd_member FROM #scd_closes")},
                   "UNION ALL");
    return sql::only_if(!numbers.empty(),
                        select(binding_.key.slots(), "#scd_rows WHERE scd_row IN " + sql::subquery(numbers)));
}

Plan MemberWriter::finish(Session& session) {
    for (size_t at = 0; at < links_to_unknown_.size(); ++at) {
        if (links_to_unknown_[at]) {
            require_unknown_member(session, source_.parents[at]);
        }
    }
    blender_.add_rows(session);
    for (PlanTable* table : {&closes_, &rewrites_, &inserts_, &remembered_}) {
        table->upload(session);
    }
    locate_values();
    plan_.closes = closes_.rows() + closing_inserts_;
    plan_.rewrites = rewrites_.rows();
    plan_.inserts = inserts_.rows();
    plan_.remembered = remembered_.rows();
    const bool is_numbered = binding_.identity.is_numbered;
    const Sql key = is_numbered ? "scd_key" : "scd_member, scd_key";
    const Sql closes = sql::lines(
        {sql::only_if(closes_.rows() > 0, "SELECT " + key + ", scd_end FROM #scd_closes"),
         sql::only_if(closing_inserts_ > 0,
                      "SELECT " + key + ", scd_start AS scd_end FROM #scd_inserts WHERE scd_closes_too > 0")},
        "UNION ALL");
    const auto pointing = [&](const Sql& rows) { return is_numbered ? rows : with_key_slots(rows); };
    plan_.closed_rows = pointing(sql::as(sql::subquery(closes), "p"));
    plan_.rewritten_rows = pointing("#scd_rewrites AS p");
    plan_.inserted_rows = sql::lines({pointing("#scd_inserts AS p"), plan_.value_joins});
    plan_.remembered_rows = with_key_slots("#scd_remembered AS p");
    plan_.changed_members = changed_members();
    return std::move(plan_);
}

}  // namespace scd
