#pragma once

#include "tds_gateway/session/warehouse_login.hpp"

#include <set>

#include "scd_core/warehouse/sql_server/sql_server_warehouse.hpp"

namespace scd::session {

// Lets the core's db-lib client use the caller's warehouse connection. It listens on loopback until one client has
// given the one-time password, and then relays that client's requests, inside the caller's transaction.
class Bridge {
public:
    Bridge(WarehouseLink& link, const Admission& admission);

    [[nodiscard]] const SqlServerLogin& login() const { return login_; }
    // Must be awaited before the bridge is destroyed.
    Task<> close();

private:
    void spawn(Task<> task);
    Task<> accept();
    Task<> serve(std::shared_ptr<Channel> client);
    Task<> relay_requests(std::shared_ptr<Channel> client);

    WarehouseLink& link_;
    const Admission& admission_;
    std::shared_ptr<Wakeup> wakeup_;
    transport::tcp::acceptor acceptor_;
    SqlServerLogin login_;
    std::set<std::shared_ptr<Channel>> clients_;
    int tasks_ = 0;
};

}  // namespace scd::session
