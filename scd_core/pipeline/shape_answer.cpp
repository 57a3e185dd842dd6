#include "scd_core/pipeline/shape_answer.hpp"

#include <algorithm>

#include "scd_core/pipeline/plan.hpp"
#include "scd_core/pipeline/ticks.hpp"
#include "scd_core/planner/planner.hpp"

namespace scd {
namespace {

using Action = Edit::Action;

constexpr int64_t found_row = 1;
constexpr int64_t version_row = 2;
constexpr VersionId own_id{1};

// A member that stands for one end of a shape, and the planner's answer for it.
struct Sample {
    std::optional<Instant> time;
    int64_t number = 0;  // each of its version's
    MemberPlan planned;
    Counts counts;
};

// A time that is no tick, so that an answer shows whether it was cut.
std::optional<Instant> off_the_tick(std::optional<Instant> time, const Grain& grain) {
    return time && grain.floor(*time) == *time && grain.step() > Ticks(1) ? *time + Ticks(1) : time;
}

Version sample_version(const ShapeCount& found, Instant start, int64_t number) {
    Version version{.id = own_id, .span = {start}, .is_at_horizon = true};
    version.numbers.values.fill(number);
    for (const Group group : all_groups) {
        version.values[group] = {group == Type0 ? found_row : version_row, found.shape & differs_in(group)};
    }
    return version;
}

Sample ask(const Policy& policy, const ShapeCount& found, size_t end) {
    Sample sample{off_the_tick(found.times[end], policy.grain), 10 * static_cast<int64_t>(end + 1)};
    const EventKind kind = found.has(IsAbsent)    ? EventKind::Absent
                           : found.has(IsDeleted) ? EventKind::Delete
                                                  : EventKind::State;
    Member member{.observed = {{kind, sample.time}}};
    member.observed[0].values.fill({found_row, 0});
    if (found.starts[end]) {
        member.versions.push_back(sample_version(found, policy.grain.floor(*found.starts[end]), sample.number));
    }
    if (found.shape == closed_version_shape) {
        Version current = member.versions[0];
        Version& closed = member.versions[0];
        current.id = VersionId{2};
        current.numbers[VersionNumber] = sample.number + 1;
        closed.span.to = current.span.from = policy.grain.next(closed.span.from);
        closed.flagged = false;
        closed.values[Type1].label = 1;
        member.versions.push_back(current);
    }
    sample.planned = plan_snapshot(member, policy, sample.counts);
    return sample;
}

// Puts the two samples' answers into SQL that gives each of them, and so fits the members between.
class Generalizer {
public:
    Generalizer(const Reading& reading, const Numbers& last_issued, const ShapeCount& found,
                std::array<Sample, 2> samples)
        : reading_(reading),
          binding_(reading.binding),
          last_issued_(last_issued),
          samples_(std::move(samples)),
          answer_{found} {}

    std::optional<ShapeAnswer> answer() {
        const MemberPlan& first = samples_[0].planned;
        const MemberPlan& last = samples_[1].planned;
        require(first.edits.size() == last.edits.size() && first.remember.size() == last.remember.size() &&
                first.remember.size() <= 1 && samples_[0].counts == samples_[1].counts);
        for (size_t at = 0; fits_ && at < first.edits.size(); ++at) {
            add(first.edits[at], last.edits[at]);
        }
        if (fits_ && !first.remember.empty() && binding_[ValidFrom]) {
            require(first.remember[0].kind == last.remember[0].kind);
            answer_.remembered = {{"scd_kind", first.remember[0].kind},
                                  {"scd_time", time(first.remember[0].time, last.remember[0].time)}};
        }
        answer_.counts = samples_[0].counts;
        if (answer_.found.shape == closed_version_shape) {
            answer_.counts.changed_members = 0;  // its member's own row counts that
        }
        return fits_ ? std::optional(std::move(answer_)) : std::nullopt;
    }

private:
    void require(bool condition) { fits_ = fits_ && condition; }

    [[nodiscard]] Sql constant(std::optional<Instant> time) const {
        return time ? Sql(*time) : sql::cast("NULL", binding_.dialect.finest_time());
    }

    [[nodiscard]] bool are_change_ticks(std::optional<Instant> first, std::optional<Instant> last) const {
        const auto tick = [&](const Sample& sample) { return binding_.grain.floor(sample.time.value()); };
        return samples_[0].time && samples_[1].time && first == tick(samples_[0]) && last == tick(samples_[1]);
    }

    Sql time(std::optional<Instant> first, std::optional<Instant> last) {
        if (first && first == samples_[0].time && last == samples_[1].time) {
            return "f.scd_time";
        }
        if (are_change_ticks(first, last)) {
            return tick_of_change(reading_, "f.scd_time");
        }
        require(first == last);
        return constant(first);
    }

    // As stored. One that stays only has to say whether the version is open.
    Sql end(const Edit& first, const Edit& last) {
        const std::optional<Instant>& to = first.span.to;
        if (to && !first.moves_end && first.action != Action::Insert) {
            return constant(to);
        }
        if (!to || !binding_.definition.has_inclusive_ends()) {
            return time(to, last.span.to);
        }
        if (are_change_ticks(to, last.span.to)) {
            return previous_tick(binding_.grain, tick_of_change(reading_, "f.scd_time"), binding_.dialect);
        }
        require(to == last.span.to);
        return constant(binding_.grain.previous(*to));
    }

    Sql number(const RoleField& role, std::optional<int64_t> first, std::optional<int64_t> last) {
        if (!first || !last) {
            require(first == last && !answer_.found.has(HasVersion));
            answer_.issues_numbers = true;
            return Sql("{last} + ROW_NUMBER() OVER (PARTITION BY {is_new} ORDER BY {key})",
                       {{"last", last_issued_[role.role].value_or(0)},
                        {"is_new", sql::choose("f.scd_key IS NULL", 1, 0)},
                        {"key", sql::list(binding_.key.slots_in("f"))}});
        }
        const int64_t step = *first - samples_[0].number;
        require(first == last || *last - samples_[1].number == step);
        return first == last ? Sql(*first) : "f." + Sql(role.spec.plan_column) + " + " + step;
    }

    void add(const Edit& first, const Edit& last) {
        const auto is_found = [&](int64_t row) {
            return row == found_row || (row == 0 && first.action != Action::Insert);
        };
        require(first.action == last.action && first.id == last.id && first.rows == last.rows &&
                first.moves_end == last.moves_end && !first.moves_start && !last.moves_start &&
                first.id.value_or(own_id) == own_id && std::ranges::all_of(first.rows, is_found));
        const Action action = as_written(binding_, first.action);
        sql::Settings& row = action == Action::Close     ? answer_.close
                             : action == Action::Rewrite ? answer_.rewrite
                                                         : answer_.insert;
        require(row.empty());
        row.push_back({"scd_end", end(first, last)});
        if (action == Action::Close) {
            return;
        }
        row.push_back({"scd_start", action == Action::Insert ? time(first.span.from, last.span.from) : constant({})});
        for (const RoleField& role : binding_.role_fields()) {
            if (role.is_flag_or_number()) {
                row.push_back(
                    {role.spec.plan_column, number(role, planned_value(role, first), planned_value(role, last))});
            }
        }
        if (action == Action::Rewrite) {
            row.push_back({"scd_moves_end", static_cast<int>(first.moves_end)});
            for (const Group group : all_groups) {
                answer_.rewritten[group] = first.rows[group] != 0;
                if (!binding_.inputs_of(group).empty()) {
                    row.push_back({group_columns[group],
                                   answer_.rewritten[group] ? Sql(found_row) : sql::cast("NULL", int_type)});
                }
            }
        }
    }

    const Reading& reading_;
    const Binding& binding_;
    const Numbers& last_issued_;
    std::array<Sample, 2> samples_;
    ShapeAnswer answer_;
    bool fits_ = true;
};

}  // namespace

std::optional<ShapeAnswer> ask_planner(const Reading& reading, const Policy& policy, const Numbers& last_issued,
                                       const ShapeCount& found) {
    if (found.shape < 0) {
        return std::nullopt;
    }
    try {
        return Generalizer(reading, last_issued, found, {ask(policy, found, 0), ask(policy, found, 1)}).answer();
    } catch (const Refusal&) {
        return std::nullopt;  // planning by member will name them
    }
}

}  // namespace scd
