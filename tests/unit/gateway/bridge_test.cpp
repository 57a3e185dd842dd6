#include "tds_gateway/session/bridge.hpp"

#include <doctest/doctest.h>

#include "tds_gateway/session/blocking.hpp"
#include "tds_gateway/transport/io_thread.hpp"

namespace scd::session {
namespace {

// A bridge to a warehouse that is never spoken to.
struct Rig {
    Task<> open() {
        const auto wakeup = std::make_shared<Wakeup>(thread.executor());
        link.emplace(Channel::connect(transport::address_of(warehouse.local_endpoint()), wakeup), 4096);
        login = bridge.emplace(*link, admission).login();
        co_return;
    }

    Task<> close() {
        co_await bridge->close();
        bridge.reset();
        link.reset();
    }

    transport::IoThread thread;
    transport::tcp::acceptor warehouse = transport::listen(thread.executor(), {"127.0.0.1", 0});
    Admission admission{.database = "dw"};
    std::optional<WarehouseLink> link;
    std::optional<Bridge> bridge;
    SqlServerLogin login;
};

TEST_CASE("gateway: the bridge admits only its own client, once") {
    Rig rig;
    on_io_thread(rig.thread.executor(), rig.open());
    CHECK(rig.login.host == "127.0.0.1");

    transport::tcp::socket silent_stranger(rig.thread.executor());
    silent_stranger.connect({asio::ip::address_v4::loopback(), rig.login.port});
    SqlServerLogin guess = rig.login;
    guess.password.back() ^= 1;
    CHECK_THROWS_AS(connect_sql_server(guess), Error);
    CHECK_NOTHROW(connect_sql_server(rig.login));
    CHECK_THROWS_AS(connect_sql_server(rig.login), Error);

    on_io_thread(rig.thread.executor(), rig.close());
}

}  // namespace
}  // namespace scd::session
