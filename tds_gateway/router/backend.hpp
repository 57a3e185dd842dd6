#pragma once

#include "scd_core/warehouse/warehouse.hpp"
#include "tds_gateway/tds/bulk_load.hpp"
#include "tds_gateway/tds/reply.hpp"

namespace scd::router {

// Statements for the warehouse, with the variables that the gateway holds for them.
struct Fragment {
    std::string sql;
    std::vector<Variable> inputs;   // declared ahead of it, with these values
    std::vector<Variable> outputs;  // inputs or its own, read back after it
    bool scoped = false;            // its SET options end with it
    bool guarded = false;           // its first error must end it
};

// What SET FMTONLY, NOEXEC, PARSEONLY and SHOWPLAN made of a fragment. Only one with outputs can tell.
enum class Execution { Ran, DescribedOnly, NotRun };

// The reply already holds the warehouse's error.
class ReportedError : public WarehouseError {
public:
    using WarehouseError::WarehouseError;
};

// The caller's session on the warehouse, as the router uses it. Every method blocks.
class Backend {
public:
    virtual ~Backend() = default;

    // Whether requests that hold no call can be relayed as they are. If not, the router takes them all.
    [[nodiscard]] virtual bool relays() const = 0;

    virtual void begin_request(const tds::Request& request) = 0;
    // Tells the client of a transaction that a call has ended.
    virtual void announce_transaction(tds::Reply& reply) = 0;
    virtual void reset(uint8_t reset_bits, tds::Reply& reply) = 0;

    // Without a reply, the caller sees nothing of the fragment and cannot cancel it.
    virtual Execution run(Fragment& fragment, tds::Reply* reply) = 0;
    // The columns of the first result set, if there is one.
    virtual std::vector<Column> describe(const std::string& sql, Variables variables) = 0;
    // An RPC that shares its message with a call. Only for a backend that relays.
    virtual void pass(const tds::Rpc& rpc, tds::Reply& reply) = 0;
    // The rows that follow INSERT BULK. Only for a backend that does not relay.
    virtual void load(const tds::BulkLoad& rows, tds::Reply& reply) = 0;

    virtual Warehouse& warehouse() = 0;
};

// The first column of the result set in which a backend reads a fragment's outputs back.
inline constexpr std::string_view outputs_marker = "scd_gateway_variables";

// The statement that returns that result set.
std::string select_outputs(const Fragment& fragment);

// "@a int, @b date"
std::string declarations_of(Variables variables);

// The value of a T-SQL expression in the caller's session, as text or NULL.
Value evaluate(Backend& backend, std::string_view expression);

}  // namespace scd::router
