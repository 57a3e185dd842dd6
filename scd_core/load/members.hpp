#pragma once

#include "scd_core/load/capture.hpp"
#include "scd_core/load/log.hpp"

// Streams the captured members, with their versions, in key order. Only numbers and times cross the wire.
namespace scd {

using MemberConsumer = std::function<void(int64_t number, Member& member)>;

// For members of one captured row each: the warehouse compares each version with that row.
void read_members_by_comparison(Session& session, const Dimension& dimension, const LogSummary& log,
                                const MemberConsumer& consume);

// What a planner finds in Member::remembered.
enum class Recall { Nothing, Memory, RowOfNulls };

// For any members: their versions join the captured rows, and the warehouse labels equal values by rank.
void read_members_by_rank(Session& session, const Dimension& dimension, const LogSummary& log, int64_t captured_rows,
                          Recall recall, const MemberConsumer& consume);

// Whether a snapshot's planner can have remembered anything.
bool remembers_starts(const Dimension& dimension);

}  // namespace scd
