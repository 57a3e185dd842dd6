#pragma once

#include <map>
#include "scd_core/definition/binding.hpp"
#include "scd_core/pipeline/faults.hpp"
#include "scd_core/session/session.hpp"

namespace scd {

// The members that the planner refused, by reason.
class Refusals {
public:
    // `listed` is how many of each reason are kept by name.
    Refusals(const Binding& binding, int64_t listed, int64_t captured_rows)
        : binding_(binding), listed_(listed), captured_rows_(captured_rows) {}

    void add(int64_t member, const Refusal& refusal);
    [[nodiscard]] bool empty() const { return kinds_.empty(); }

    // Their keys are in #scd_rows, until they are set aside.
    void report(Session& session, Faults& faults) const;
    void set_aside(Session& session) const;

private:
    struct Kind {
        Refusal first;
        int64_t count = 0;
        int64_t rejects = 0;
        std::vector<int64_t> members;                // once for each of a feed's bad events
        std::vector<int64_t> whole_members, events;  // to set aside
        std::vector<int64_t> surrogate_keys;
    };

    const Binding& binding_;
    int64_t listed_;
    int64_t captured_rows_;
    std::map<Refusal::Reason, Kind> kinds_;
};

}  // namespace scd
