#include "tds_gateway/program/monitor.hpp"

#include <boost/asio/co_spawn.hpp>
#include <boost/asio/detached.hpp>
#include <boost/beast/core/flat_buffer.hpp>
#include <boost/beast/core/tcp_stream.hpp>
#include <boost/beast/http.hpp>

#include "tds_gateway/service/log.hpp"
#include "tds_gateway/session/warehouse_login.hpp"

namespace scd::program {
namespace {

using namespace service;
using namespace transport;
using namespace std::chrono_literals;

namespace beast = boost::beast;
namespace http = beast::http;
using Response = http::response<http::string_body>;

constexpr uint32_t max_request_bytes = 8192;
constexpr int max_clients = 16;
constexpr auto client_patience = 5s;

Response plain_text(http::status status, std::string body) {
    constexpr unsigned http_1_1 = 11;
    Response response(status, http_1_1, std::move(body));
    response.set(http::field::content_type, "text/plain; version=0.0.4; charset=utf-8");
    response.keep_alive(false);
    response.prepare_payload();
    return response;
}

class Monitor {
public:
    Monitor(SharedState& state, const Certificates& certificates) : state_(state), certificates_(certificates) {}

    static Task<> run(Monitor monitor, tcp::acceptor acceptor) {
        for (;;) {
            boost::system::error_code error;
            tcp::socket socket = co_await acceptor.async_accept(asio::redirect_error(asio::use_awaitable, error));
            if (error) {
                co_await sleep_for(100ms);
            } else if (monitor.clients_ < max_clients) {
                ++monitor.clients_;
                asio::co_spawn(acceptor.get_executor(), monitor.serve(beast::tcp_stream(std::move(socket))),
                               [&monitor](const auto& /*error*/) { --monitor.clients_; });
            }
        }
    }

private:
    Task<> serve(beast::tcp_stream client) {
        beast::flat_buffer buffer;
        http::request_parser<http::empty_body> parser;
        parser.header_limit(max_request_bytes);
        boost::system::error_code unreadable;  // such a request names no page, and is answered accordingly
        client.expires_after(client_patience);
        co_await http::async_read_header(client, buffer, parser, asio::redirect_error(asio::use_awaitable, unreadable));

        const std::string target(parser.get().method() == http::verb::get ? parser.get().target() : "");
        const std::string path = target.substr(0, target.find('?'));
        const auto wakeup = std::make_shared<Wakeup>(client.get_executor());
        Response response = co_await page(path, wakeup);
        client.expires_after(client_patience);
        co_await http::async_write(client, response, asio::use_awaitable);
    }

    Task<Response> page(std::string path, std::shared_ptr<Wakeup> wakeup) {
        if (path == "/metrics") {
            co_return plain_text(http::status::ok, state_.activity.metrics(state_.budget.used()));
        }
        if (path != "/health") {
            co_return plain_text(http::status::not_found, "There are /metrics and /health.\n");
        }
        const std::string trouble = co_await find_trouble(wakeup);
        if (!trouble.empty()) {
            co_return plain_text(http::status::service_unavailable, trouble + "\n");
        }
        co_return plain_text(http::status::ok, "ok\n");
    }

    // The gateway has no login of its own, so the check ends after the TLS handshake.
    Task<std::string> find_trouble(std::shared_ptr<Wakeup> wakeup) {
        if (state_.draining || !certificates_.warehouse) {
            co_return state_.draining ? "The gateway is stopping." : "";
        }
        WarehouseRoute route = *certificates_.warehouse;
        route.patience = std::min<std::chrono::milliseconds>(route.patience, 5s);
        try {
            co_await session::reach_warehouse(route, wakeup);
        } catch (const Error& error) {
            co_return error.what();
        }
        co_return "";
    }

    SharedState& state_;
    const Certificates& certificates_;
    int clients_ = 0;
};

}  // namespace

void start_monitor(const asio::any_io_executor& executor, SharedState& state, const Certificates& certificates) {
    constexpr uint16_t default_port = 9433;
    tcp::acceptor acceptor = listen(executor, parse_address(state.settings.metrics, default_port));
    log_info("monitoring", {{"listen", address_of(acceptor.local_endpoint()).shown()}});
    asio::co_spawn(executor, Monitor::run({state, certificates}, std::move(acceptor)), asio::detached);
}

}  // namespace scd::program
