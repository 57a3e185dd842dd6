#pragma once

#include "tds_gateway/session/peer.hpp"

// The two crossings between a connection's I/O thread and the blocking code of the router and the core.
namespace scd::session {

// Runs `job` on a thread of its own, and rethrows what it throws. The I/O thread goes on meanwhile.
Task<> off_io_thread(Wakeup& wakeup, std::function<void()> job);

// From such a job: runs `task` on the I/O thread and waits for it.
void on_io_thread(const asio::any_io_executor& executor, Task<> task);

}  // namespace scd::session
