#include "scd_core/pipeline/preview.hpp"

#include <algorithm>

#include "scd_core/pipeline/capture.hpp"
#include "scd_core/values/text.hpp"

namespace scd {
namespace {

// One kind of edit, as SQL over the plan p, the stored version t and the member's first captured row r.
struct EditKind {
    const char* name;
    Sql key, start, end;
    SqlList values_after;
    Sql from;
};

struct Listed {
    int64_t member;
    std::optional<Instant> start;
    Row row;
};

void list(Session& session, const Binding& binding, const EditKind& kind, int64_t limit, std::vector<Listed>& listed) {
    int64_t member = 0;
    Value key;
    Value key_before;
    std::optional<Instant> start;
    std::optional<Instant> end;
    Row business_key;
    Row before;
    Row after;
    SelectList columns{{"r.scd_member", &member},
                       {binding.identity.shown(kind.key), &key},
                       {kind.start, &start},
                       {kind.end, &end},
                       {"p.scd_key", &key_before}};
    columns.add_all(binding.key.slots_in("r"), business_key)
        .add_all(readable_attributes(binding), before)
        .add_all(kind.values_after, after);
    session.each(columns.top(limit), sql::lines({kind.from, "ORDER BY r.scd_member"}), [&] {
        listed.push_back({member,
                          start,
                          {kind.name, binding.key.show(business_key), key, to_value(start), to_value(end),
                           describe_changes(binding, is_null(key_before) ? Row() : before, after)}});
    });
}

std::vector<EditKind> kinds_in(const Binding& binding, const Plan& plan) {
    const Sql key = binding.identity.in("t");
    const Sql start = binding.plain_time(ValidFrom, "t");
    // Without dates, the planner's times mean nothing.
    const auto planned_time = [&](const Sql& time) { return binding[ValidFrom] ? time : start; };
    const Sql end =
        planned_time(binding.open_end ? sql::call("COALESCE", {"p.scd_end", *binding.open_end}) : "p.scd_end");
    const Sql stored_row = "JOIN " + sql::as(binding.versions(), "t") + " ON " + binding.points_at("p", "t");
    const auto planned = [&](bool may_stay) {
        return sql::each(binding.attributes, [&](const Input& input) {
            const PlannedValue& value = plan[input];
            return sql::readable(
                       {may_stay ? sql::choose(value.row + " IS NULL", input.in("t"), value.value) : value.value,
                        input.type})
                .sql;
        });
    };
    std::vector<EditKind> kinds;
    if (plan.closes > 0) {
        const Sql is_first_row =
            sql::all_of({are_equal(binding.key.in("t"), binding.key.slots_in("r")), is_first_row_of_member});
        kinds.push_back({"close", key, start, planned_time("p.scd_end"), readable_attributes(binding),
                         sql::lines({plan.closed_rows, stored_row, "JOIN #scd_rows AS r ON " + is_first_row})});
    }
    if (plan.rewrites > 0) {
        kinds.push_back({"update", key, planned_time(sql::call("COALESCE", {"p.scd_start", start})), end, planned(true),
                         sql::lines({plan.rewritten_rows, stored_row, plan.value_joins})});
    }
    if (plan.inserts > 0) {
        kinds.push_back({"insert", "NULL", planned_time("p.scd_start"), end, planned(false),
                         sql::lines({plan.inserted_rows, "LEFT " + stored_row})});
    }
    return kinds;
}

std::string without_padding(const Value& value) {
    std::string text = to_text(value);
    return text.erase(text.find_last_not_of(' ') + 1);
}

}  // namespace

SqlList readable_attributes(const Binding& binding) {
    return sql::each(binding.attributes, [](const Input& input) { return sql::readable(input.operand("t")).sql; });
}

std::string describe_changes(const Binding& binding, const Row& before, const Row& after) {
    std::vector<std::string> changes;
    for (size_t i = 0; i < binding.attributes.size(); ++i) {
        const std::string& name = binding.attributes[i].shown;
        const std::string now = without_padding(after[i]);
        if (binding.identity.is(binding.attributes[i])) {
            continue;
        }
        if (before.empty()) {
            if (!is_null(after[i])) {
                changes.push_back(fmt::format("{}: {}", name, shortened(now)));
            }
        } else if (const std::string was = without_padding(before[i]);
                   was != now || is_null(before[i]) != is_null(after[i])) {
            changes.push_back(fmt::format("{}: {} -> {}", name, shortened(was), shortened(now)));
        }
    }
    return join(changes, "; ");
}

void list_edits(Session& session, const Binding& binding, const Plan& plan, int64_t limit, Report& report) {
    std::vector<Listed> listed;
    for (const EditKind& kind : kinds_in(binding, plan)) {
        list(session, binding, kind, limit, listed);
    }
    std::ranges::stable_sort(listed, {}, [](const Listed& edit) { return std::pair(edit.member, edit.start); });
    listed.resize(std::min(listed.size(), static_cast<size_t>(limit)));
    ResultSet& result = report.results.emplace_back(ResultSet{{{"edit", nvarchar_type(20)},
                                                               {"member", nvarchar_type()},
                                                               {"surrogate_key", binding.identity.shown_type()},
                                                               {"valid_from", datetime2_type},
                                                               {"valid_to", datetime2_type},
                                                               {"changes", nvarchar_type()}}});
    std::ranges::transform(listed, std::back_inserter(result.rows), &Listed::row);
    if (const int64_t edits = plan.closes + plan.rewrites + plan.inserts; edits > limit) {
        report.messages.push_back(
            fmt::format("The first {} of {} edits are listed. @PreviewRows lists more.", limit, edits));
    }
}

}  // namespace scd
