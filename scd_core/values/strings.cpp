#include "scd_core/values/strings.hpp"

#include <utf8cpp/utf8.h>

#include <algorithm>

#include "scd_core/values/text.hpp"

namespace scd::values {
namespace {

// The UTF-16 units of the character that starts with this byte; 0 if none starts there.
int units_at(char letter) {
    const auto byte = static_cast<unsigned char>(letter);
    return (byte & 0xC0) == 0x80 ? 0 : byte >= 0xF0 ? 2 : 1;
}

int ascii_lower(unsigned char letter) { return letter >= 'A' && letter <= 'Z' ? letter + ('a' - 'A') : letter; }

// Takes the first element off `pattern`, and tells whether `letter` matches it.
bool take_element(std::u32string_view& pattern, char32_t letter, std::u32string_view escape) {
    const bool escaped = !escape.empty() && pattern.size() > 1 && pattern.starts_with(escape);
    const char32_t first = pattern[escaped ? 1 : 0];
    pattern.remove_prefix(escaped ? 2 : 1);
    if (escaped || first != U'[') {
        return first == letter || (!escaped && first == U'_');
    }
    const size_t end = pattern.find(U']');
    if (end == std::u32string_view::npos) {
        return false;
    }
    const bool negated = pattern.starts_with(U'^');
    bool found = false;
    for (size_t at = negated ? 1 : 0; at < end; ++at) {
        const char32_t low = pattern[at];
        at += at + 2 < end && pattern[at + 1] == U'-' ? 2 : 0;
        found = found || (letter >= low && letter <= pattern[at]);
    }
    pattern.remove_prefix(end + 1);
    return found != negated;
}

}  // namespace

int64_t count_units(std::string_view text) {
    int64_t units = 0;
    for (const char letter : text) {
        units += units_at(letter);
    }
    return units;
}

std::string_view first_units(std::string_view text, int64_t units) {
    size_t size = 0;
    while (size < text.size() && units_at(text[size]) <= units) {
        units -= units_at(text[size++]);
    }
    return text.substr(0, size);
}

std::string_view without_trailing_spaces(std::string_view text) {
    return text.substr(0, text.find_last_not_of(' ') + 1);
}

std::optional<uint8_t> code_page_byte(char32_t letter) {
    // From 0x80 on. All else is as in Latin-1.
    constexpr std::u32string_view beyond_latin1 = U"€\x81‚ƒ„…†‡ˆ‰Š‹Œ\x8DŽ\x8F\x90‘’“”•–—˜™š›œ\x9DžŸ";
    if (letter <= 0xFF) {
        return static_cast<uint8_t>(letter);
    }
    const size_t at = beyond_latin1.find(letter);
    return at == std::u32string_view::npos ? std::nullopt : std::optional(static_cast<uint8_t>(0x80 + at));
}

std::string within_code_page(std::string_view text) {
    std::string kept;
    for (const auto* next = text.begin(); next != text.end();) {
        const auto* start = next;
        const char32_t letter = utf8::next(next, text.end());
        if (code_page_byte(letter)) {
            kept.append(start, next);
        } else {
            kept.append(static_cast<size_t>(units_at(*start)), '?');
        }
    }
    return kept;
}

int compare_text(std::string_view left, std::string_view right) {
    left = without_trailing_spaces(left);
    right = without_trailing_spaces(right);
    for (size_t at = 0; at < std::min(left.size(), right.size()); ++at) {
        const auto a = static_cast<unsigned char>(left[at]);
        const auto b = static_cast<unsigned char>(right[at]);
        if ((a | b) >= 0x80) {
            return left == right ? 0 : to_lower(left.substr(at)).compare(to_lower(right.substr(at)));
        }
        if (ascii_lower(a) != ascii_lower(b)) {
            return ascii_lower(a) - ascii_lower(b);
        }
    }
    return static_cast<int>(left.size() > right.size()) - static_cast<int>(left.size() < right.size());
}

bool is_like(std::string_view text, std::string_view pattern, std::string_view escape) {
    const std::u32string letters = utf8::utf8to32(text);
    const std::u32string elements = utf8::utf8to32(pattern);
    const std::u32string escape_letter = utf8::utf8to32(escape);
    std::u32string_view rest = elements;
    std::u32string_view after_wildcard;
    size_t wildcard_end = std::u32string::npos;
    for (size_t at = 0; at < letters.size();) {
        if (rest.starts_with(U'%')) {
            after_wildcard = rest = rest.substr(1);
            wildcard_end = at;
        } else if (!rest.empty() && take_element(rest, letters[at], escape_letter)) {
            ++at;
        } else if (wildcard_end == std::u32string::npos) {
            return false;
        } else {
            rest = after_wildcard;
            at = ++wildcard_end;
        }
    }
    return rest.find_first_not_of(U'%') == std::u32string_view::npos;
}

}  // namespace scd::values
