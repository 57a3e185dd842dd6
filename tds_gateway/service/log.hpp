#pragma once

#include <fmt/core.h>

#include <initializer_list>
#include <string>
#include <string_view>
#include <type_traits>

// One event a line, as logfmt: event=login user="etl" connection=3. Text is quoted and escaped.
namespace scd::service {

struct Field {
    Field(std::string_view name, std::string_view text);
    template <typename Number, typename = std::enable_if_t<std::is_arithmetic_v<Number>>>
    Field(std::string_view name, Number number) : written(fmt::format(" {}={}", name, number)) {}

    std::string written;
};

using Fields = std::initializer_list<Field>;

// Logs go to standard error. The trace is written only if a file is named.
void start_logging(const std::string& level, const std::string& trace_file);
// Writes the lines that still wait. If nobody takes them, ends the process with status 0.
void finish_logging();

void log_debug(std::string_view event, Fields fields = {});
void log_info(std::string_view event, Fields fields = {});
void log_warning(std::string_view event, Fields fields = {});

bool is_tracing();
void trace(std::string_view event, Fields fields);

}  // namespace scd::service
