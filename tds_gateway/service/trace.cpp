#include "tds_gateway/service/trace.hpp"

#include <fmt/format.h>

#include "scd_core/sql/lexer.hpp"
#include "scd_core/values/text.hpp"
#include "tds_gateway/router/statement_procedures.hpp"
#include "tds_gateway/service/log.hpp"

namespace scd::service {
namespace {

using sql::TokenKind;

constexpr size_t max_statement_bytes = size_t{1024} * 1024;

std::string shape_of(const tds::RpcParameter& parameter) {
    return fmt::format("{} 0x{:02X} {}{}{}", parameter.name.empty() ? "?" : parameter.name, parameter.type.id,
                       type_name(tds::sql_type(parameter.type)), parameter.output ? " OUTPUT" : "",
                       parameter.use_default ? " DEFAULT" : "");
}

std::string shape_of(const tds::Rpc& rpc) {
    const auto name = router::parse_procedure_name(rpc.name);
    std::string shape = fmt::format("{}({})", name ? rpc.name : without_constants(rpc.name),
                                    join(rpc.parameters, ", ", [](const auto& one) { return shape_of(one); }));
    const auto* procedure = name ? router::find_statement_procedure(*name) : nullptr;
    if (procedure != nullptr && procedure->statement < rpc.parameters.size()) {
        shape += ": " + without_constants(to_text(rpc.parameters[procedure->statement].value()));
    }
    return shape;
}

std::string shape_of(const tds::Request& request) {
    if (request.type == tds::PacketType::Bulk) {
        return "bulk load";
    }
    const tds::Headed headed = tds::split_headers(request.payload);
    const std::string_view where = headed.transaction != 0 ? " in a transaction" : "";
    if (request.type == tds::PacketType::Batch) {
        return fmt::format("batch{}: {}", where, without_constants(tds::from_utf16(headed.body)));
    }
    if (request.type == tds::PacketType::Transaction) {
        return fmt::format("transaction request {}{}", tds::Reader(headed.body).u16(), where);
    }
    return fmt::format("rpc{}: {}", where,
                       join(tds::decode_rpcs(headed.body), "; ", [](const tds::Rpc& rpc) { return shape_of(rpc); }));
}

}  // namespace

std::string without_constants(std::string_view sql) {
    if (sql.size() > max_statement_bytes) {
        return fmt::format("({} bytes)", sql.size());
    }
    const auto emptied = [](const sql::Token& token) -> std::string_view {
        // Under QUOTED_IDENTIFIER OFF, a string may stand in double quotes.
        return token.kind == TokenKind::String   ? (token.text[0] == '\'' ? "''" : "N''")
               : token.text[0] == '"'            ? "\"\""
               : token.kind == TokenKind::Number ? "0"
               : token.kind == TokenKind::Binary ? "0x"
                                                 : token.text;
    };
    try {
        std::string text;
        bool hides_names = false;  // a procedure takes a bare or bracketed word as a string
        for (const sql::Token& token : sql::tokenize(sql)) {
            text.append(text.empty() ? "" : " ").append(hides_names && token.is_name() ? "?" : emptied(token));
            const std::string word = to_lower(token.kind == TokenKind::String ? "" : token.text);
            for (const std::string_view sign : {"password", "secret", "login", "approle", "pwd"}) {
                hides_names = hides_names || word.contains(sign);
            }
        }
        return text;
    } catch (const Error&) {
        return "(an unclosed quote or comment)";
    }
}

void trace_login(uint64_t connection, const tds::Prelogin& prelogin, bool strict, const tds::Login& login) {
    const auto id_of = [](const auto& entry) { return std::to_string(static_cast<int>(entry.first)); };
    trace("login", {{"connection", connection},
                    {"strict", strict},
                    {"prelogin_options", join(prelogin.options, ",", id_of)},
                    {"encryption", static_cast<int>(prelogin.encryption())},
                    {"mars", prelogin.is_on(tds::PreloginOption::Mars)},
                    {"version", fmt::format("{:08X}", login.version)},
                    {"packet_size", login.packet_size},
                    {"flags", fmt::format("{:02X}", fmt::join(login.flags, " "))},
                    {"features", join(login.features, ",", id_of)},
                    {"application", login.application},
                    {"library", login.library},
                    {"database", login.database}});
}

void trace_request(uint64_t connection, const tds::Request& request) {
    std::string shape;
    try {
        shape = shape_of(request);
    } catch (const Error&) {
        shape = fmt::format("an unreadable message of type {}", static_cast<int>(request.type));
    }
    trace("request", {{"connection", connection},
                      {"session", request.session},
                      {"reset", int{request.reset}},
                      {"bytes", request.payload.size()},
                      {"shape", shape}});
}

}  // namespace scd::service
