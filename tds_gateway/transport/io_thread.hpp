#pragma once

#include "tds_gateway/transport/wakeup.hpp"

#include <boost/asio/executor_work_guard.hpp>
#include <boost/asio/io_context.hpp>
#include <thread>

namespace scd::transport {

// A thread that runs I/O. Its destructor waits for the work that is left.
class IoThread {
public:
    asio::any_io_executor executor() { return context_.get_executor(); }

private:
    asio::io_context context_{1};
    std::jthread thread_{[this, started = asio::make_work_guard(context_)](const std::stop_token& stop) mutable {
        const std::stop_callback release(stop, [&started] { started.reset(); });
        context_.run();
    }};
};

}  // namespace scd::transport
