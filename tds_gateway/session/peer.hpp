#pragma once

#include "tds_gateway/transport/channel.hpp"

#include "tds_gateway/tds/multiplexer.hpp"

namespace scd::session {

using transport::Channel;
using transport::Task;
using transport::Wakeup;
namespace asio = transport::asio;

// A client that has logged in: the caller, or the core's db-lib. Its input is read as it arrives, whatever else
// is going on, so an attention is seen at once.
class Peer {
public:
    Peer(std::shared_ptr<Channel> channel, const tds::Multiplexer::Setup& setup, tds::MemoryBudget& budget);
    ~Peer();
    Peer(const Peer&) = delete;
    Peer& operator=(const Peer&) = delete;

    tds::Request* start() { return multiplexer_.start(); }
    bool wants_reply() { return channel_->is_closed() || (!channel_->is_congested() && multiplexer_.wants_reply()); }
    void send(tds::ByteView packet) { multiplexer_.send(packet); }
    // Sends what is queued, and takes up input that had to wait. True if there was any.
    bool pump();
    void finish();
    // Called once, when the channel has closed.
    void on_leave(std::function<void()> listener) { leave_listener_ = std::move(listener); }

    [[nodiscard]] bool is_idle() const { return multiplexer_.is_idle(); }
    [[nodiscard]] tds::Framing framing() const { return multiplexer_.framing(); }
    [[nodiscard]] const std::string& fault() const { return fault_; }
    Channel& channel() { return *channel_; }

private:
    std::shared_ptr<Channel> channel_;
    tds::Multiplexer multiplexer_;
    std::function<void()> leave_listener_;
    std::string fault_;  // how the client broke the protocol
};

}  // namespace scd::session
