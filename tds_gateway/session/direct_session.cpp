#include "tds_gateway/session/direct_session.hpp"

#include "tds_gateway/session/blocking.hpp"
#include "tds_gateway/session/relay_backend.hpp"
#include "tds_gateway/transport/io_thread.hpp"

namespace scd::session {

struct DirectSession::State {
    Task<> open(const service::WarehouseRoute& route, const tds::Login& login) {
        const auto wakeup = std::make_shared<Wakeup>(thread.executor());
        backend.emplace(co_await log_in(route, login, wakeup, nullptr));
    }

    Task<> close() {
        co_await backend->close();
        backend.reset();
    }

    transport::IoThread thread;
    std::optional<RelayBackend> backend;
};

DirectSession::DirectSession(const service::Settings& settings, const std::string& user, const std::string& password,
                             const std::string& database)
    : state_(std::make_unique<State>()) {
    const service::WarehouseRoute route(settings);
    const tds::Login login{.user = user, .password = password, .application = "scd-gateway", .database = database};
    on_io_thread(state_->thread.executor(), state_->open(route, login));
}

DirectSession::~DirectSession() { on_io_thread(state_->thread.executor(), state_->close()); }

Warehouse& DirectSession::warehouse() { return state_->backend->warehouse(); }

router::Backend& DirectSession::backend() { return *state_->backend; }

const tds::Collation& DirectSession::collation() const { return state_->backend->admission().collation; }

}  // namespace scd::session
