#include "tds_gateway/transport/address.hpp"

#include <charconv>

#include "scd_core/values/error.hpp"
#include "scd_core/values/text.hpp"

namespace scd::transport {

std::string Address::shown() const {
    return host.contains(':') ? fmt::format("[{}]:{}", host, port) : fmt::format("{}:{}", host, port);
}

Address parse_address(std::string_view text, uint16_t default_port) {
    std::string_view host = trim(text);
    if (same_name(host.substr(0, 4), "tcp:")) {
        host.remove_prefix(4);
    }
    uint16_t port = default_port;
    if (const size_t mark = host.find_last_of(":,]"); mark != std::string_view::npos && host[mark] != ']') {
        const std::string_view digits = trim(host.substr(mark + 1));
        const auto [end, error] = std::from_chars(digits.begin(), digits.end(), port);
        if (error != std::errc() || end != digits.end()) {
            fail("'{}' is not HOST:PORT: the port must be a number up to 65535.", text);
        }
        host = trim(host.substr(0, mark));
    }
    if (host.starts_with('[') && host.ends_with(']')) {
        host = host.substr(1, host.size() - 2);
    } else if (host.contains(':')) {
        fail("'{}' is not HOST:PORT: write an IPv6 address in brackets.", text);
    }
    if (host.contains('\\')) {
        fail("'{}' names an instance. Give its host and TCP port instead.", text);
    }
    if (host.empty()) {
        fail("'{}' is not HOST:PORT: the host is missing.", text);
    }
    return {std::string(host), port};
}

}  // namespace scd::transport
