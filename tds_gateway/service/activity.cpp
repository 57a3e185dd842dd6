#include "tds_gateway/service/activity.hpp"

#include <algorithm>

#include "scd_core/values/text.hpp"
#include "tds_gateway/service/log.hpp"

namespace scd::service {

using namespace std::chrono_literals;

namespace {

// The warehouse's words may quote any value of any table.
std::string safe_to_log(const std::exception& failure) {
    const auto* refusal = dynamic_cast<const WarehouseError*>(&failure);
    if (refusal != nullptr && refusal->number == error_with_values) {
        return "The error quotes values, so only the caller and scd.ShowFailures get its text.";
    }
    return refusal != nullptr ? fmt::format("Warehouse error {}. Only the caller gets its text.", refusal->number)
                              : failure.what();
}

}  // namespace

Activity::Member::Member(Activity& activity, uint64_t connection, std::string login)
    : activity_(activity), connection_(connection), login_(std::move(login)) {
    const std::lock_guard lock(activity_.mutex_);
    ++activity_.connections_;
    ++activity_.logins_;
}

Activity::Member::~Member() {
    const std::lock_guard lock(activity_.mutex_);
    --activity_.connections_;
}

void Activity::Member::call_began(const std::string& database, const std::string& procedure) {
    const std::lock_guard lock(activity_.mutex_);
    activity_.running_[connection_] = {login_, database, "scd." + procedure};
}

void Activity::Member::run_named(const std::string& run_id) {
    const std::lock_guard lock(activity_.mutex_);
    activity_.running_[connection_].run_id = run_id;
}

void Activity::Member::step_began(std::string_view step) {
    const std::lock_guard lock(activity_.mutex_);
    activity_.running_[connection_].step = step;
}

void Activity::Member::call_ended(const std::exception* failure) {
    const bool cancelled = dynamic_cast<const Cancelled*>(failure) != nullptr;
    std::unique_lock lock(activity_.mutex_);
    const RunningCall call = std::move(activity_.running_.extract(connection_).mapped());
    const auto elapsed = Clock::now() - call.start;
    activity_.call_time_ += elapsed;
    ++(failure == nullptr ? activity_.succeeded_ : cancelled ? activity_.cancelled_ : activity_.failed_);
    lock.unlock();
    const auto log = failure == nullptr ? log_info : log_warning;
    log("call", {{"connection", connection_},
                 {"login", login_},
                 {"database", call.database},
                 {"procedure", call.procedure},
                 {"outcome", failure == nullptr ? "succeeded"
                             : cancelled        ? "cancelled"
                                                : "failed"},
                 {"milliseconds", elapsed / 1ms},
                 {"error", failure != nullptr ? safe_to_log(*failure) : ""},
                 {"step", failure != nullptr ? call.step : ""},
                 {"run_id", call.run_id}});
}

std::vector<ResultSet> Activity::Member::status(const std::function<bool()>& sees_all) {
    std::unique_lock lock(activity_.mutex_);
    std::map<uint64_t, RunningCall> running = activity_.running_;
    running.erase(connection_);
    const ResultSet summary{
        {{"version", nvarchar_type(32)},
         {"warehouse", nvarchar_type(4000)},
         {"uptime_seconds", bigint_type},
         {"connections", int_type},
         {"running_calls", int_type},
         {"succeeded_calls", bigint_type},
         {"failed_calls", bigint_type}},
        {{SCD_VERSION, activity_.warehouse_, (Clock::now() - activity_.start_) / 1s, activity_.connections_,
          std::ssize(running), activity_.succeeded_, activity_.failed_ + activity_.cancelled_}}};
    lock.unlock();

    // An Entra login has no name here, so nothing shows that another connection is its own.
    const auto is_foreign = [&](const auto& entry) { return login_.empty() || entry.second.login != login_; };
    if (std::any_of(running.begin(), running.end(), is_foreign) && !sees_all()) {
        std::erase_if(running, is_foreign);
    }
    ResultSet calls{{{"connection", bigint_type},
                     {"login_name", nvarchar_type(4000)},
                     {"database_name", nvarchar_type()},
                     {"procedure_name", nvarchar_type()},
                     {"step", nvarchar_type(4000)},
                     {"seconds", int_type}}};
    for (const auto& [connection, call] : running) {
        calls.rows.push_back({static_cast<int64_t>(connection), call.login, call.database, call.procedure, call.step,
                              (Clock::now() - call.start) / 1s});
    }
    return {summary, calls};
}

std::string Activity::metrics(size_t buffered_bytes) const {
    std::string text;
    const auto heading = [&](std::string_view name, std::string_view help) {
        text += fmt::format("# HELP scd_gateway_{0} {1}\n# TYPE scd_gateway_{0} {2}\n", name, help,
                            name.ends_with("_total") ? "counter" : "gauge");
    };
    const auto metric = [&](std::string_view name, std::string_view help, auto value) {
        heading(name, help);
        text += fmt::format("scd_gateway_{} {}\n", name, value);
    };
    const std::lock_guard lock(mutex_);
    metric("uptime_seconds", "Time since the gateway started.", (Clock::now() - start_) / 1s);
    metric("connections", "Connections that are logged in.", connections_);
    metric("running_calls", "Calls in progress.", running_.size());
    metric("buffered_bytes", "Requests and unread replies held in memory.", buffered_bytes);
    metric("logins_total", "Logins that succeeded.", logins_);
    metric("failed_logins_total", "Logins that were refused.", failed_logins.load());
    metric("refused_connections_total", "Connections past the limit.", refused_connections.load());
    metric("relayed_requests_total", "Requests passed to the warehouse unchanged.", relayed_requests.load());
    metric("call_seconds_total", "Time spent in calls that have ended.", call_time_.count());
    heading("calls_total", "Calls that have ended.");
    for (const auto& [outcome, count] :
         {std::pair("succeeded", succeeded_), std::pair("failed", failed_), std::pair("cancelled", cancelled_)}) {
        text += fmt::format("scd_gateway_calls_total{{outcome=\"{}\"}} {}\n", outcome, count);
    }
    return text;
}

}  // namespace scd::service
