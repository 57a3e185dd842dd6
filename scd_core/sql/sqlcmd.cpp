#include "scd_core/sql/sqlcmd.hpp"

#include <algorithm>

#include "scd_core/values/error.hpp"

namespace scd::sql {

void require_safe_in_script(std::string_view name) {
    const auto holds = [&](std::string_view part) { return name.contains(part); };
    if (std::ranges::any_of(name, [](unsigned char byte) { return byte < ' '; }) || holds("\xC2\x85") ||
        holds("\u2028") || holds("\u2029")) {
        fail("The name holds a line break or another control character, so it cannot go into a script.");
    }
    if (holds("$(")) {
        fail("The name holds $(, which sqlcmd would take for a variable in a script.");
    }
}

}  // namespace scd::sql
