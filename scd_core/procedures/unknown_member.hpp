#pragma once

#include "scd_core/definition/binding.hpp"
#include "scd_core/session/session.hpp"

namespace scd {

// With the usual placeholders, to a target that has no control table.
void add_unknown_member(Session& session, const Binding& binding);

}  // namespace scd
