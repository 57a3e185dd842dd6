#pragma once

#include <atomic>
#include <map>
#include <mutex>

#include "tds_gateway/router/call_runner.hpp"

namespace scd::service {

// What the gateway is doing, for scd.Status, the metrics and the log. Safe on any thread.
class Activity {
public:
    explicit Activity(std::string warehouse) : warehouse_(std::move(warehouse)) {}

    // One logged-in connection.
    class Member final : public router::CallObserver {
    public:
        Member(Activity& activity, uint64_t connection, std::string login);
        ~Member() override;
        Member(const Member&) = delete;
        Member& operator=(const Member&) = delete;

        void call_began(const std::string& database, const std::string& procedure) override;
        void run_named(const std::string& run_id) override;
        void step_began(std::string_view step) override;
        void call_ended(const std::exception* failure) override;
        std::vector<ResultSet> status(const std::function<bool()>& sees_all) override;

    private:
        Activity& activity_;
        uint64_t connection_;
        std::string login_;
    };

    // In Prometheus's text format.
    [[nodiscard]] std::string metrics(size_t buffered_bytes) const;

    std::atomic<int64_t> refused_connections = 0;
    std::atomic<int64_t> failed_logins = 0;
    std::atomic<int64_t> relayed_requests = 0;

private:
    using Clock = std::chrono::steady_clock;

    struct RunningCall {
        std::string login;
        std::string database;
        std::string procedure;
        std::string step;
        std::string run_id;
        Clock::time_point start = Clock::now();
    };

    const std::string warehouse_;
    const Clock::time_point start_ = Clock::now();
    mutable std::mutex mutex_;
    std::map<uint64_t, RunningCall> running_;  // by connection
    int64_t connections_ = 0;
    int64_t logins_ = 0;
    int64_t succeeded_ = 0;
    int64_t failed_ = 0;
    int64_t cancelled_ = 0;
    std::chrono::duration<double> call_time_{};
};

}  // namespace scd::service
