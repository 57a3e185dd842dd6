#include "scd_core/pipeline/refusals.hpp"

#include <fmt/format.h>

#include "scd_core/definition/versions.hpp"
#include "scd_core/values/text.hpp"

namespace scd {

void Refusals::add(int64_t member, const Refusal& refusal) {
    first_ = first_.value_or(refusal);
    if (first_->reason == refusal.reason && members_.size() <= members_shown) {
        members_.push_back(member);
        surrogate_keys_.push_back(static_cast<int64_t>(refusal.id));
    }
}

void Refusals::throw_if_any(Session& session, const Binding& binding) const {
    if (!first_) {
        return;
    }
    const std::string keys = name_members(
        session, binding.key, binding.key.slots_in("r"),
        Sql("#scd_rows AS r WHERE r.scd_row IN ({members})", {{"members", sql::list(members_, std::identity())}}));
    const std::string time = first_->time > first_instant ? format_timestamp({*first_->time}) : "";
    switch (first_->reason) {
        using enum Refusal::Reason;
        case Duplicate:
            fail(
                "The source has duplicate rows that disagree{} for {}. Keep one row for each, or define a @Sequence "
                "that tells them apart.",
                time.empty() ? "" : ", at one time (first at " + time + "),", keys);
        case NoTime:
            fail("The change time is NULL for {}. Every event needs one.", keys);
        case FutureTime:
            fail(
                "The change time is more than a day past the warehouse's clock ({}) for {}. Correct it, or pass "
                "@AllowFuture = 'Y'.",
                time, keys);
        case EndOfTime:
            fail("A version of {} would start or end at or after {}, which leaves no room before the open end.", keys,
                 time);
        case UnknownOpenEnd:
            fail("The last version of {} ends at {}. If that marks a current version, define @OpenEnd = '{}'.", keys,
                 time, time);
        case NoValueYet:
            fail(
                "A column to fill allows no NULL, but its history starts later than a version ({}) of {}. Date the "
                "first value earlier.",
                time, keys);
        case SeveralCurrent:
            fail(
                "There are several current versions of {}. scd.CheckDimension shows them, and scd.RepairDimension "
                "mends those that start at different times.",
                keys);
        case BackwardRow:
            fail("A source row of {} ends before it starts, at {}. Correct its @ChangeTime or @EndTime.", keys, time);
        case FutureEnd:
            fail(
                "The last source row of {} ends at {}, more than a day past the warehouse's clock. If that marks an "
                "open "
                "row, make it NULL with NULLIF in @EndTime. Otherwise pass @AllowFuture = 'Y'.",
                keys, time);
        case NothingToKeep:
            fail(
                "A column of @KeepWhenNull allows no NULL, but has no value yet for {}. Load the row that first gives "
                "it one.",
                keys);
        case Cycle:
            fail(
                "These members follow each other in a cycle, at {}: {}. Correct the source. For a top member that "
                "names "
                "itself, use NULLIF in @Follows.",
                time.empty() ? "the start" : time, keys);
        case BadKey:
            if (!binding.identity.is_numbered) {
                fail(
                    "Two versions of {} have the same start, and no integer surrogate key tells them apart. Move or "
                    "delete one.",
                    keys);
            }
            fail(
                "A surrogate key is NULL or shared{} in the versions of {}. scd.RepairDimension gives each row its "
                "own.",
                binding.control ? ", or has no control row," : "", keys);
        case PushedIntoFuture:
            fail(
                "The stored versions of {} reach so far that the next would start at {}, more than a day past the "
                "warehouse's clock. Correct them, or pass @AllowFuture = 'Y'.",
                keys, time);
        case LowKey:
            fail(
                "This load would close rows whose surrogate keys look like those of special rows, such as an unknown "
                "member: {0}, of {1}. If they are, define @UnknownKey = '{0}', with the unknown member first. If they "
                "are ordinary members, "
                "define @UnknownKey = '-1'.",
                fmt::join(surrogate_keys_, ", "), keys);
        case Type0Changed:
            break;
    }
    fail("A Type 0 column ({}) has changed for {}. Correct the source, or define @Type0Changes = 'IGNORE'.",
         join(binding.inputs_of(Type0), ", ", &Input::name), keys);
}

}  // namespace scd
