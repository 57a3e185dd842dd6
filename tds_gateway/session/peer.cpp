#include "tds_gateway/session/peer.hpp"

namespace scd::session {
namespace {

// Well above what a reply queues: only a client that asks and never reads gets here.
constexpr size_t max_unsent_bytes = 4 * tds::mebibyte;

}  // namespace

Peer::Peer(std::shared_ptr<Channel> channel, const tds::Multiplexer::Setup& setup, tds::MemoryBudget& budget)
    : channel_(std::move(channel)),
      multiplexer_(setup, budget, [this](tds::ByteView bytes) { channel_->send(bytes); }) {
    channel_->on_change([this] { pump(); });
    pump();
}

Peer::~Peer() { channel_->on_change(nullptr); }

void Peer::pump() {
    if (channel_->is_closed()) {
        multiplexer_.disconnect();
        if (leave_listener_) {
            std::exchange(leave_listener_, nullptr)();
        }
        return;
    }
    try {
        if (!channel_->input().empty() && channel_->unsent() < max_unsent_bytes) {
            const size_t used = multiplexer_.receive(channel_->input());
            channel_->consume(used);
            if (used > 0) {
                channel_->wakeup()->notify();
            }
        }
        channel_->flush();
    } catch (const Error& error) {
        fault_ = error.what();
        channel_->close(fault_);
    }
}

void Peer::finish() {
    multiplexer_.finish();
    pump();
}

}  // namespace scd::session
