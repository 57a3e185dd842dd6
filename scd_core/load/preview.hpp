#pragma once

#include "scd_core/load/plan.hpp"

namespace scd {

// Adds the first `limit` edits of an uploaded plan to the report, as a result set in key order.
void list_edits(Session& session, const Dimension& dimension, const Plan& plan, int64_t limit, Report& report);

// The value in a type that a client can read.
std::string readable(const std::string& sql, const SqlType& type);

// "City: Oslo -> Bern; Zip: 0150 -> 3011", from each attribute's value before and after.
// A first version has no before: "City: Oslo; Zip: 0150".
std::string describe_changes(const Dimension& dimension, std::span<const Value> pairs, bool is_first);

}  // namespace scd
