#pragma once

#include "tds_gateway/program/command_line.hpp"

namespace scd::program {

// The command `run`. Prints results and messages, and stops at the first error. False after one.
bool run_script(const Invocation& invocation);

}  // namespace scd::program
