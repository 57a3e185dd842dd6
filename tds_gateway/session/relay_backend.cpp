#include "tds_gateway/session/relay_backend.hpp"

#include "tds_gateway/session/blocking.hpp"

namespace scd::session {

RelayBackend::RelayBackend(WarehouseLogin login)
    : login_(std::move(login)), executor_(link().channel().wakeup()->executor()) {}

Warehouse& RelayBackend::warehouse() {
    if (!warehouse_ || adopted_) {
        on_io_thread(executor_, when_idle([&] {
                         if (!bridge_) {
                             bridge_ = std::make_unique<Bridge>(link(), login_.admission);
                         }
                     }));
    }
    if (!warehouse_) {
        try {
            warehouse_ = connect_sql_server(bridge_->login());
        } catch (const Error& error) {
            throw ConnectionLost(fmt::format("FreeTDS could not join the warehouse connection. {}", error.what()));
        }
        watched_ = false;
    }
    if (!std::exchange(watched_, true)) {
        warehouse_->watch(stop());
    }
    return *warehouse_;
}

Task<> RelayBackend::close() {
    link().channel().close();
    if (bridge_) {
        co_await bridge_->close();
    }
    warehouse_.reset();  // with its socket closed, this cannot block
}

void RelayBackend::adopt_transaction(uint64_t descriptor) {
    adopted_ = descriptor;
    watched_ = false;
}

uint64_t RelayBackend::transaction() {
    uint64_t descriptor = 0;
    on_io_thread(executor_, when_idle([&] { descriptor = link().transaction; }));
    return descriptor;
}

void RelayBackend::exchange(const Outgoing& request, const PieceConsumer& consume) {
    Piece piece;
    on_io_thread(executor_, send_and_receive(request, piece));
    std::exception_ptr failure;
    for (;;) {
        try {
            if (!failure) {
                consume(piece.payload, piece.ends_message);
            }
        } catch (...) {
            failure = std::current_exception();  // the rest must still be read
        }
        if (piece.ends_reply) {
            break;
        }
        on_io_thread(executor_, receive(request.stop, piece));
    }
    if (failure) {
        std::rethrow_exception(failure);
    }
}

Task<> RelayBackend::when_idle(std::function<void()> action) {
    // Throws if the warehouse is gone, even when the link is idle.
    while (link().is_busy() || link().channel().is_closed()) {
        co_await link().wait();
    }
    link().transaction = std::exchange(adopted_, std::nullopt).value_or(link().transaction);
    action();
}

Task<> RelayBackend::send_and_receive(const Outgoing& request, Piece& piece) {
    const std::function<void()> send = [&] {
        link().begin(request.type, request.reset_bits, WarehouseLink::Reading::Followed);
        link().write(tds::with_headers(link().transaction, {}));
        link().write(request.body);
        link().end();
    };
    co_await when_idle(send);
    co_await receive(request.stop, piece);
}

Task<> RelayBackend::receive(std::stop_token stop, Piece& piece) {
    for (piece = Piece();;) {
        if (stop.stop_requested()) {
            link().interrupt();
        }
        for (std::optional<tds::Packet> packet; !piece.ends_message && (packet = link().next_packet());) {
            tds::Writer(piece.payload).bytes(packet->payload());
            piece.ends_message = packet->is_last();
        }
        if (piece.ends_message || !piece.payload.empty()) {
            piece.ends_reply = !link().is_busy();
            co_return;
        }
        co_await link().wait();
    }
}

}  // namespace scd::session
