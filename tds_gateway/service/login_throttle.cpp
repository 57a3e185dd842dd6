#include "tds_gateway/service/login_throttle.hpp"

#include <algorithm>

#include "scd_core/values/text.hpp"

namespace scd::service {
namespace {

using namespace std::chrono_literals;
using Duration = LoginThrottle::Clock::duration;

constexpr Duration first_spacing = 250ms;
constexpr Duration widest_spacing = 4s;
constexpr Duration longest_wait = 10s;
constexpr Duration memory = 10min;
constexpr size_t max_records = 10'000;

// SQL Server ignores the case and the trailing spaces of a login's name.
std::pair<std::string, std::string> key_of(const std::string& address, const std::string& login) {
    return {address, to_lower(trim(login))};
}

}  // namespace

std::optional<Duration> LoginThrottle::book(const std::string& address, const std::string& login,
                                            Clock::time_point now) {
    const std::lock_guard lock(mutex_);
    const auto found = records_.find(key_of(address, login));
    if (found == records_.end()) {
        return Duration();
    }
    Record& record = found->second;
    if (now > record.next_turn + memory) {
        records_.erase(found);
        return Duration();
    }
    const Duration wait = std::max(record.next_turn, now) - now;
    if (wait > longest_wait) {
        return std::nullopt;
    }
    record.next_turn = now + wait + record.spacing;
    return wait;
}

Duration LoginThrottle::failed(const std::string& address, const std::string& login, Clock::time_point now) {
    const std::lock_guard lock(mutex_);
    if (records_.size() >= max_records) {
        records_.erase(std::min_element(records_.begin(), records_.end(), [](const auto& left, const auto& right) {
            return left.second.next_turn < right.second.next_turn;
        }));
    }
    Record& record = records_[key_of(address, login)];
    record.spacing = std::clamp(2 * record.spacing, first_spacing, widest_spacing);
    record.next_turn = std::max(record.next_turn, now + record.spacing);
    return record.spacing;
}

void LoginThrottle::succeeded(const std::string& address, const std::string& login) {
    const std::lock_guard lock(mutex_);
    records_.erase(key_of(address, login));
}

}  // namespace scd::service
