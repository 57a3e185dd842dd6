#include "tds_gateway/service/log.hpp"

#include <spdlog/sinks/basic_file_sink.h>
#include <spdlog/sinks/stdout_sinks.h>
#include <spdlog/spdlog.h>
#include <utf8.h>

#include "scd_core/base/error.hpp"
#include "scd_core/base/text.hpp"

namespace scd::service {
namespace {

constexpr size_t max_field_bytes = size_t{16} * 1024;

std::shared_ptr<spdlog::logger> events;
std::shared_ptr<spdlog::logger> requests;

void write(const std::shared_ptr<spdlog::logger>& logger, spdlog::level::level_enum level, std::string_view event,
           Fields fields) {
    if (logger) {
        logger->log(level, "event={}{}", event, join(fields, "", &Field::written));
    }
}

}  // namespace

Field::Field(std::string_view name, std::string_view text)
    : written(fmt::format(" {}={:?}", name, utf8::replace_invalid(std::string(text.substr(0, max_field_bytes))))) {}

void start_logging(const std::string& level, const std::string& trace_file) {
    events = spdlog::stderr_logger_mt("events");
    events->set_pattern("time=%Y-%m-%dT%H:%M:%S.%eZ level=%l %v", spdlog::pattern_time_type::utc);
    events->set_level(spdlog::level::from_str(level));
    if (trace_file.empty()) {
        return;
    }
    try {
        requests = spdlog::basic_logger_mt("requests", trace_file);
    } catch (const spdlog::spdlog_ex& error) {
        fail("Cannot write the trace: {}.", error.what());
    }
    requests->set_pattern("time=%Y-%m-%dT%H:%M:%S.%eZ %v", spdlog::pattern_time_type::utc);
    requests->flush_on(spdlog::level::info);
}

void log_debug(std::string_view event, Fields fields) { write(events, spdlog::level::debug, event, fields); }
void log_info(std::string_view event, Fields fields) { write(events, spdlog::level::info, event, fields); }
void log_warning(std::string_view event, Fields fields) { write(events, spdlog::level::warn, event, fields); }

bool is_tracing() { return requests != nullptr; }
void trace(std::string_view event, Fields fields) { write(requests, spdlog::level::info, event, fields); }

}  // namespace scd::service
