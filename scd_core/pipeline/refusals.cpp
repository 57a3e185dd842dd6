#include "scd_core/pipeline/refusals.hpp"

#include <fmt/format.h>
#include <algorithm>
#include <array>
#include <span>

#include "scd_core/definition/versions.hpp"
#include "scd_core/pipeline/capture.hpp"
#include "scd_core/values/text.hpp"

namespace scd {
namespace {

// As against the fault of the dimension's rows, which no later extract mends.
bool is_sources_fault(Refusal::Reason reason) {
    using enum Refusal::Reason;
    constexpr std::array reasons{Duplicate, NoTime,        FutureTime,   BackwardRow,
                                 FutureEnd, NothingToKeep, Type0Changed, Cycle};
    return std::ranges::contains(reasons, reason);
}

std::string describe(const Refusal& refusal, const Binding& binding, const std::string& keys,
                     const std::vector<int64_t>& surrogate_keys) {
    const std::string time = refusal.time > first_instant ? format_timestamp({*refusal.time}) : "";
    switch (refusal.reason) {
        using enum Refusal::Reason;
        case Duplicate:
            return fmt::format(
                "The source has duplicate rows that disagree{} for {}. Keep one row for each, or define a @Sequence "
                "that tells them apart.",
                time.empty() ? "" : ", at one time (first at " + time + "),", keys);
        case NoTime:
            return fmt::format("The change time is NULL for {}. Every event needs one.", keys);
        case FutureTime:
            return fmt::format(
                "The change time is more than a day past the warehouse's clock ({}) for {}. Correct it, or pass "
                "@AllowFuture = 'Y'.",
                time, keys);
        case EndOfTime:
            return fmt::format(
                "A version of {} would start or end at or after {}, which leaves no room before the open end.", keys,
                time);
        case UnknownOpenEnd:
            return fmt::format(
                "The last version of {} ends at {}. If that marks a current version, define @OpenEnd = '{}'.", keys,
                time, time);
        case NoValueYet:
            return fmt::format(
                "A column to fill allows no NULL, but its history starts later than a version ({}) of {}. Date the "
                "first value earlier.",
                time, keys);
        case SeveralCurrent:
            return fmt::format(
                "There are several current versions of {}. scd.CheckDimension shows them, and scd.RepairDimension "
                "mends those that start at different times.",
                keys);
        case BackwardRow:
            return fmt::format("A source row of {} ends before it starts, at {}. Correct its @ChangeTime or @EndTime.",
                               keys, time);
        case FutureEnd:
            return fmt::format(
                "The last source row of {} ends at {}, more than a day past the warehouse's clock. If that marks an "
                "open "
                "row, make it NULL with NULLIF in @EndTime. Otherwise pass @AllowFuture = 'Y'.",
                keys, time);
        case NothingToKeep:
            return fmt::format(
                "A column of @KeepWhenNull allows no NULL, but has no value yet for {}. Load the row that first gives "
                "it one.",
                keys);
        case Cycle:
            return fmt::format(
                "These members follow each other in a cycle, at {}: {}. Correct the source. For a top member that "
                "names "
                "itself, use NULLIF in @Follows.",
                time.empty() ? "the start" : time, keys);
        case BadKey:
            if (!binding.identity.is_numbered) {
                return fmt::format(
                    "Two versions of {} have the same start, and no integer surrogate key tells them apart. Move or "
                    "delete one.",
                    keys);
            }
            return fmt::format(
                "A surrogate key is NULL or shared{} in the versions of {}. scd.RepairDimension gives each row its "
                "own.",
                binding.control ? ", or has no control row," : "", keys);
        case PushedIntoFuture:
            return fmt::format(
                "The stored versions of {} reach so far that the next would start at {}, more than a day past the "
                "warehouse's clock. Correct them, or pass @AllowFuture = 'Y'.",
                keys, time);
        case LowKey:
            return fmt::format(
                "This load would close rows whose surrogate keys look like those of special rows, such as an unknown "
                "member: {0}, of {1}. If they are, define @UnknownKey = '{0}', with the unknown member first. If they "
                "are ordinary members, "
                "define @UnknownKey = '-1'.",
                fmt::join(surrogate_keys, ", "), keys);
        case BadDay:
            return fmt::format(
                "A version of {} starts or ends on a number that is no date. Correct it; scd.CheckDimension shows them "
                "all.",
                keys);
        case Type0Changed:
            break;
    }
    return fmt::format(
        "A Type 0 column ({}) has changed for {}. Correct the source, or define @Type0Changes = 'IGNORE'.",
        join(binding.inputs_of(Type0), ", ", &Input::name), keys);
}

// Numbers go into SQL in lists of this length.
constexpr size_t members_at_once = 1000;

template <typename Use>
void in_lists(std::span<const int64_t> members, Use use) {
    for (size_t at = 0; at < members.size(); at += members_at_once) {
        use(sql::subquery(
            sql::list(members.subspan(at, std::min(members_at_once, members.size() - at)), std::identity())));
    }
}

}  // namespace

void Refusals::add(int64_t member, const Refusal& refusal) {
    Kind& kind = kinds_.try_emplace(refusal.reason, Kind{refusal}).first->second;
    ++kind.count;
    // A member with a higher number has no source row to reject. A feed's other events can do without the bad ones.
    const bool is_rejectable = is_sources_fault(refusal.reason) && member <= captured_rows_;
    const bool keeps_member = is_rejectable && binding_.definition.is_feed() && !refusal.rows.empty();
    const size_t rejects = keeps_member ? refusal.rows.size() : 1;
    kind.rejects += is_rejectable ? static_cast<int64_t>(rejects) : 0;
    if (std::ssize(kind.members) < std::max<int64_t>(listed_, members_shown + 1) ||
        (is_rejectable && kind.rejects <= listed_)) {
        kind.members.insert(kind.members.end(), rejects, member);
        if (keeps_member) {
            kind.events.insert(kind.events.end(), refusal.rows.begin(), refusal.rows.end());
        } else {
            kind.whole_members.push_back(member);
        }
    }
    if (kind.surrogate_keys.size() <= members_shown) {
        kind.surrogate_keys.push_back(static_cast<int64_t>(refusal.id));
    }
}

void Refusals::report(Session& session, Faults& faults) const {
    for (const auto& [reason, kind] : kinds_) {
        const bool loses_events = binding_.definition.is_feed() && !kind.whole_members.empty();
        Fault fault{.reason = describe(kind.first, binding_, "this member", {}) +
                              (loses_events ? " All of its events were set aside." : "")};
        std::map<int64_t, Row> keys;
        int64_t number = 0;
        Row key;
        in_lists(kind.members, [&](const Sql& members) {
            session.each(SelectList{{"r.scd_row", &number}}.add_all(binding_.key.slots_in("r"), key),
                         "#scd_rows AS r WHERE r.scd_row IN " + members, [&] { keys[number] = key; });
        });
        for (const auto& [member, values] : keys) {
            fault.rows.push_back({values});
        }
        fault.message =
            fmt::format("{} Members: {}.",
                        describe(kind.first, binding_, fault.members(binding_.key), kind.surrogate_keys), kind.count);
        fault.rows.clear();
        for (const int64_t member : kind.members) {
            if (member <= captured_rows_) {
                fault.rows.push_back({keys[member]});
            }
        }
        faults.kinds.push_back(std::move(fault));
        faults.rows += kind.rejects;
        // A cycle is broken by rejecting those of its members that have a source row.
        faults.are_rejectable =
            faults.are_rejectable && kind.rejects >= (reason == Refusal::Reason::Cycle ? 1 : kind.count);
    }
}

void Refusals::set_aside(Session& session) const {
    for (const auto& [reason, kind] : kinds_) {
        in_lists(kind.whole_members,
                 [&](const Sql& members) { session.execute("DELETE FROM #scd_rows WHERE scd_member IN " + members); });
        in_lists(kind.events, [&](const Sql& rows) {
            session.execute(Sql("UPDATE #scd_rows SET scd_part = {unobserved} WHERE scd_row IN {rows}",
                                {{"unobserved", Part::Unobserved}, {"rows", rows}}));
        });
    }
}

}  // namespace scd
