#pragma once

#include "tds_gateway/session/peer.hpp"

#include "tds_gateway/tds/token_scanner.hpp"

namespace scd::session {

// The caller's connection to the warehouse, after login. It carries one request at a time.
class WarehouseLink {
public:
    // A reply that is followed is scanned for changes of transaction. The client follows those that are relayed.
    enum class Reading { Relayed, Followed };

    WarehouseLink(std::shared_ptr<Channel> channel, size_t packet_size)
        : channel_(std::move(channel)), packet_size_(packet_size) {}
    ~WarehouseLink() { channel_->close(); }
    WarehouseLink(const WarehouseLink&) = delete;
    WarehouseLink& operator=(const WarehouseLink&) = delete;

    void begin(tds::PacketType type, uint8_t reset_bits, Reading reading);
    void write(tds::ByteView payload);
    void end(bool withdrawn = false);
    // Sends an attention. The reply then lasts until the warehouse has acknowledged it.
    void interrupt();

    // The reply's next packet, if it has arrived. Valid until the next wait.
    std::optional<tds::Packet> next_packet();
    [[nodiscard]] bool is_busy() const { return busy_; }
    // Waits for any change. Throws ConnectionLost if the warehouse is gone.
    Task<> wait();
    Channel& channel() { return *channel_; }

    uint64_t transaction = 0;

private:
    std::shared_ptr<Channel> channel_;
    size_t packet_size_;
    std::optional<tds::MessageWriter> message_;
    std::optional<tds::TokenScanner> scanner_;
    Bytes tail_;  // the reply's latest bytes, which at the end of a message are a DONE
    bool busy_ = false;
    bool interrupted_ = false;
};

// Passes the peer's running request to the warehouse and the reply back, packet by packet, with any attention.
// `trailer` is appended to the request.
Task<> relay(Peer& peer, tds::Request& request, WarehouseLink& link, WarehouseLink::Reading reading,
             tds::ByteView trailer = {});

}  // namespace scd::session
