#pragma once

#include "scd_core/store/registry.hpp"

// Each of these holds until the transaction ends.
namespace scd {

// A missing table is reported later, with whatever else is wrong.
void lock_target(Session& session, const TableName& target);

enum class Intent { Read, MayWrite };

// The dimension's registration, as it is once its target is locked.
// A call that may write first upgrades the scd tables, if they are in an earlier format.
Registration lock_dimension(Session& session, const std::string& name, Intent intent);

}  // namespace scd
