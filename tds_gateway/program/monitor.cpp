#include "tds_gateway/program/monitor.hpp"

#include <boost/asio/co_spawn.hpp>
#include <boost/asio/detached.hpp>

#include "tds_gateway/service/log.hpp"
#include "tds_gateway/session/warehouse_login.hpp"

namespace scd::program {
namespace {

using namespace service;
using namespace transport;
using namespace std::chrono_literals;

constexpr size_t max_request_bytes = 8192;
constexpr int max_clients = 16;

std::string response(std::string_view status, std::string_view body) {
    return fmt::format(
        "HTTP/1.1 {}\r\nContent-Type: text/plain; version=0.0.4; charset=utf-8\r\nContent-Length: {}\r\n"
        "Connection: close\r\n\r\n{}",
        status, body.size(), body);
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
                const auto client =
                    Channel::accepted(std::move(socket), std::make_shared<Wakeup>(acceptor.get_executor()));
                asio::co_spawn(acceptor.get_executor(), monitor.answer(client),
                               [&monitor, client](const auto& /*error*/) {
                                   client->close();
                                   --monitor.clients_;
                               });
            }
        }
    }

private:
    Task<> answer(std::shared_ptr<Channel> client) {
        client->close_after(5s, "The request came too slowly.");
        std::string request;
        while (request.find("\r\n\r\n") == std::string::npos && request.size() < max_request_bytes) {
            co_await client->wait();
            request.assign(client->input().begin(), client->input().end());
        }
        client->keep_open();
        const std::string target = request.substr(0, request.find_first_of(" ?", 4));
        std::string text = response("404 Not Found", "There are /metrics and /health.\n");
        if (target == "GET /metrics") {
            text = response("200 OK", state_.activity.metrics(state_.budget.used()));
        } else if (target == "GET /health") {
            const std::string trouble = co_await find_trouble(client->wakeup());
            text = trouble.empty() ? response("200 OK", "ok\n") : response("503 Service Unavailable", trouble + "\n");
        }
        client->send(Bytes(text.begin(), text.end()));
        co_await client->finish();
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
