#include "scd_core/load/plan.hpp"

#include <algorithm>

#include "scd_core/base/text.hpp"
#include "scd_core/load/statements.hpp"
#include "scd_core/sql/quoting.hpp"

namespace scd {
namespace {

using Action = Edit::Action;
using Cell = PlanTable::Cell;

constexpr PerGroup<const char*> group_names{"scd_type2", "scd_type1", "scd_type1_current", "scd_type0",
                                            "scd_untracked"};

constexpr const char* join_member = " JOIN #scd_rows AS r ON r.scd_row = p.scd_member";

Cell ticks(std::optional<Instant> time) { return time ? Cell(time->time_since_epoch().count()) : std::nullopt; }
Cell row_or_null(int64_t row) { return row == 0 ? std::nullopt : Cell(row); }

Cell previous_cell(const PreviousValue& value) {
    return value.row == row_of_nulls ? Cell(0) : row_or_null(value.is_carried ? -value.row : value.row);
}

bool follows_at_once(const Edit& next, const Edit& close) {
    return next.action == Action::Insert && next.key == close.key && next.span.from == close.span.to;
}

}  // namespace

// One list gives both a table's columns and a row's cells, so that they cannot drift apart.
template <typename Put>
void Plan::cells(Action action, const Edit& edit, int64_t member, bool takes_over, Put put) const {
    std::optional<Instant> end = edit.span.to;
    end = end && dimension_.inclusive_ends ? dimension_.grain.previous(*end) : end;
    put("scd_end", ticks(end), true);
    put("scd_key", edit.key, false);
    if (action == Action::Close) {
        return;
    }
    put("scd_member", member, false);
    put("scd_start", ticks(action == Action::Insert || edit.moves_start ? std::optional(edit.span.from) : std::nullopt),
        true);
    if (action == Action::Rewrite) {
        put("scd_moves_end", edit.moves_end, false);
    } else {
        put("scd_order", inserts_.rows(), false);  // the row has begun, so it is counted
        put("scd_takes_over", takes_over, false);
        if (!one_row_each_) {
            put("scd_split", edit.is_split, false);
        }
    }
    const std::tuple<const std::optional<Field>&, const char*, Cell> numbers[] = {
        {dimension_.deleted_flag, "scd_deleted", edit.tombstone},
        {dimension_.inferred_flag, "scd_inferred", edit.inferred},
        {dimension_.version_number, "scd_number", edit.number},
        {dimension_.durable_key, "scd_durable", edit.durable_key}};
    for (const auto& [field, name, cell] : numbers) {
        if (field) {
            put(name, cell, false);
        }
    }
    for (const Group group : groups_) {
        if (action == Action::Rewrite || !one_row_each_) {
            put(group_names[group], row_or_null(edit.rows[group]), false);
        }
    }
    for (size_t at = 0; at < previous_columns_.size(); ++at) {
        put(previous_columns_[at].c_str(), edit.previous.empty() ? Cell() : previous_cell(edit.previous[at]), false);
    }
}

template <typename Put>
void Plan::cells(const Event& event, int64_t member, Put put) const {
    put("scd_member", member, false);
    put("scd_kind", static_cast<int64_t>(event.kind), false);
    put("scd_time", ticks(event.time), true);
    if (dimension_.is_feed) {
        put("scd_row", row_or_null(event.values[Untracked].row), false);
    }
}

Plan::Plan(const Dimension& dimension, bool one_row_each, int64_t highest_durable_key)
    : dimension_(dimension),
      one_row_each_(one_row_each),
      highest_durable_key_(highest_durable_key),
      closing_refreshes_(std::any_of(dimension.computed.begin(), dimension.computed.end(),
                                     [&](const auto& each) { return !dimension.follows_from_inputs(each); })) {
    std::copy_if(all_groups.begin(), all_groups.end(), std::back_inserter(groups_),
                 [&](Group group) { return !dimension.inputs_of(group).empty(); });
    for (const PreviousField& field : dimension.previous) {
        previous_columns_.push_back("scd_" + field.slot);
    }
    for (const Action action : {Action::Close, Action::Rewrite, Action::Insert}) {
        cells(action, {}, 0, false,
              [&](const char* name, Cell /*cell*/, bool is_time) { table_for(action).add_column(name, is_time); });
    }
    cells(Event(), 0, [&](const char* name, Cell /*cell*/, bool is_time) { remembered_.add_column(name, is_time); });
}

PlanTable& Plan::table_for(Action action) {
    return action == Action::Close ? closes_ : action == Action::Rewrite ? rewrites_ : inserts_;
}

void Plan::add(int64_t member, MemberPlan& planned) {
    const bool needs_durable_key = !planned.edits.empty() && !planned.edits[0].durable_key;
    highest_durable_key_ += static_cast<int>(needs_durable_key);
    bool takes_over = false;
    for (size_t at = 0; at < planned.edits.size(); ++at) {
        Edit& edit = planned.edits[at];
        edit.durable_key = needs_durable_key ? highest_durable_key_ : edit.durable_key;
        const Action action = edit.action == Action::Close && closing_refreshes_ ? Action::Rewrite : edit.action;
        if (action == Action::Close && at + 1 < planned.edits.size() && !dimension_.inclusive_ends &&
            follows_at_once(planned.edits[at + 1], edit)) {
            takes_over = true;
            ++takeovers_;
            continue;
        }
        PlanTable& table = table_for(action);
        cells(action, edit, member, std::exchange(takes_over, false),
              [&](const char* /*name*/, Cell cell, bool /*is_time*/) { table.append(cell); });
        splits_ += static_cast<int>(edit.is_split);
        moves_starts_ = moves_starts_ || edit.moves_start;
        reopens_ = reopens_ || (edit.moves_end && !edit.span.to);
        follows_rows_ = follows_rows_ || (action == Action::Insert && edit.key);
        for (const Group group : groups_) {
            rewritten_[group] = rewritten_[group] || (action == Action::Rewrite && edit.rows[group] != 0);
        }
    }
    for (const Event& event : planned.remember) {
        if (dimension_.is_feed || dimension_.valid_from) {
            cells(event, member, [&](const char* /*name*/, Cell cell, bool /*is_time*/) { remembered_.append(cell); });
        }
    }
}

void Plan::add_all_as_new(int64_t members, Instant start, std::optional<Instant> undated) {
    all_new_ = members;
    common_start_ = start;
    undated_ = undated;
}

std::string Plan::inserted_rows() const {
    if (all_new_ == 0) {
        return "#scd_inserts AS p" + join_values();
    }
    return fmt::format(
        "(SELECT scd_row AS scd_order, scd_key, {} AS scd_start, scd_end, 0 AS scd_deleted, 0 AS scd_inferred, 1 AS "
        "scd_number, "
        "{} + scd_row AS scd_durable, {} FROM #scd_rows) AS p",
        sql::literal(Timestamp{common_start_}), highest_durable_key_, join(dimension_.inputs(), ", ", &Input::slot));
}

std::string Plan::remembered_rows() const {
    if (undated_) {
        return fmt::format("(SELECT {} AS scd_kind, COALESCE(scd_time, {}) AS scd_time, {} FROM #scd_rows) AS p",
                           static_cast<int>(EventKind::FirstState), sql::literal(Timestamp{*undated_}),
                           dimension_.slot_list(""));
    }
    return fmt::format(
        "(SELECT p.*, {} FROM #scd_remembered AS p JOIN #scd_rows AS r ON r.scd_row = p.scd_member) AS p",
        dimension_.slot_list("r"));
}

void Plan::upload(Session& session) {
    for (PlanTable* table : {&closes_, &rewrites_, &inserts_, &remembered_}) {
        table->upload(session);
    }
}

std::string Plan::closed_rows() const {
    std::vector<std::string> parts;
    if (closes_.rows() > 0) {
        parts.emplace_back("SELECT scd_key, scd_end FROM #scd_closes");
    }
    if (takeovers_ > 0) {
        parts.emplace_back("SELECT scd_key, scd_start AS scd_end FROM #scd_inserts WHERE scd_takes_over > 0");
    }
    return fmt::format("({}) AS p", join(parts, " UNION ALL "));
}

// Knowing that each key comes once and in order, a server seeks its way through the dimension instead of hashing it.
// A key that comes twice is left out, and the row count then shows it.
std::string Plan::closes_by_key() const {
    return fmt::format(
        "(SELECT TOP ({}) scd_key, MAX(scd_end) AS scd_end FROM {} GROUP BY scd_key HAVING COUNT(*) < 2 "
        "ORDER BY scd_key) AS p",
        closes(), closed_rows());
}

std::string Plan::row_column(Group group) { return fmt::format("p.{}", group_names[group]); }

std::string Plan::rewritten_keys() const {
    return fmt::format("(SELECT TOP ({}) scd_key FROM #scd_rewrites GROUP BY scd_key ORDER BY scd_key) AS p",
                       rewrites());
}

std::string Plan::join_group(Group group) const {
    return one_row_each_ ? ""
                         : fmt::format(" LEFT JOIN #scd_rows AS r{0} ON r{0}.scd_row = {1}", static_cast<int>(group),
                                       row_column(group));
}

std::string Plan::join_values() const {
    return join_member + join(groups_, "", [&](Group group) { return join_group(group); }) + join_previous();
}

std::string Plan::row_column(const PreviousField& field) { return "p.scd_" + field.slot; }

std::string Plan::join_previous() const {
    return join(dimension_.previous, "", [](const PreviousField& field) {
        return fmt::format(" LEFT JOIN #scd_rows AS {0} ON {0}.scd_row = ABS({1})", field.slot, row_column(field));
    });
}

std::string Plan::value_of(const PreviousField& field) const {
    if (all_new_ > 0) {
        return fmt::format("CAST(NULL AS {})", type_name(field.type));
    }
    return fmt::format("CASE WHEN {0} < 0 THEN {1}.{1} ELSE {2} END", row_column(field), field.slot,
                       previous_conversion(dimension_, field, field.slot).stored.sql);
}

std::string Plan::join_rewritten_values() const {
    if (one_row_each_) {
        return join_member;
    }
    return join(groups_, "", [&](Group group) { return rewritten_[group] ? join_group(group) : ""; }) + join_previous();
}

std::string Plan::value_of(const Input& input) const {
    if (all_new_ > 0) {
        return input.captured("p").sql;
    }
    const bool in_first_row = one_row_each_ || input.is_key();
    return input.captured(in_first_row ? "r" : fmt::format("r{}", static_cast<int>(input.group))).sql;
}

std::string Plan::stored_end() const {
    const std::string end = fmt::format("CAST(p.scd_end AS {})", type_name(dimension_.valid_to->type));
    return dimension_.open_end ? fmt::format("COALESCE({}, {})", end, dimension_.open_end_sql()) : end;
}

}  // namespace scd
