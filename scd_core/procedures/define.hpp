#pragma once

#include "scd_core/procedures/procedure.hpp"

namespace scd {

struct DefineCall : Call {
    Definition definition;

    static constexpr bool gathers_problems = true;

    void declare(Parameters& parameters);
};

// Checks `given`, and if the call executes, stores it. It runs inside the caller's Session::transact.
Report define_in_transaction(Session& session, const Call& call, Definition given);

// Before a load under FOLLOW: has the tables follow the source, and stores the definition as it then is.
void keep_up_with_source(Session& session, Registration& registration, Report& report);

}  // namespace scd
