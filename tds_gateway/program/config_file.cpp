#include "tds_gateway/program/config_file.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "scd_core/values/error.hpp"
#include "scd_core/values/text.hpp"

namespace scd::program {
namespace {

bool is_comment_or_empty(std::string_view text) { return text.empty() || text[0] == '#' || text[0] == ';'; }

std::string_view value_in(std::string_view text) {
    for (const std::string_view curly : {"\u201C", "\u201D", "\u201E", "\u2018", "\u2019"}) {
        if (text.starts_with(curly)) {
            fail("The value is in curly quotes. Use straight ones.");
        }
    }
    if (text.starts_with('"') || text.starts_with('\'')) {
        const size_t closing = text.find(text[0], 1);
        if (closing == std::string_view::npos) {
            fail("The closing {} is missing.", text[0]);
        }
        if (!is_comment_or_empty(trim(text.substr(closing + 1)))) {
            fail("Only a comment may follow the closing {}.", text[0]);
        }
        return text.substr(1, closing - 1);
    }
    const size_t mark = text.find_first_of("#;");
    if (mark != std::string_view::npos && mark > 0 && text[mark - 1] != ' ' && text[mark - 1] != '\t') {
        fail("If the {} is part of the value, put the value in quotes. If it begins a comment, put a space before it.",
             text[mark]);
    }
    return trim(text.substr(0, mark));
}

ConfigEntry entry_in(std::string_view line, const std::vector<std::string>& names) {
    if (line.contains('\0')) {
        fail("The file is UTF-16, or is not text. Save it as UTF-8.");
    }
    const size_t equals = line.find('=');
    if (equals == std::string_view::npos) {
        fail("It is not NAME = VALUE{}.", line.starts_with('[') ? ", and the file has no sections" : "");
    }
    const std::string_view typed = trim(line.substr(0, equals));
    const std::string name = replace_all(to_lower(typed.substr(typed.starts_with("--") ? 2 : 0)), "_", "-");
    if (!contains_name(names, name)) {
        fail("{:?} is not a setting.{}", typed, suggestion(name, names));
    }
    return {name, std::string(value_in(trim(line.substr(equals + 1))))};
}

}  // namespace

std::vector<ConfigEntry> read_config(std::istream& input, const std::vector<std::string>& names) {
    constexpr std::string_view byte_order_mark = "\uFEFF";
    std::vector<ConfigEntry> entries;
    std::string text;
    for (int number = 1; std::getline(input, text); ++number) {
        // Text that is pasted from a web page has no-break spaces.
        text = replace_all(text.substr(text.starts_with(byte_order_mark) ? byte_order_mark.size() : 0), "\u00A0", " ");
        const std::string_view line = trim(text);
        try {
            if (line.contains('\r') && !line.contains('\0')) {
                fail("Its lines end in CR alone. Save the file with LF or CRLF.");
            }
            if (is_comment_or_empty(line)) {
                continue;
            }
            ConfigEntry entry = entry_in(line, names);
            if (std::ranges::count(entries, entry.name, &ConfigEntry::name) > 0) {
                fail("{} is set twice.", entry.name);
            }
            entries.push_back(std::move(entry));
        } catch (const Error& error) {
            fail("Line {} of the config file: {}", number, error.what());
        }
    }
    return entries;
}

}  // namespace scd::program
