#include "tds_gateway/session/warehouse_link.hpp"

namespace scd::session {

using tds::Done;

void WarehouseLink::begin(tds::PacketType type, uint8_t reset_bits, Reading reading) {
    message_.emplace(
        type, tds::Framing{packet_size_}, [this](tds::ByteView packet) { channel_->send(packet); }, reset_bits);
    scanner_.reset();
    if (reading == Reading::Followed) {
        scanner_.emplace();
    }
    busy_ = true;
    interrupted_ = false;
}

void WarehouseLink::write(tds::ByteView payload) {
    message_->write(payload);
    channel_->flush();
}

void WarehouseLink::end(bool withdrawn) {
    message_->finish(tds::packet_status::last | (withdrawn ? tds::packet_status::ignore : 0));
    channel_->flush();
}

void WarehouseLink::interrupt() {
    if (!std::exchange(interrupted_, true)) {
        tds::MessageWriter(tds::PacketType::Attention, {}, [this](tds::ByteView packet) {
            channel_->send(packet);
        }).finish();
        channel_->flush();
    }
}

std::optional<tds::Packet> WarehouseLink::next_packet() {
    try {
        const auto packet = busy_ ? tds::front_packet(channel_->input()) : std::nullopt;
        if (!packet) {
            return std::nullopt;
        }
        channel_->consume(packet->bytes.size());
        const tds::ByteView payload = packet->payload();
        if (scanner_) {
            scanner_->feed(payload, packet->is_last(),
                           [&](const tds::Token& token) { track_transaction(token, transaction); });
        }
        tds::Writer(tail_).bytes(payload.last(std::min(payload.size(), Done::size)));
        tail_.erase(tail_.begin(), tail_.end() - static_cast<ptrdiff_t>(std::min(tail_.size(), Done::size)));
        if (packet->is_last()) {
            busy_ = interrupted_ && (tds::Token{tds::TokenType::Done, tail_}.done().status & Done::attention) == 0;
        }
        return packet;
    } catch (const tds::ProtocolError& error) {
        channel_->close(error.what());
        channel_->consume(channel_->input().size());
        return std::nullopt;
    }
}

Task<> WarehouseLink::wait() {
    if (channel_->is_closed()) {
        throw ConnectionLost("The connection to the warehouse was lost: " + channel_->close_reason());
    }
    return channel_->wait();
}

Task<> relay(Peer& peer, tds::Request& request, WarehouseLink& link, WarehouseLink::Reading reading,
             tds::ByteView trailer) {
    constexpr size_t slice_size = size_t{64} * 1024;
    link.begin(request.type, request.reset, reading);
    for (size_t sent = 0; sent < request.payload.size() || !request.complete;) {
        if (sent == request.payload.size() || link.channel().is_congested()) {
            co_await link.wait();
            continue;
        }
        const size_t size = std::min(slice_size, request.payload.size() - sent);
        link.write(tds::ByteView(request.payload).subspan(sent, size));
        sent += size;
        if (sent == request.payload.size() && !request.complete) {
            request.payload.clear();
            sent = 0;
            peer.pump();
        }
    }
    link.write(trailer);
    link.end(request.withdrawn);

    while (link.is_busy()) {
        if (request.stop.stop_requested()) {
            link.interrupt();
            request.attention_answered = true;
        }
        bool progressed = false;
        for (std::optional<tds::Packet> packet; peer.wants_reply() && (packet = link.next_packet());
             progressed = true) {
            peer.send(packet->bytes);
        }
        if (link.is_busy() && !peer.pump() && !progressed) {
            co_await link.wait();
        }
    }
}

}  // namespace scd::session
