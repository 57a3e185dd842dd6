#pragma once

#include <chrono>
#include <map>
#include <mutex>
#include <optional>
#include <string>

namespace scd::service {

// Slows password guessing. After a failure, attempts for that login from that address are spaced out, however many
// connections make them. Safe on any thread.
class LoginThrottle {
public:
    using Clock = std::chrono::steady_clock;

    // Books the attempt's turn, and returns how long it must wait. Nothing if too many are waiting already.
    std::optional<Clock::duration> book(const std::string& address, const std::string& login, Clock::time_point now);
    // Returns how long to hold the refusal back.
    Clock::duration failed(const std::string& address, const std::string& login, Clock::time_point now);
    void succeeded(const std::string& address, const std::string& login);

private:
    struct Record {
        Clock::duration spacing{};
        Clock::time_point next_turn;
    };

    std::mutex mutex_;
    std::map<std::pair<std::string, std::string>, Record> records_;
};

}  // namespace scd::service
