#pragma once

#include <cstdint>
#include <functional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

// All text in the process is UTF-8.
namespace scd {

std::string to_lower(std::string_view text);
std::string to_upper(std::string_view text);

// Equal but for letter case, as SQL Server compares names by default.
bool same_name(std::string_view left, std::string_view right);
bool contains_name(const std::vector<std::string>& names, std::string_view name);

std::string_view trim(std::string_view text);
// For messages: at most the first hundred bytes or so, cut between characters.
std::string shortened(std::string_view text);
// "1 row", "2 rows".
std::string counted(int64_t count, std::string_view noun);
std::string replace_all(std::string_view text, std::string_view from, std::string_view to);

// Its ASCII letters and digits alone, in lower case.
std::string plain_letters(std::string_view text);

// FNV-1a, as eight hex digits. Stored names depend on it, so it must never change.
std::string fingerprint(std::string_view text);

// " Did you mean X?" when one of `names` starts with `typed` or is a slip away from it; otherwise empty.
std::string suggestion(std::string_view typed, const std::vector<std::string>& names);

template <typename Range, typename ToText = std::identity>
std::string join(const Range& items, std::string_view separator, ToText to_text = {}) {
    std::string text;
    bool first = true;
    for (const auto& item : items) {
        text += std::exchange(first, false) ? std::string_view() : separator;
        text += std::invoke(to_text, item);
    }
    return text;
}

}  // namespace scd
