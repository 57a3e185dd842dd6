#pragma once

#include <string_view>

namespace scd::sql {

// For a name that goes into a printed script. sqlcmd and SSMS act on GO, :r and !! at the start of any line, and on
// $(variable) anywhere, whatever the quoting. Throws Error if the name could bring one of those in.
void require_safe_in_script(std::string_view name);

}  // namespace scd::sql
