#include "tds_gateway/service/log.hpp"

#include <spdlog/async.h>
#include <spdlog/sinks/basic_file_sink.h>
#include <spdlog/sinks/stdout_sinks.h>
#include <utf8.h>

#include <future>
#include <optional>

#include "scd_core/values/error.hpp"
#include "scd_core/values/text.hpp"

namespace scd::service {
namespace {

constexpr size_t max_field_bytes = size_t{16} * 1024;
constexpr size_t max_waiting_lines = 4096;
constexpr auto patience_at_exit = std::chrono::seconds(5);

// Writes on a thread of its own, so that a reader who stops holds up no caller. Then the oldest lines are dropped.
class Stream {
public:
    Stream(spdlog::sink_ptr sink, const std::string& pattern, spdlog::level::level_enum level)
        : logger_(std::make_shared<spdlog::async_logger>("", std::move(sink), writer_,
                                                         spdlog::async_overflow_policy::overrun_oldest)) {
        logger_->set_pattern("time=%Y-%m-%dT%H:%M:%S.%eZ " + pattern, spdlog::pattern_time_type::utc);
        logger_->set_level(level);
        logger_->flush_on(level);
    }

    // The writer is joined before the logger goes. ThreadSanitizer cannot see spdlog's own reference counts.
    ~Stream() { writer_.reset(); }

    void write(spdlog::level::level_enum level, std::string_view event, Fields fields) {
        if (writer_->queue_size() < max_waiting_lines / 2) {
            const size_t dropped = writer_->overrun_counter();
            if (reported_.exchange(dropped) < dropped) {
                logger_->warn("event=lines_dropped total={}", dropped);
            }
        }
        logger_->log(level, "event={}{}", event, join(fields, "", &Field::written));
    }

private:
    std::shared_ptr<spdlog::details::thread_pool> writer_ =
        std::make_shared<spdlog::details::thread_pool>(max_waiting_lines, 1);
    std::shared_ptr<spdlog::logger> logger_;
    std::atomic<size_t> reported_ = 0;
};

std::optional<Stream> events;
std::optional<Stream> requests;

void write(std::optional<Stream>& stream, spdlog::level::level_enum level, std::string_view event, Fields fields) {
    if (stream) {
        stream->write(level, event, fields);
    }
}

}  // namespace

Field::Field(std::string_view name, std::string_view text)
    : written(fmt::format(" {}={:?}", name, utf8::replace_invalid(std::string(text.substr(0, max_field_bytes))))) {}

void start_logging(const std::string& level, const std::string& trace_file) {
    events.emplace(std::make_shared<spdlog::sinks::stderr_sink_mt>(), "level=%l %v", spdlog::level::from_str(level));
    if (trace_file.empty()) {
        return;
    }
    try {
        requests.emplace(std::make_shared<spdlog::sinks::basic_file_sink_mt>(trace_file), "%v", spdlog::level::info);
    } catch (const spdlog::spdlog_ex& error) {
        fail("Cannot write the trace: {}.", error.what());
    }
}

void finish_logging() {
    const std::future<void> written = std::async(std::launch::async, [] {
        events.reset();
        requests.reset();
    });
    if (written.wait_for(patience_at_exit) == std::future_status::timeout) {
        std::_Exit(0);  // an ordinary exit would wait for the reader too
    }
}

void log_debug(std::string_view event, Fields fields) { write(events, spdlog::level::debug, event, fields); }
void log_info(std::string_view event, Fields fields) { write(events, spdlog::level::info, event, fields); }
void log_warning(std::string_view event, Fields fields) { write(events, spdlog::level::warn, event, fields); }

bool is_tracing() { return requests.has_value(); }
void trace(std::string_view event, Fields fields) { write(requests, spdlog::level::info, event, fields); }

}  // namespace scd::service
