#include "scd_core/sql/quoting.hpp"

#include <fmt/core.h>

#include "scd_core/base/text.hpp"

namespace scd::sql {

std::string quote_name(std::string_view name) { return "[" + replace_all(name, "]", "]]") + "]"; }

std::string quote_text(std::string_view text) {
    // T-SQL drops a backslash and the line break after it, so a backslash there is doubled, and so is the break.
    const std::string kept = replace_all(replace_all(text, "\\\n", "\\\\\n\n"), "\\\r\n", "\\\\\r\n\r\n");
    return "N'" + replace_all(kept, "'", "''") + "'";
}

std::string literal(const Value& value) {
    if (const auto* text = std::get_if<std::string>(&value)) {
        return quote_text(*text);
    }
    if (const auto* time = std::get_if<Timestamp>(&value)) {
        return time->offset ? fmt::format("CAST('{}' AS datetimeoffset(7))", format_timestamp(*time))
                            : fmt::format("CAST('{}' AS datetime2(7))", format_timestamp(*time));
    }
    if (const auto* number = std::get_if<double>(&value)) {
        return fmt::format("{:.16e}", *number);
    }
    return to_text(value);
}

}  // namespace scd::sql
