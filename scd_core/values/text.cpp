#include "scd_core/values/text.hpp"

#include <utf8cpp/utf8.h>

#include <fmt/core.h>

#include <algorithm>
#include <clocale>
#include <cwctype>
#include <numeric>

namespace scd {
namespace {

std::string change_case(std::string_view text, wint_t (*change)(wint_t, locale_t)) {
    static auto* const unicode = newlocale(LC_CTYPE_MASK, "C.UTF-8", nullptr);
    const std::string valid = utf8::replace_invalid(std::string(text));
    std::string changed;
    changed.reserve(valid.size());
    for (auto next = valid.begin(); next != valid.end();) {
        utf8::unchecked::append(change(utf8::unchecked::next(next), unicode), std::back_inserter(changed));
    }
    return changed;
}

size_t edit_distance(std::string_view left, std::string_view right) {
    std::vector<size_t> costs(right.size() + 1);
    std::iota(costs.begin(), costs.end(), 0);
    for (const char letter : left) {
        size_t diagonal = costs[0]++;
        for (size_t i = 1; i < costs.size(); ++i) {
            const size_t replaced = diagonal + (letter == right[i - 1] ? 0 : 1);
            diagonal = std::exchange(costs[i], std::min({replaced, costs[i] + 1, costs[i - 1] + 1}));
        }
    }
    return costs.back();
}

}  // namespace

std::string to_lower(std::string_view text) { return change_case(text, towlower_l); }
std::string to_upper(std::string_view text) { return change_case(text, towupper_l); }

bool same_name(std::string_view left, std::string_view right) {
    // Keywords are compared constantly, and nearly always differ in an ASCII letter.
    for (size_t i = 0; i < std::min(left.size(), right.size()); ++i) {
        const auto a = static_cast<unsigned char>(left[i]);
        const auto b = static_cast<unsigned char>(right[i]);
        if ((a | b) >= 0x80) {
            return to_lower(left) == to_lower(right);
        }
        if (std::tolower(a) != std::tolower(b)) {
            return false;
        }
    }
    return left.size() == right.size();
}

bool contains_name(const std::vector<std::string>& names, std::string_view name) {
    return std::any_of(names.begin(), names.end(), [&](const std::string& each) { return same_name(each, name); });
}

std::string_view trim(std::string_view text) {
    constexpr std::string_view spaces = " \t\r\n";
    const size_t first = text.find_first_not_of(spaces);
    return first == std::string_view::npos ? "" : text.substr(first, text.find_last_not_of(spaces) - first + 1);
}

std::string shortened(std::string_view text) {
    size_t end = 100;
    if (text.size() <= end) {
        return std::string(text);
    }
    while (end > 0 && (static_cast<unsigned char>(text[end]) & 0xC0) == 0x80) {
        --end;
    }
    return std::string(text.substr(0, end)) + "...";
}

std::string counted(int64_t count, std::string_view noun) {
    return std::to_string(count) + " " + std::string(noun) + (count == 1 ? "" : "s");
}

std::string replace_all(std::string_view text, std::string_view from, std::string_view to) {
    std::string replaced;
    for (size_t found = 0; (found = text.find(from)) != std::string_view::npos;) {
        replaced.append(text.substr(0, found)).append(to);
        text.remove_prefix(found + from.size());
    }
    return replaced.append(text);
}

std::string plain_letters(std::string_view text) {
    std::string letters = to_lower(text);
    std::erase_if(letters, [](char c) { return (c < 'a' || c > 'z') && (c < '0' || c > '9'); });
    return letters;
}

std::string fingerprint(std::string_view text) {
    uint32_t hash = 2166136261U;
    for (const char byte : text) {
        hash = (hash ^ static_cast<unsigned char>(byte)) * 16777619U;
    }
    return fmt::format("{:08x}", hash);
}

std::string suggestion(std::string_view typed, const std::vector<std::string>& names) {
    std::string closest;
    size_t best = 3;
    for (const std::string& name : names) {
        const std::string lower = to_lower(typed.substr(0, 256));
        const size_t slips = edit_distance(lower, to_lower(name));
        const size_t distance =
            lower.size() > 3 && to_lower(name).starts_with(lower) ? std::min<size_t>(slips, 2) : slips;
        if (distance < best && distance < name.size()) {
            best = distance;
            closest = name;
        }
    }
    return closest.empty() ? "" : " Did you mean " + closest + "?";
}

}  // namespace scd
