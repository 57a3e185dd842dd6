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

bool Peer::pump() {
    if (channel_->is_closed()) {
        multiplexer_.disconnect();
        if (leave_listener_) {
            std::exchange(leave_listener_, nullptr)();
        }
        return false;
    }
    size_t used = 0;
    try {
        if (!channel_->input().empty() && channel_->unsent() < max_unsent_bytes) {
            used = multiplexer_.receive(channel_->input());
            channel_->consume(used);
        }
    } catch (const Error& error) {
        fault_ = error.what();
        channel_->close(fault_);
        return true;
    }
    channel_->flush();
    return used > 0;
}

void Peer::finish() {
    multiplexer_.finish();
    pump();
}

}  // namespace scd::session
