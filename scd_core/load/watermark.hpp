#pragma once

#include "scd_core/definition/clock.hpp"
#include "scd_core/load/log.hpp"
#include "scd_core/load/plan.hpp"
#include "scd_core/load/seal.hpp"

namespace scd {

// What keeps a definition's @Watermark from being used, and how to mend it. Empty if nothing does.
std::string watermark_obstacle(const Dimension& dimension);

// One load's use of the source's marks. The dimension must have a @Watermark, and no obstacle to it.
class Watermark {
public:
    Watermark(Session& session, const Dimension& dimension, const Clock& clock);

    // Whether the dimension and its definition are as that load left them.
    [[nodiscard]] bool is_untouched_since(const LogEntry& load) const;
    // The mark from which on the source may differ from what that load saw. NULL: anywhere.
    [[nodiscard]] Value since(const LogEntry& load) const;

    // Once the plan is applied, notes what the next load needs.
    void record(const Plan& plan, LogEntry& entry) const;

private:
    const Dimension& dimension_;
    Seal seal_;
    Value mark_;
    bool repeats_an_hour_;  // the marks are local times
};

}  // namespace scd
