#include "tds_gateway/router/classify.hpp"

#include <algorithm>
#include <charconv>

#include "scd_core/values/text.hpp"
#include "tds_gateway/router/catalog_question.hpp"
#include "tds_gateway/router/route.hpp"
#include "tds_gateway/router/statement_procedures.hpp"

namespace scd::router {
namespace {

using tds::PacketType;

bool may_hold_call(const tds::RpcParameter& parameter) {
    Bytes chunks;
    tds::Reader reader(parameter.field);
    return SqlType{parameter.type.kind}.is_unicode() &&
           router::may_hold_call(
               tds::read_field(reader, parameter.type, tds::Place::Parameter, &chunks).value_or(tds::ByteView()));
}

bool names_our_handle(const tds::Rpc& rpc, const Circumstances& circumstances) {
    if (rpc.parameters.empty() || !SqlType{rpc.parameters[0].type.kind}.is_integer()) {
        return false;
    }
    const Value handle = rpc.parameters[0].value();
    return !is_null(handle) && circumstances.is_our_handle(std::get<int64_t>(handle));
}

Handle handle_use(const ProcedureName& name) {
    const StatementProcedure* procedure = find_statement_procedure(name);
    return procedure == nullptr ? Handle::None : procedure->handle;
}

bool may_unprepare(tds::ByteView batch) {
    const auto begins = [&](std::string_view words) {
        const Bytes start = tds::to_utf16(words);
        return batch.size() >= start.size() && std::equal(start.begin(), start.end(), batch.begin());
    };
    return begins("EXEC sp_unprepare ") || begins("EXEC sp_cursorunprepare ");
}

std::optional<Unprepare> read_unprepare(std::string_view sql, const Circumstances& circumstances) {
    const std::vector<sql::Token> tokens = sql::tokenize(sql);
    Unprepare batch;
    for (const Clause& clause : outline(tokens)) {
        const sql::Tokens words = clause.tokens;
        const std::string_view number = words.back().text;
        const char* end = number.data() + number.size();
        int64_t handle = 0;
        if (words.size() != 3 || !clause.is("EXEC") ||
            handle_use({.procedure = words[1].unquoted()}) != Handle::Releases ||
            std::from_chars(number.data(), end, handle).ptr != end) {
            return std::nullopt;
        }
        if (circumstances.is_our_handle(handle)) {
            batch.our_handles.push_back(handle);
        } else {
            batch.rest.append(sql::text_of(words)).append(";");
        }
    }
    return batch.our_handles.empty() ? std::nullopt : std::optional(std::move(batch));
}

Verdict decode_batch(tds::ByteView body, const Circumstances& circumstances) {
    std::string sql = tds::from_utf16(body);
    if (auto unprepare = may_unprepare(body) ? read_unprepare(sql, circumstances) : std::nullopt) {
        return std::move(*unprepare);
    }
    return SqlBatch{std::move(sql)};
}

Verdict decode(const tds::Request& request, const Circumstances& circumstances) {
    try {
        const tds::ByteView body = tds::split_headers(request.payload).body;
        switch (request.type) {
            case PacketType::Transaction:
                return tds::decode_transaction_request(body);
            case PacketType::Rpc:
                return tds::decode_rpcs(body);
            default:
                return decode_batch(body, circumstances);
        }
    } catch (const Error& error) {
        return Unreadable{error.what()};
    }
}

// What the gateway cannot read is left to the warehouse, which may know better, and says so if not.
bool concerns_us(const Verdict& decoded, const Circumstances& circumstances) {
    if (const auto* batch = std::get_if<SqlBatch>(&decoded)) {
        return route_of(batch->sql, {}) != Route::Warehouse;
    }
    if (const auto* rpcs = std::get_if<Rpcs>(&decoded)) {
        return std::ranges::any_of(*rpcs, [&](const tds::Rpc& rpc) {
            return is_ours(rpc, circumstances) || prepares_over_ours(rpc, circumstances);
        });
    }
    const auto* transaction = std::get_if<tds::TransactionRequest>(&decoded);
    return std::holds_alternative<Unprepare>(decoded) || (transaction != nullptr && transaction->is_distributed());
}

}  // namespace

bool may_be_ours(const tds::Request& request, const Circumstances& circumstances) {
    if (!circumstances.relays || request.type == PacketType::Bulk) {
        return !circumstances.relays;
    }
    const tds::ByteView body = tds::split_headers(request.payload).body;
    if (request.type == PacketType::Batch) {
        return router::may_hold_call(body) || may_unprepare(body);
    }
    if (request.type == PacketType::Transaction) {
        return tds::TransactionRequest{static_cast<tds::TransactionRequest::Kind>(tds::Reader(body).u16())}
            .is_distributed();
    }
    const auto may_own = [&](const tds::Rpc& rpc) {
        const std::string name = to_lower(rpc.name);
        return name.contains("scd") || name.contains("sp_reset_connection") ||
               router::may_hold_call(tds::to_utf16(name)) || names_our_handle(rpc, circumstances) ||
               std::any_of(rpc.parameters.begin(), rpc.parameters.end(),
                           [](const tds::RpcParameter& parameter) { return may_hold_call(parameter); });
    };
    try {
        const std::vector<tds::Rpc> rpcs = tds::decode_rpcs(body);
        return std::any_of(rpcs.begin(), rpcs.end(), may_own);
    } catch (const tds::ProtocolError&) {
        return false;
    }
}

Verdict classify(const tds::Request& request, const Circumstances& circumstances) {
    if (request.type == PacketType::Bulk) {  // its payload is still arriving
        return circumstances.relays ? Verdict(Relay{}) : BulkLoad{};
    }
    Verdict decoded = decode(request, circumstances);
    if (circumstances.relays && !concerns_us(decoded, circumstances)) {
        return Relay{};
    }
    return decoded;
}

bool is_ours(const tds::Rpc& rpc, const Circumstances& circumstances) {
    if (!circumstances.relays) {
        return true;
    }
    try {
        const auto name = parse_procedure_name(rpc.name);
        if (!name) {
            return route_of(rpc.name, {}) == Route::Split;
        }
        if (name->is_call() || name->is_system("sp_reset_connection")) {
            return true;
        }
        if (CatalogQuestion::is_asked_by(*name)) {
            const auto question = CatalogQuestion::read(*name, actuals_of(rpc));
            return question && question->covers_our_schema();
        }
        if (const Handle use = handle_use(*name); use == Handle::Uses || use == Handle::Releases) {
            return names_our_handle(rpc, circumstances);
        }
        const StatementProcedure* procedure = find_statement_procedure(*name);
        if (procedure == nullptr || procedure->statement >= rpc.parameters.size()) {
            return false;
        }
        const std::string sql = to_text(rpc.parameters[procedure->statement].value());
        if (route_of(sql, {}) == Route::Split) {
            return true;
        }
        // The statement may run one of its parameters.
        std::vector<Actual> arguments = actuals_of(rpc);
        const Parameters parameters(text_argument(arguments, procedure->declarations),
                                    after(arguments, procedure->values));
        return route_of(sql, parameters.scope) == Route::Split;
    } catch (const Error&) {
        return false;
    }
}

bool prepares_over_ours(const tds::Rpc& rpc, const Circumstances& circumstances) {
    const auto name = names_our_handle(rpc, circumstances) ? parse_procedure_name(rpc.name) : std::nullopt;
    return name && handle_use(*name) == Handle::Makes;
}

std::vector<Actual> actuals_of(const tds::Rpc& rpc) {
    std::vector<Actual> actuals;
    for (const tds::RpcParameter& parameter : rpc.parameters) {
        const bool needs_mark = !parameter.name.empty() && parameter.name[0] != '@';
        actuals.push_back({(needs_mark ? "@" : "") + parameter.name, tds::sql_type(parameter.type),
                           parameter.use_default ? std::nullopt : std::optional(parameter.value()), parameter.output});
    }
    return actuals;
}

}  // namespace scd::router
