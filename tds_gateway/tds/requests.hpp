#pragma once

#include <stop_token>

#include "tds_gateway/tds/packet.hpp"
#include "tds_gateway/tds/wire_type.hpp"

// What a client sends after login, MS-TDS 2.2.6.
namespace scd::tds {

// One message, and what has become of it. Only `stop` may be read from another thread while it runs.
struct Request {
    PacketType type = PacketType::Batch;
    uint16_t session = 0;
    uint8_t reset = 0;  // the reset bits of packet_status
    // Of a bulk load, only what has arrived and has not been passed on yet.
    Bytes payload;
    bool complete = false;
    bool withdrawn = false;  // the client gave up before it had sent all
    std::stop_source stop;   // requested by an attention, or when the client leaves
    bool attention_answered = false;
};

// The payload of a batch, an RPC or a transaction request, taken apart.
struct Headed {
    uint64_t transaction = 0;
    size_t transaction_offset = 0;  // 0 if the header is missing
    ByteView body;
};

Headed split_headers(ByteView payload);
Bytes with_headers(uint64_t transaction, ByteView body);
// Also says that no other request is outstanding, as is true on a connection without MARS.
void set_transaction(Bytes& payload, uint64_t transaction);

struct RpcParameter {
    std::string name;  // with its @, or empty
    bool output = false;
    bool use_default = false;
    WireType type;
    ByteView field;

    [[nodiscard]] Value value() const;
};

struct Rpc {
    std::string name;  // as sent; a procedure id is turned into its name
    std::vector<RpcParameter> parameters;
    ByteView bytes;
    bool skipped = false;  // followed by NoExecFlag
};

// The results point into `body`.
std::vector<Rpc> decode_rpcs(ByteView body);

struct TransactionRequest {
    enum Kind : uint16_t { CoordinatorAddress = 0, Propagate = 1, Begin = 5, Promote, Commit, Rollback, Save };

    Kind kind = Begin;
    std::string name;
    bool begins_another = false;

    [[nodiscard]] bool is_distributed() const { return kind < Begin || kind == Promote; }
};

TransactionRequest decode_transaction_request(ByteView body);

}  // namespace scd::tds
