#pragma once

#include "scd_core/definition/clock.hpp"
#include "scd_core/pipeline/plan.hpp"
#include "scd_core/pipeline/seal.hpp"
#include "scd_core/store/log.hpp"

namespace scd {

// What keeps a definition's @Watermark from being used, and how to mend it. Empty if nothing does.
std::string watermark_obstacle(const Binding& binding);

// One load's use of the source's marks. The dimension must have a @Watermark, and no obstacle to it.
class Watermark {
public:
    Watermark(Session& session, const Reading& reading, const Clock& clock);

    // Whether the dimension's rows and tables are as that load left them.
    [[nodiscard]] bool is_untouched_since(const LogEntry& load) const { return load.seal == seal_.text(); }
    // The mark from which on the source may differ from what that load saw. NULL: anywhere.
    [[nodiscard]] Value since(const LogEntry& load) const;

    // Before the plan is applied, and after. They note what the next load needs.
    void prepare(const Plan& plan) { seal_.take_out(plan); }
    void record(const Plan& plan, LogEntry& entry);

private:
    SqlType type_;
    Seal seal_;
    Value mark_;
    bool repeats_an_hour_;  // the marks are local times
};

}  // namespace scd
