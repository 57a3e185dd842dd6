#pragma once

#include <cstdint>
#include <string>
#include <string_view>

namespace scd::transport {

struct Address {
    std::string host;
    uint16_t port = 0;

    [[nodiscard]] std::string shown() const;
};

// HOST:PORT, or as SQL Server's tools write it: HOST,PORT or tcp:HOST,PORT. An IPv6 address stands in brackets.
Address parse_address(std::string_view text, uint16_t default_port);

}  // namespace scd::transport
