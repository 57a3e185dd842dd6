#include "scd_core/values/value.hpp"

#include <fmt/format.h>

#include "scd_core/values/hex.hpp"

namespace scd {

std::string to_text(const Value& value) {
    struct Spelling {
        std::string operator()(Null /*unused*/) const { return "NULL"; }
        std::string operator()(int64_t number) const { return std::to_string(number); }
        std::string operator()(double number) const { return fmt::format("{}", number); }
        std::string operator()(const scd::Decimal& number) const { return number.digits; }
        std::string operator()(const std::string& text) const { return text; }
        std::string operator()(const Bytes& bytes) const { return "0x" + to_hex(bytes); }
        std::string operator()(const Timestamp& time) const { return format_timestamp(time); }
    };
    return std::visit(Spelling{}, value);
}

}  // namespace scd
