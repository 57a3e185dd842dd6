#pragma once

#include <cstdint>
#include <memory>
#include <string>

#include "scd_core/warehouse/warehouse.hpp"

namespace scd {

struct SqlServerLogin {
    std::string host;
    uint16_t port = 0;
    std::string user;
    std::string password;
    std::string database;  // empty: wherever the login starts
};

// Connects with FreeTDS db-lib, speaking TDS 7.4 in the clear: the gateway's loopback listener owns encryption.
std::unique_ptr<Warehouse> connect_sql_server(const SqlServerLogin& login);

}  // namespace scd
