#pragma once

#include "tds_gateway/router/backend.hpp"

namespace scd::router {

// A backend on SQL Server, but for the transport: writes fragments as plain batches, and reads their replies.
class RemoteBackend : public Backend {
public:
    [[nodiscard]] bool relays() const override { return true; }
    void begin_request(const tds::Request& request) override;
    void announce_transaction(tds::Reply& reply) override;
    void reset(uint8_t reset_bits, tds::Reply& reply) override;
    Execution run(Fragment& fragment, tds::Reply* reply) override;
    std::vector<Column> describe(const std::string& sql, Variables variables) override;
    void pass(const tds::Rpc& rpc, tds::Reply& reply) override;
    void load(const tds::BulkLoad& rows, tds::Reply& reply) override;

protected:
    struct Outgoing {
        tds::PacketType type;
        Bytes body;
        std::stop_token stop;
        uint8_t reset_bits = 0;
    };
    using PieceConsumer = std::function<void(tds::ByteView piece, bool ends_message)>;

    // The warehouse's transaction descriptor. Relayed requests change it unseen, so each request brings the client's.
    virtual void adopt_transaction(uint64_t descriptor) = 0;
    virtual uint64_t transaction() = 0;
    // Sends a request under that descriptor, and hands over all of its reply.
    virtual void exchange(const Outgoing& request, const PieceConsumer& consume) = 0;

    [[nodiscard]] const std::stop_token& stop() const { return stop_; }

private:
    std::stop_token stop_;
    uint64_t announced_ = 0;  // the descriptor that the client holds
};

// The batch that runs a fragment.
std::string batch_of(const Fragment& fragment);

}  // namespace scd::router
