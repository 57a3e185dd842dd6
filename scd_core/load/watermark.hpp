#pragma once

#include "scd_core/load/log.hpp"

namespace scd {

// Puts the source's present mark in `entry`, and returns the mark from which this load may compare.
// That is NULL, for a full comparison, unless the dimension and its definition look as the last load left them.
Value advance_watermark(Session& session, const Dimension& dimension, const RowCounts& rows, bool may_trust,
                        LogEntry& entry);

}  // namespace scd
