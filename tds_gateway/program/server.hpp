#pragma once

#include "tds_gateway/service/settings.hpp"

namespace scd::program {

// Serves until SIGTERM or SIGINT, and then until running requests have ended. Throws Error if it cannot start.
void serve(service::Settings settings);

}  // namespace scd::program
