#pragma once

#include "tds_gateway/session/bridge.hpp"

#include "tds_gateway/router/remote_backend.hpp"

namespace scd::session {

// Gives the router a SQL Server session: the caller's own connection, with db-lib joined to it on first use.
// Its methods are for a blocking thread, unless they return a Task.
class RelayBackend final : public router::RemoteBackend {
public:
    explicit RelayBackend(WarehouseLogin login);

    WarehouseLink& link() { return *login_.link; }
    [[nodiscard]] const Admission& admission() const { return login_.admission; }
    Warehouse& warehouse() override;
    // Must be awaited before the backend is destroyed.
    Task<> close();

private:
    void adopt_transaction(uint64_t descriptor) override;
    uint64_t transaction() override;
    void exchange(const Outgoing& request, const PieceConsumer& consume) override;

    struct Piece {
        Bytes payload;
        bool ends_message = false;
        bool ends_reply = false;
    };

    Task<> when_idle(std::function<void()> action);
    Task<> send_and_receive(const Outgoing& request, Piece& piece);
    Task<> receive(std::stop_token stop, Piece& piece);

    WarehouseLogin login_;
    asio::any_io_executor executor_;
    std::optional<uint64_t> adopted_;  // not yet given to the link, which only the I/O thread touches
    std::unique_ptr<Bridge> bridge_;
    std::unique_ptr<Warehouse> warehouse_;
    bool watched_ = false;  // whether db-lib has the running request's stop token
};

}  // namespace scd::session
