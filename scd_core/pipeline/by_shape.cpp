#include "scd_core/pipeline/by_shape.hpp"

#include <algorithm>

#include "scd_core/pipeline/changes.hpp"
#include "scd_core/pipeline/first_members.hpp"
#include "scd_core/pipeline/irregular.hpp"
#include "scd_core/pipeline/shape_answer.hpp"

namespace scd {
namespace {

using Answers = std::vector<ShapeAnswer>;
using EditOfShape = sql::Settings ShapeAnswer::*;

Sql has_shape_among(const Answers& answers) {
    return "scd_shape IN " +
           sql::subquery(sql::list(answers, [](const ShapeAnswer& each) { return each.found.shape; }));
}

template <typename Predicate>
Answers those(Answers answers, Predicate predicate) {
    std::erase_if(answers, std::not_fn(predicate));
    return answers;
}

int64_t rows_of(const Answers& answers) {
    int64_t rows = 0;
    for (const ShapeAnswer& each : answers) {
        rows += each.found.rows;
    }
    return rows;
}

// Turns the answers into relations over the found rows.
class ShapeWriter {
public:
    ShapeWriter(const Binding& binding, const Found& found, const Answers& answers)
        : binding_(binding), found_(found), answers_(answers) {}

    [[nodiscard]] Plan write(const Numbers& last_issued) const {
        Plan plan{.closes = rows_of(with(&ShapeAnswer::close)),
                  .rewrites = rows_of(with(&ShapeAnswer::rewrite)),
                  .inserts = rows_of(with(&ShapeAnswer::insert)),
                  .remembered = rows_of(with(&ShapeAnswer::remembered)),
                  .reads_source = found_.is_source,
                  .last_issued = last_issued};
        const auto is_key_slot = [&](const Sql& column) {
            return std::ranges::contains(binding_.key, column, &Input::slot);
        };
        SqlList held;
        for (const auto& [field, column] : found_.held) {
            plan.held[field] = "p." + column;
            held.push_back(sql::only_if(!is_key_slot(column), "f." + column));
        }
        SqlList values;
        for (const Input* input : binding_.inputs()) {
            const bool is_rewritten =
                !input->is_key && !binding_.identity.is(*input) &&
                std::ranges::any_of(answers_, [&](const ShapeAnswer& each) { return each.rewritten[input->group]; });
            plan.inputs.push_back({input, input->slot_in("p"), "p." + Sql(group_columns[input->group]), is_rewritten});
            values.push_back(input->slot_in("f"));
        }
        for (const PreviousField& field : binding_.previous) {
            plan.previous.push_back({&field, sql::cast("NULL", field.type)});
        }
        const Sql key = sql::list(binding_.key.slots_in("f"));
        plan.closed_rows = relation(&ShapeAnswer::close, {"f.scd_key", key, sql::list(held)});
        plan.rewritten_rows = relation(&ShapeAnswer::rewrite, {"f.scd_key", sql::list(values)});
        plan.inserted_rows =
            relation(&ShapeAnswer::insert,
                     {"f.scd_key", sql::only_if(!binding_.identity.is_numbered, "f.scd_key AS scd_key_after"),
                      "ROW_NUMBER() OVER (ORDER BY " + key + ") AS scd_order", sql::list(values)});
        plan.remembered_rows = relation(&ShapeAnswer::remembered, {key});
        plan.insert_order = sql::list(binding_.key.in("n"));
        for (const ShapeAnswer& each : with(&ShapeAnswer::insert)) {
            plan.follows_rows = plan.follows_rows || each.found.has(HasVersion);
            for (const RoleField& number : binding_.numbers()) {
                if (each.issues_numbers && number.spec.is_issued()) {
                    plan.last_issued[number.role].value() += each.found.rows;
                }
            }
        }
        const Answers changing = those(answers_, [](const ShapeAnswer& each) {
            return each.counts.changed_members + each.counts.new_members > 0;
        });
        plan.changed_members = sql::only_if(!changing.empty(), select(key, rows_of_shapes(changing)));
        return plan;
    }

private:
    [[nodiscard]] Answers with(EditOfShape edit) const {
        return those(answers_, [&](const ShapeAnswer& each) { return !(each.*edit).empty(); });
    }

    [[nodiscard]] Sql rows_of_shapes(const Answers& answers) const {
        return sql::lines({found_.rows, sql::only_if(!found_.is_source, "WHERE f." + has_shape_among(answers))});
    }

    [[nodiscard]] Sql relation(EditOfShape edit, SqlList columns) const {
        const Answers answers = with(edit);
        if (answers.empty()) {
            return {};
        }
        const sql::Settings& usual = answers.back().*edit;
        for (size_t at = 0; at < usual.size(); ++at) {
            SqlList cases;
            for (const ShapeAnswer& each : answers) {
                if (const Sql& value = (each.*edit)[at].value; value != usual[at].value) {
                    cases.push_back("WHEN " + Sql(each.found.shape) + " THEN " + value);
                }
            }
            columns.push_back(sql::as(cases.empty() ? usual[at].value
                                                    : Sql("CASE f.scd_shape {cases} ELSE {usual} END",
                                                          {{"cases", sql::lines(cases)}, {"usual", usual[at].value}}),
                                      usual[at].column));
        }
        return sql::as(sql::subquery(select(sql::list(columns), rows_of_shapes(answers))), "p");
    }

    const Binding& binding_;
    const Found& found_;
    const Answers& answers_;
};

// Takes out of the answers the rows that are marked as irregular by now.
void count_again(Session& session, const Found& found, Answers& answers) {
    const std::vector<ShapeCount> left = count_shapes(session, found.rows);
    for (ShapeAnswer& each : answers) {
        const auto same = std::ranges::find(left, each.found.shape, &ShapeCount::shape);
        each.found.rows = same == left.end() ? 0 : same->rows;
    }
    std::erase_if(answers, [](const ShapeAnswer& each) { return each.found.rows == 0; });
}

bool has_shape(const Found& found, int64_t shape) {
    return std::ranges::contains(found.shapes, shape, &ShapeCount::shape);
}

}  // namespace

bool has_shapes(const Reading& reading, const Extent& extent) {
    return reading.source.lanes().empty() && (reading.binding.previous.empty() || !extent.has_versions);
}

Shaped plan_by_shape(Session& session, const Reading& reading, Clock& clock, const Policy& policy, const Extent& extent,
                     const std::function<Numbers(bool)>& last_issued) {
    session.begin_step(extent.has_versions ? "narrow and capture" : "capture");
    const Found found = extent.has_versions ? find_changes(session, reading, clock, policy, extent.watermark)
                                            : find_first_members(session, reading, clock);
    session.begin_step("plan");
    const Numbers issued = last_issued(!found.shapes.empty());
    Answers answers;
    std::vector<ShapeCount> answered;
    int64_t rows = 0;
    for (const ShapeCount& shape : found.shapes) {
        rows += shape.rows;
        if (std::optional<ShapeAnswer> answer = ask_planner(reading, policy, issued, shape)) {
            answers.push_back(std::move(*answer));
            answered.push_back(shape);
        }
    }
    // A member is planned whole, in one way or the other.
    if (has_shape(found, closed_version_shape) &&
        !std::ranges::contains(answered, closed_version_shape, &ShapeCount::shape)) {
        answers.clear();
    }
    if (!answers.empty() && !found.is_source &&
        mark_irregular_members(session, reading, policy, answered, extent.has_versions) > 0) {
        count_again(session, found, answers);
    }
    Shaped shaped;
    if (rows_of(answers) < rows) {
        // Numbers are issued in the order of all new members, and a bad key may be any absent member's.
        std::erase_if(answers, [&](const ShapeAnswer& each) {
            return each.issues_numbers || (each.found.has(IsAbsent) && has_shape(found, faulty_shape));
        });
        shaped.other_members =
            select(sql::list({reading.binding.key.slots(),
                              sql::as(sql::choose("scd_kind = " + Sql(EventKind::Absent), 1, 0), "scd_absent")}),
                   found.rows)
                .add_line(sql::only_if(!answers.empty(), "WHERE NOT " + has_shape_among(answers)));
    }
    for (const ShapeAnswer& each : answers) {
        shaped.counts.add(each.counts, each.found.rows);
    }
    shaped.plan = ShapeWriter(reading.binding, found, answers).write(issued);
    return shaped;
}

}  // namespace scd
