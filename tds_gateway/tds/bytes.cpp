#include "tds_gateway/tds/bytes.hpp"

#include <utf8.h>

#include <algorithm>
#include <iterator>

namespace scd::tds {

std::string from_utf16(ByteView bytes, HalfPairs half_pairs) {
    std::u16string units;
    units.reserve(bytes.size() / 2);
    for (Reader reader(bytes); !reader.empty();) {
        units.push_back(reader.u16());
    }
    try {
        return utf8::utf16to8(units);
    } catch (const utf8::exception&) {
        if (half_pairs == HalfPairs::Replace) {
            std::ranges::replace_if(units, [](char16_t unit) { return (unit & 0xF800) == 0xD800; }, u'\uFFFD');
            return utf8::utf16to8(units);
        }
        throw ProtocolError("The text is not valid UTF-16: it holds half of a surrogate pair.");
    }
}

Bytes to_utf16(std::string_view text) {
    const std::u16string units = utf8::utf8to16(utf8::replace_invalid(std::string(text)));
    Bytes bytes;
    bytes.reserve(2 * units.size());
    for (const char16_t unit : units) {
        Writer(bytes).u16(unit);
    }
    return bytes;
}

Writer& Writer::counted_text(std::string_view text, size_t prefix_size, size_t most_characters) {
    const Bytes encoded = to_utf16(text);
    size_t characters = std::min(encoded.size() / 2, most_characters);
    if (characters > 0 && (encoded[2 * characters - 1] & 0xFC) == 0xD8) {  // the first half of a surrogate pair
        --characters;
    }
    return integer(characters, prefix_size).bytes(ByteView(encoded).first(2 * characters));
}

void ByteQueue::append(ByteView bytes) {
    if (consumed_ >= size()) {
        bytes_.erase(bytes_.begin(), bytes_.begin() + static_cast<ptrdiff_t>(std::exchange(consumed_, 0)));
    }
    Writer(bytes_).bytes(bytes);
}

}  // namespace scd::tds
