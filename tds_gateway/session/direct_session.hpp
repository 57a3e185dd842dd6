#pragma once

#include <memory>

#include "scd_core/warehouse/warehouse.hpp"
#include "tds_gateway/router/backend.hpp"
#include "tds_gateway/service/settings.hpp"

namespace scd::session {

// A session on settings.warehouse for a program that has no TDS caller. It takes the path that a caller's would:
// TLS, the certificate check, redirects, and db-lib over the bridge.
class DirectSession {
public:
    // Throws Error, which says what stood in the way. An empty database is the login's default.
    DirectSession(const service::Settings& settings, const std::string& user, const std::string& password,
                  const std::string& database);
    ~DirectSession();
    DirectSession(const DirectSession&) = delete;
    DirectSession& operator=(const DirectSession&) = delete;

    Warehouse& warehouse();
    router::Backend& backend();
    [[nodiscard]] const tds::Collation& collation() const;

private:
    struct State;
    std::unique_ptr<State> state_;
};

}  // namespace scd::session
