#pragma once

#include <memory>

#include "scd_core/embedded/embedded_warehouse.hpp"
#include "tds_gateway/router/backend.hpp"

namespace scd::program {

// The router's view of a session on the embedded warehouse.
class EmbeddedBackend final : public router::Backend {
public:
    explicit EmbeddedBackend(std::unique_ptr<EmbeddedWarehouse> warehouse) : warehouse_(std::move(warehouse)) {}

    [[nodiscard]] bool relays() const override { return false; }
    void begin_request(const tds::Request& request) override;
    void announce_transaction(tds::Reply& reply) override;
    void reset(uint8_t reset_bits, tds::Reply& reply) override;
    router::Execution run(router::Fragment& fragment, tds::Reply* reply) override;
    std::vector<Column> describe(const std::string& sql, Variables variables) override;
    void pass(const tds::Rpc& rpc, tds::Reply& reply) override;
    void load(const tds::BulkLoad& rows, tds::Reply& reply) override;
    Warehouse& warehouse() override { return *warehouse_; }

private:
    class Listener;

    void announce(bool in_transaction, tds::Reply& reply);

    std::unique_ptr<EmbeddedWarehouse> warehouse_;
    std::stop_token stop_;
    uint64_t announced_ = 0;  // the transaction descriptor that the client holds
    uint64_t transactions_ = 0;
    tds::Change ending_ = tds::Change::RolledBack;
};

}  // namespace scd::program
