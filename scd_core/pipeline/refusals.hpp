#pragma once

#include "scd_core/definition/binding.hpp"
#include "scd_core/session/session.hpp"

namespace scd {

// The first members that the planner refused for one reason, and the error that names them.
class Refusals {
public:
    void add(int64_t member, const Refusal& refusal);
    // Their keys are in #scd_rows.
    void throw_if_any(Session& session, const Binding& binding) const;

private:
    std::optional<Refusal> first_;
    std::vector<int64_t> members_;
    std::vector<int64_t> surrogate_keys_;
};

}  // namespace scd
