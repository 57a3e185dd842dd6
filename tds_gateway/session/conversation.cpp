#include "tds_gateway/session/conversation.hpp"

#include "tds_gateway/service/log.hpp"
#include "tds_gateway/service/trace.hpp"
#include "tds_gateway/session/blocking.hpp"

namespace scd::session {

using namespace std::chrono_literals;
using Urgency = tds::Reply::Urgency;

Task<> Conversation::run() {
    Channel& client = peer_.channel();
    if (link_ != nullptr) {
        // A request whose caller has left is cancelled. If even that hangs, closing the connection rolls it back.
        peer_.on_leave([this] { link_->channel().close_after(10s, "It did not answer a cancellation."); });
    }
    while (!client.is_closed() && !(state_.draining && peer_.is_idle())) {
        // Hanging up lets a connection pool see that the session is gone.
        if (link_ != nullptr && link_->channel().is_closed()) {
            fail("The connection to the warehouse was lost: {}", link_->channel().close_reason());
        }
        tds::Request* request = peer_.start();
        if (request == nullptr) {
            co_await client.wait();
            continue;
        }
        try {
            co_await answer(*request);
        } catch (const ConnectionLost& lost) {
            throw Error(lost.what());
        }
        if (service::is_tracing() && request->stop.stop_requested()) {
            service::trace("attention", {{"connection", connection_}, {"session", request->session}});
        }
        peer_.finish();
    }
    if (!peer_.fault().empty()) {
        throw tds::ProtocolError(peer_.fault());
    }
}

Task<> Conversation::answer(tds::Request& request) {
    if (service::is_tracing()) {
        service::trace_request(connection_, request);
    }
    if (router_.may_serve(request)) {
        const bool served = co_await offer_to_router(request);
        if (served) {
            co_return;
        }
    }
    if (request.type != tds::PacketType::Bulk) {
        tds::set_transaction(request.payload, tds::split_headers(request.payload).transaction);
    }
    ++state_.activity.relayed_requests;
    co_await relay(peer_, request, *link_, WarehouseLink::Reading::Relayed);
}

Task<bool> Conversation::offer_to_router(tds::Request& request) {
    Wakeup& wakeup = *peer_.channel().wakeup();
    tds::MessageWriter message(tds::PacketType::Reply, peer_.framing(),
                               [&](tds::ByteView packet) { peer_.send(packet); });
    Bytes ending;
    const asio::any_io_executor executor = wakeup.executor();
    const tds::Reply::Sink sink = [&](tds::ByteView tokens, Urgency urgency) {
        if (urgency == Urgency::Last) {
            ending.assign(tokens.begin(), tokens.end());
        } else {
            on_io_thread(executor, deliver(message, tokens, urgency));
        }
    };
    const auto next_piece = [&] {
        tds::Piece piece;
        on_io_thread(executor, receive(request, piece));
        return piece;
    };
    const tds::BulkLoad rows{next_piece, state_.settings.max_request_mib * tds::mebibyte};
    bool served = true;
    std::optional<ConnectionLost> lost;
    const std::function<void()> job = [&] {
        try {
            served = router_.serve(request, rows, sink);
        } catch (const ConnectionLost& error) {
            lost = error;
        }
    };
    co_await off_io_thread(wakeup, job);
    while (!request.complete) {  // the rest of a bulk load that failed, which the client sends before it listens
        request.payload.clear();
        co_await await_input(request);
    }
    if (served) {
        co_await deliver(message, ending, Urgency::Last);
    }
    if (lost) {
        throw ConnectionLost(*lost);
    }
    co_return served;
}

Task<> Conversation::await_input(const tds::Request& request) {
    while (request.payload.empty() && !request.complete) {
        if (!peer_.pump() && !request.complete) {
            co_await peer_.channel().wakeup()->wait();
        }
    }
}

Task<> Conversation::receive(tds::Request& request, tds::Piece& piece) {
    co_await await_input(request);
    if (request.withdrawn) {
        throw Cancelled();
    }
    piece.bytes.swap(request.payload);
    piece.is_last = request.complete;
    peer_.pump();
}

Task<> Conversation::deliver(tds::MessageWriter& message, tds::ByteView tokens, Urgency urgency) {
    constexpr size_t slice_size = size_t{128} * 1024;
    for (tds::Reader reader(tokens); !reader.empty();) {
        while (!peer_.wants_reply()) {
            if (!peer_.pump() && !peer_.wants_reply()) {
                co_await peer_.channel().wakeup()->wait();
            }
        }
        message.write(reader.bytes(std::min(slice_size, reader.rest().size())));
    }
    if (urgency == Urgency::Last) {
        message.finish();
        co_return;  // sent when the request is finished, so that the client's next one finds the session free
    }
    if (urgency == Urgency::Now) {
        message.flush();
    }
    peer_.pump();
}

}  // namespace scd::session
