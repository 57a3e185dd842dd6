#pragma once

#include <string_view>

#include "tds_gateway/catalog/procedure.hpp"

namespace scd::catalog {

// A wrapper calls the gateway's procedure under this prefix. No wrapper has such a name, so a linked server that
// points at SQL Server itself fails instead of looping.
inline constexpr std::string_view wrapper_call_prefix = "gateway_";

// scd.ScriptWrappers: prints the T-SQL procedures that forward calls over the linked server.
Procedure script_wrappers_procedure();

}  // namespace scd::catalog
