#include "tests/fuzz/targets.hpp"

#include <utf8.h>

#include <stdexcept>

#include "scd_core/definition/syntax.hpp"
#include "scd_core/sql/lexer.hpp"
#include "scd_core/sql/quoting.hpp"
#include "tds_gateway/kerberos/handshake.hpp"
#include "tds_gateway/router/route.hpp"
#include "tds_gateway/router/split.hpp"
#include "tds_gateway/router/undeclared_parameters.hpp"
#include "tds_gateway/tds/bulk_load.hpp"
#include "tds_gateway/tds/login.hpp"
#include "tds_gateway/tds/multiplexer.hpp"
#include "tds_gateway/tds/prelogin.hpp"
#include "tds_gateway/tds/reply.hpp"
#include "tds_gateway/tds/token_scanner.hpp"

namespace scd::fuzz {
namespace {

using namespace tds;

void promise(bool kept, const char* what) {
    if (!kept) {
        throw std::logic_error(what);
    }
}

template <typename Work>
void tolerate(Work work) {
    try {
        work();
    } catch (const Error&) {
    }
}

// Whatever a stranger sends as a token reaches GSSAPI, which has no key here that could open it.
void sspi(ByteView token) {
    if (token.empty() || kerberos::is_ntlm(token)) {
        return;
    }
    static const kerberos::Keytab keytab(SCD_FUZZ_INPUTS "/../gateway.keytab");
    static const kerberos::Credential credential = kerberos::accepting_credential(keytab, std::nullopt);
    kerberos::Acceptor acceptor(credential, {1, 2, 3});
    Reader tokens(token);
    // A zero, which starts no token, starts a run of them with a byte of length before each.
    const bool is_run = token[0] == 0;
    for (tokens.skip(is_run ? 1 : 0); !tokens.empty();) {
        const Bytes answer = acceptor.step(tokens.bytes(is_run ? tokens.u8() : token.size()));
        promise(!acceptor.is_complete(), "nobody logs in without a ticket");
        TokenScanner().feed(sspi_reply(answer), true, [&](const Token& read) {
            promise(std::ranges::equal(read.body().rest(), answer), "an SSPI token survives encoding");
        });
    }
}

void login(ByteView input) {
    const Login decoded = decode_login(input);
    if (!decoded.is_too_old()) {
        const Login again = decode_login(encode(decoded));
        promise(again.password == decoded.password && again.features == decoded.features && again.sspi == decoded.sspi,
                "a login survives encoding");
        sspi(decoded.sspi);
    }
}

// Each parameter goes back as an OUTPUT value of its own type, in a reply that must then be well formed.
void request(ByteView input) {
    Bytes payload(input.begin(), input.end());
    set_transaction(payload, 1);
    const ByteView body = split_headers(payload).body;
    tolerate([&] { decode_transaction_request(body); });
    Bytes written;
    Reply reply([&](ByteView tokens, Reply::Urgency /*urgency*/) { Writer(written).bytes(tokens); }, latin1_collation);
    for (const Rpc& rpc : decode_rpcs(body)) {
        for (size_t at = 0; at < rpc.parameters.size(); ++at) {
            tolerate([&] {
                reply.begin_procedure();
                const Value value = rpc.parameters[at].value();
                to_text(value);
                reply.end_procedure(rpc.parameters, {{at, value}});
            });
            reply.abandon();
        }
    }
    reply.finish();
    try {
        TokenScanner().feed(written, true, [](const Token& /*token*/) {});
    } catch (const Error&) {
        promise(false, "the gateway's replies are well formed");
    }
}

void reply(ByteView input) {
    TokenScanner scanner;
    uint64_t transaction = 0;
    const auto read = [&](const Token& token) {
        track_transaction(token, transaction);
        tolerate([&] { return token.is_row() ? scanner.decode(token).size() : token.notice().text.size(); });
    };
    scanner.feed(input.first(input.size() / 3), false, read);
    scanner.feed(input.subspan(input.size() / 3), true, read);
}

void bulk_load(ByteView input) {
    size_t width = 0;
    BulkLoad{[&] { return Piece{{input.begin(), input.end()}, true}; }, input.size()}.read(
        [&](const std::vector<Column>& columns) { width = columns.size(); },
        [&](const Row& row) { promise(row.size() == width, "a row is as wide as the list of columns"); });
}

// Requests start, answer and finish in between the pieces of input, at a pace that the first byte sets.
void multiplex(ByteView input, bool mars) {
    MemoryBudget budget(4096);
    Multiplexer multiplexer({mars, {512}, {256, 1024, 2}}, budget, [&](ByteView output) {
        promise(mars ? front_frame(output).has_value() : front_packet(output).has_value(), "output is whole frames");
    });
    Reader reader(input);
    const size_t pace = reader.u8() + 1U;
    const Bytes packet{4, 1, 0, 8, 0, 0, 1, 0};
    ByteQueue pending;
    for (Request* running = nullptr; !reader.empty();) {
        pending.append(reader.bytes(std::min(pace, reader.rest().size())));
        pending.consume(multiplexer.receive(pending.view()));
        if (running == nullptr) {
            running = multiplexer.start();
        } else if (running->complete && multiplexer.wants_reply()) {
            multiplexer.send(packet);
            multiplexer.finish();
            running = nullptr;
        }
    }
    multiplexer.disconnect();
}

}  // namespace

void tds_messages(ByteView input) {
    tolerate([&] {
        Reader reader(input);
        switch (reader.u8() % 4) {
            case 0:
                encode(prelogin_answer(decode_prelogin(reader.rest()), decode_prelogin(reader.rest()).encryption()));
                break;
            case 1:
                tolerate([&] { sspi(reader.rest()); });
                login(reader.rest());
                break;
            case 2:
                request(reader.rest());
                break;
            default:
                tolerate([&] { bulk_load(reader.rest()); });
                reply(reader.rest());
        }
    });
}

void smp(ByteView input) {
    tolerate([&] { multiplex(input, true); });
    tolerate([&] { multiplex(input, false); });
}

void batch(ByteView input) {
    const std::string sql = utf8::replace_invalid(std::string(input.begin(), input.end()));
    tolerate([&] { router::parse_procedure_name(sql); });
    tolerate([&] { const router::Parameters declared(sql, {}); });
    for (const bool nested : {false, true}) {
        router::Scope scope{{{"@P1", int_type}}, {"@P1"}, nested};
        if (router::route_of(sql, scope) == router::Route::Split) {
            promise(router::may_hold_call(to_utf16(sql)), "the quick look misses no call");
            tolerate([&] { router::split_batch(sql, scope); });
            tolerate([&] { router::find_undeclared_parameters(sql, "", [](const auto& /*name*/) { return false; }); });
        }
    }
}

void definition(ByteView input) {
    const std::string text = utf8::replace_invalid(std::string(input.begin(), input.end()));
    tolerate([&] { parse_names(text), parse_constants(text); });
    tolerate([&] { parse_assignments(text); });
    tolerate([&] { read_arguments(text); });
    tolerate([&] {
        const TableName name = parse_table_name(text);
        promise(parse_table_name(name.quoted()).quoted() == name.quoted(), "a name survives quoting");
    });
    tolerate([&] {
        const Timestamp time = parse_timestamp(text);
        promise(parse_timestamp(format_timestamp(time)) == time, "a time survives formatting");
    });
    tolerate([&] {
        const std::string pair = parse_expression(text).text() + ", next";
        const std::vector<sql::Token> tokens = sql::tokenize(pair);
        promise(sql::split(tokens).size() == 2 && tokens.back().is("next"), "an expression swallows nothing after it");
    });
    Arguments arguments;
    arguments.set("Map", text);
    promise(read_arguments(write_arguments(arguments)).text("Map") == text, "a definition survives storing");
    promise(parse_names(sql::quote_name(text)) == std::vector{text}, "any text is one quoted name");
}

}  // namespace scd::fuzz
