#pragma once

#include "tds_gateway/session/peer.hpp"

#include "tds_gateway/service/shared_state.hpp"

namespace scd::session {

struct Arrival {
    uint64_t number;
    service::Certificates certificates;
    bool is_surplus;  // past the limit on connections
};

// A caller's whole life, from PRELOGIN until it leaves. Logs what goes wrong, and never throws.
Task<> serve_connection(std::shared_ptr<Channel> client, Arrival arrival, service::SharedState& state);

}  // namespace scd::session
