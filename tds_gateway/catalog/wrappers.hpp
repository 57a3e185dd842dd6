#pragma once

#include <string_view>

#include "tds_gateway/catalog/procedure.hpp"

namespace scd::catalog {

// A wrapper calls the gateway's procedure under this prefix. No wrapper has such a name, so a linked server that
// points at SQL Server itself fails instead of looping.
inline constexpr std::string_view wrapper_call_prefix = "gateway_";

// Whether the object is a wrapper, as far as the caller may read its text.
bool is_wrapper(Warehouse& warehouse, int64_t object_id);

// scd.ScriptWrappers: prints the T-SQL procedures that forward calls over the linked server.
Procedure script_wrappers_procedure();

}  // namespace scd::catalog
