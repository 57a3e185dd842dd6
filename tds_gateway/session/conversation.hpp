#pragma once

#include "tds_gateway/session/warehouse_link.hpp"

#include "tds_gateway/router/router.hpp"
#include "tds_gateway/service/shared_state.hpp"

namespace scd::session {

// Takes a caller's requests in turn, and gives each to the router or relays it.
class Conversation {
public:
    // There is no `link` to an embedded warehouse.
    Conversation(uint64_t connection, Peer& peer, router::Router& router, WarehouseLink* link,
                 service::SharedState& state)
        : connection_(connection), peer_(peer), router_(router), link_(link), state_(state) {}

    // Returns when the caller leaves or the gateway stops. Throws Error if either side breaks down.
    Task<> run();

private:
    Task<> answer(tds::Request& request);
    Task<bool> offer_to_router(tds::Request& request);
    Task<> await_input(const tds::Request& request);
    // Takes what has arrived of a bulk load.
    Task<> receive(tds::Request& request, tds::Piece& piece);
    Task<> deliver(tds::MessageWriter& message, tds::ByteView tokens, tds::Reply::Urgency urgency);

    uint64_t connection_;
    Peer& peer_;
    router::Router& router_;
    WarehouseLink* link_;
    service::SharedState& state_;
};

}  // namespace scd::session
