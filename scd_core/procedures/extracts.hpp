#pragma once

#include <functional>
#include <optional>
#include <vector>

#include "scd_core/pipeline/run.hpp"

// A source of the kind SNAPSHOTS holds a whole extract for each change time.
namespace scd {

struct Extract {
    Instant time;
    Sql filter;  // over the source's own columns
};

// In order of time: those that are not loaded yet, or had rejects, up to `as_of`. If the call restates, those that are
// loaded too; and then `as_of` picks one.
std::vector<Extract> find_pending_extracts(Session& session, const Reading& reading, Run& run,
                                           const std::optional<Timestamp>& as_of, bool restates);

// Says in an error which extract it is about.
Report naming_extract(const Extract& extract, const std::function<Report()>& load);

}  // namespace scd
