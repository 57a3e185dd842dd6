#pragma once

#include "scd_core/planner/timeline.hpp"

// Every planner drafts the timeline that a member should have. The edits are the difference from what it has.
namespace scd {

Draft draft_of(const Version& stored);

// Sorts the versions and drafts them as they are: the withdrawn rows, and then the others by time.
std::vector<Draft> draft_as_stored(std::vector<Version>& versions, const Policy& policy);

// Ends each version no later than the next one starts, and after its own start. Returns how many it changed.
int64_t mend(std::vector<Draft>& drafts, const Policy& policy);

// Sorts the events by time and rank, and drops copies and those that last no time. Refuses those that disagree at one
// time and rank, have no time, or lie in the future.
void settle_events(std::vector<Event>& events, const Policy& policy);

bool ends_before_start(const Span& span, const Policy& policy);
bool agree(const Event& left, const Event& right);
// Of a member's rows in a snapshot, those of the highest rank count. They must agree, and are dated by the earliest.
// A row that one read missed and another found is there.
const Event& single_row(const std::vector<Event>& observed);

Instant tick_after(Instant time, const Policy& policy);
// Refuses several current versions, and a last one whose end looks like an open end.
void refuse_unsound(const std::vector<Version>& versions, const Policy& policy);

// Refuses a member that needs edits while one of its versions has no id of its own.
std::vector<Edit> edits_towards(const std::vector<Draft>& drafts, const Member& member, const Policy& policy,
                                Counts& counts);

// The same as a plan. If it changes the member, that must be sound, and its `mended` ends are counted.
MemberPlan plan_towards(std::vector<Draft> drafts, int64_t mended, const Member& member, const Policy& policy,
                        Counts& counts);

}  // namespace scd
