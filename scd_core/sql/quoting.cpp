#include "scd_core/sql/quoting.hpp"

#include <fmt/core.h>

#include "scd_core/values/text.hpp"

namespace scd::sql {

std::string quote_name(std::string_view name) { return "[" + replace_all(name, "]", "]]") + "]"; }

std::string quote_text(std::string_view text) {
    const std::string quoted = "N'" + replace_all(text, "'", "''") + "'";
    // T-SQL drops a backslash and the line break after it, so the two go into separate constants.
    constexpr std::string_view seam = "\\' + CAST(N'' AS nvarchar(max)) + N'";
    const std::string parted =
        replace_all(replace_all(quoted, "\\\n", std::string(seam) + "\n"), "\\\r", std::string(seam) + "\r");
    return parted == quoted ? quoted : "(" + parted + ")";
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
