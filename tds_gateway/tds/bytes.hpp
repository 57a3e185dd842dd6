#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <string_view>

#include "scd_core/values/error.hpp"
#include "scd_core/values/value.hpp"

namespace scd::tds {

using ByteView = std::span<const uint8_t>;

// The peer sent something that is not TDS.
class ProtocolError : public Error {
public:
    using Error::Error;
};

class Truncated : public ProtocolError {
public:
    Truncated() : ProtocolError("A TDS message ends too early.") {}
};

enum class HalfPairs { Refuse, Replace };

std::string from_utf16(ByteView bytes, HalfPairs half_pairs = HalfPairs::Refuse);
Bytes to_utf16(std::string_view text);

// The one bounded cursor that all decoding goes through. Integers are little-endian unless named otherwise.
class Reader {
public:
    explicit Reader(ByteView bytes) : rest_(bytes) {}

    [[nodiscard]] bool empty() const { return rest_.empty(); }
    [[nodiscard]] ByteView rest() const { return rest_; }
    // What has been read since rest() returned `earlier`.
    [[nodiscard]] ByteView since(ByteView earlier) const { return earlier.first(earlier.size() - rest_.size()); }
    [[nodiscard]] uint8_t peek() const { return Reader(rest_).u8(); }

    ByteView bytes(size_t count) {
        if (count > rest_.size()) {
            throw Truncated();
        }
        const ByteView taken = rest_.first(count);
        rest_ = rest_.subspan(count);
        return taken;
    }
    Reader& skip(size_t count) {
        bytes(count);
        return *this;
    }
    uint64_t integer(size_t size) {
        const ByteView digits = bytes(size);
        uint64_t value = 0;
        while (size > 0) {
            value = value << 8 | digits[--size];
        }
        return value;
    }
    uint8_t u8() { return bytes(1)[0]; }
    uint16_t u16() { return static_cast<uint16_t>(integer(2)); }
    uint32_t u32() { return static_cast<uint32_t>(integer(4)); }
    uint64_t u64() { return integer(8); }
    uint16_t big_u16() { return __builtin_bswap16(u16()); }

    std::string text(size_t characters) { return from_utf16(bytes(2 * characters)); }
    std::string short_text() { return text(u8()); }  // B_VARCHAR
    std::string long_text() { return text(u16()); }  // US_VARCHAR

private:
    ByteView rest_;
};

// Appends to a buffer that it does not own.
class Writer {
public:
    explicit Writer(Bytes& buffer) : buffer_(buffer) {}

    Writer& bytes(ByteView bytes) {
        buffer_.insert(buffer_.end(), bytes.begin(), bytes.end());
        return *this;
    }
    Writer& integer(uint64_t value, size_t size) {
        for (; size > 0; --size, value >>= 8) {
            buffer_.push_back(static_cast<uint8_t>(value));
        }
        return *this;
    }
    Writer& u8(uint64_t value) { return integer(value, 1); }
    Writer& u16(uint64_t value) { return integer(value, 2); }
    Writer& u32(uint64_t value) { return integer(value, 4); }
    Writer& u64(uint64_t value) { return integer(value, 8); }
    Writer& big_u16(uint64_t value) { return u8(value >> 8).u8(value); }

    // Both cut what their length prefix cannot count.
    Writer& short_text(std::string_view text) { return counted_text(text, 1, 255); }
    Writer& long_text(std::string_view text) { return counted_text(text, 2, 30'000); }

private:
    Writer& counted_text(std::string_view text, size_t prefix_size, size_t most_characters);

    Bytes& buffer_;
};

// Bytes that are appended at one end and consumed at the other.
class ByteQueue {
public:
    [[nodiscard]] ByteView view() const { return ByteView(bytes_).subspan(consumed_); }
    [[nodiscard]] size_t size() const { return bytes_.size() - consumed_; }
    // Invalidates earlier views, which consume() does not.
    void append(ByteView bytes);
    void consume(size_t count) { consumed_ += count; }

private:
    Bytes bytes_;
    size_t consumed_ = 0;
};

}  // namespace scd::tds
