#pragma once

#include <utility>  // Boost 1.74's awaitable.hpp forgets it

#include <boost/asio/awaitable.hpp>
#include <boost/asio/redirect_error.hpp>
#include <boost/asio/steady_timer.hpp>
#include <boost/asio/this_coro.hpp>
#include <boost/asio/use_awaitable.hpp>

namespace scd::transport {

namespace asio = boost::asio;

template <typename Result = void>
using Task = asio::awaitable<Result>;

// The condition variable of one caller's connections, all of which live on one I/O thread.
// Whatever changes their state notifies it, and each waiter checks its own condition again.
class Wakeup {
public:
    explicit Wakeup(const asio::any_io_executor& executor) : timer_(executor, asio::steady_timer::time_point::max()) {}

    void notify() { timer_.cancel(); }
    Task<> wait() { return timer_.async_wait(asio::redirect_error(asio::use_awaitable, cancellation_)); }
    asio::any_io_executor executor() { return timer_.get_executor(); }

private:
    asio::steady_timer timer_;
    boost::system::error_code cancellation_;
};

inline Task<> sleep_for(std::chrono::steady_clock::duration time) {
    asio::steady_timer timer(co_await asio::this_coro::executor, time);
    co_await timer.async_wait(asio::use_awaitable);
}

}  // namespace scd::transport
