#include "tds_gateway/router/classify.hpp"

#include <doctest/doctest.h>

namespace scd::router {
namespace {

using tds::PacketType;

tds::Request request_of(PacketType type, const Bytes& body) {
    return {.type = type, .payload = tds::with_headers(0, body), .complete = true};
}

tds::Request batch(std::string_view sql) { return request_of(PacketType::Batch, tds::to_utf16(sql)); }

// With one unnamed int.
tds::Request rpc(std::string_view procedure, uint32_t argument) {
    Bytes body;
    tds::Writer(body).long_text(procedure).u16(0).short_text("").u8(0).u8(0x26).u8(4).u8(4).u32(argument);
    return request_of(PacketType::Rpc, body);
}

template <typename Expected>
bool is(const tds::Request& request, const Circumstances& circumstances = {}) {
    const Verdict verdict = classify(request, circumstances);
    CHECK((std::holds_alternative<Relay>(verdict) || may_be_ours(request, circumstances)));
    return std::holds_alternative<Expected>(verdict);
}

TEST_CASE("gateway: only calls and distributed transactions are kept from the warehouse") {
    CHECK(is<SqlBatch>(batch("SELECT 1; EXEC scd.Help")));
    CHECK(is<Relay>(batch("SELECT 'EXEC scd.Help' FROM scd.Loads")));
    CHECK(is<Rpcs>(rpc("[scd].Help", 1)));
    CHECK(is<Relay>(rpc("dbo.Help", 1)));
    CHECK(is<tds::TransactionRequest>(request_of(PacketType::Transaction, {tds::TransactionRequest::Promote, 0})));
    CHECK(is<Relay>(request_of(PacketType::Transaction, {tds::TransactionRequest::Begin, 0, 0, 0})));
    CHECK(is<Relay>({.type = PacketType::Bulk}));
    CHECK(is<Relay>(request_of(PacketType::Rpc, {9})));
}

TEST_CASE("gateway: a prepared handle goes to whoever made it") {
    const Circumstances holding_7{.is_our_handle = [](int64_t handle) { return handle == 7; }};
    for (const char* procedure : {"sp_execute", "sp_unprepare", "sp_prepexec"}) {
        CHECK(is<Rpcs>(rpc(procedure, 7), holding_7));
        CHECK(is<Relay>(rpc(procedure, 8), holding_7));
    }
    CHECK(is<Relay>(rpc("dbo.Other", 7), holding_7));
}

TEST_CASE("gateway: with nothing to relay to, every request is the gateway's") {
    const Circumstances alone{.relays = false};
    CHECK(is<SqlBatch>(batch("SELECT 1"), alone));
    CHECK(is<Rpcs>(rpc("dbo.Help", 1), alone));
    CHECK(is<BulkLoad>({.type = PacketType::Bulk}, alone));
    CHECK(is<Unreadable>(request_of(PacketType::Rpc, {9}), alone));
}

}  // namespace
}  // namespace scd::router
