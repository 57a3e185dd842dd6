#include "tds_gateway/session/blocking.hpp"

#include <boost/asio/co_spawn.hpp>
#include <boost/asio/post.hpp>
#include <condition_variable>
#include <thread>

namespace scd::session {

Task<> off_io_thread(Wakeup& wakeup, std::function<void()> job) {
    bool finished = false;
    std::exception_ptr failure;
    std::jthread thread([&, executor = wakeup.executor()] {
        try {
            job();
        } catch (...) {
            failure = std::current_exception();
        }
        asio::post(executor, [&] {
            finished = true;
            wakeup.notify();
        });
    });
    while (!finished) {
        co_await wakeup.wait();
    }
    thread.join();
    if (failure) {
        std::rethrow_exception(failure);
    }
}

void on_io_thread(const asio::any_io_executor& executor, Task<> task) {
    std::mutex mutex;
    std::condition_variable changed;
    std::optional<std::exception_ptr> outcome;
    asio::co_spawn(executor, std::move(task), [&](const std::exception_ptr& failure) {
        // Posted, so that this thread has let go of the exception before the other takes it.
        asio::post(executor, [&, failure = failure]() mutable {
            const std::lock_guard lock(mutex);
            outcome = std::exchange(failure, nullptr);
            changed.notify_one();
        });
    });
    std::unique_lock lock(mutex);
    changed.wait(lock, [&] { return outcome.has_value(); });
    if (*outcome) {
        std::rethrow_exception(*outcome);
    }
}

}  // namespace scd::session
