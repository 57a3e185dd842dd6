#pragma once

#include "scd_core/pipeline/plan.hpp"
#include "scd_core/pipeline/reading.hpp"
#include "scd_core/store/log.hpp"

namespace scd {

// A plan that reads the source itself has found other rows there than were checked.
struct SourceChanged : Error {
    SourceChanged() : Error("The source changed during the load. Run the load again when the source is complete.") {}
};

// Runs a plan as a fixed handful of statements, and checks their row counts against it.
KeyRange apply(Session& session, const Reading& reading, const Plan& plan, const Log& log, int64_t load_id);

// The joins and conditions that pick the versions, aliased t, that a plan's rows point at; and those that it inserted.
Sql select_by(const Binding& binding, const Sql& rows);
Sql select_inserted(const Binding& binding, const Plan& plan, const KeyRange& range);

// Refuses the plan if a member that it changes shares a surrogate key with another.
void refuse_shared_keys(Session& session, const Binding& binding, const Plan& plan);

}  // namespace scd
