#pragma once

#include "tds_gateway/transport/channel.hpp"

#include "tds_gateway/tds/packet.hpp"

// Whole messages on a channel, for the exchanges before and during login.
namespace scd::transport {

struct Message {
    Bytes payload;
    uint16_t spid = 0;
};

// Throws ProtocolError for a message of another type, or one too large for a login.
Task<Message> read_message(Channel& channel, tds::PacketType type);
void send_message(Channel& channel, tds::PacketType type, tds::ByteView payload, tds::Framing framing = {});

// Shakes hands and turns the channel over to TLS.
Task<> secure(Channel& channel, TlsEngine engine, TlsMode mode);

}  // namespace scd::transport
