#pragma once

#include "tds_gateway/transport/channel.hpp"

#include "tds_gateway/service/shared_state.hpp"

namespace scd::program {

// Serves /metrics and /health over HTTP until the executor stops. `certificates` may change on its thread.
void start_monitor(const transport::asio::any_io_executor& executor, service::SharedState& state,
                   const service::Certificates& certificates);

}  // namespace scd::program
