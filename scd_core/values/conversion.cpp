#include "scd_core/values/conversion.hpp"

#include <fmt/format.h>
#include <utf8cpp/utf8.h>

#include <algorithm>
#include <charconv>
#include <cmath>
#include <limits>

#include "scd_core/values/dates.hpp"
#include "scd_core/values/hex.hpp"
#include "scd_core/values/refusal.hpp"
#include "scd_core/values/strings.hpp"
#include "scd_core/values/text.hpp"
#include "scd_core/values/types.hpp"

namespace scd::values {
namespace {

template <typename Number>
bool within(__int128_t number) {
    return number >= std::numeric_limits<Number>::min() && number <= std::numeric_limits<Number>::max();
}

bool is_money(const SqlType& type) { return type.kind == TypeKind::Money || type.kind == TypeKind::SmallMoney; }

size_t integer_size(const SqlType& type) {
    return type.kind == TypeKind::BigInt ? 8 : type.kind == TypeKind::Int ? 4 : type.kind == TypeKind::SmallInt ? 2 : 1;
}

// SQL Server writes three digits of exponent.
std::string with_long_exponent(std::string number) {
    return number.size() > 4 && number[number.size() - 4] == 'e' ? number.insert(number.size() - 2, "0") : number;
}

struct Conversion {
    Value value;
    const SqlType& from;
    const SqlType& to;
    Purpose purpose;
    int style;

    [[nodiscard]] std::string shown() const { return std::string(first_units(to_text(value), 100)); }
    [[noreturn]] void failed() const {
        reject(245, "Conversion failed when converting the value '{}' to {}.", shown(), type_name(to));
    }
    [[noreturn]] void overflow() const {
        reject(8115, "Arithmetic overflow error converting {} to {}.", shown(), type_name(to));
    }
    [[noreturn]] void too_long() const {
        reject(2628, "String or binary data would be truncated: '{}' does not fit {}.", shown(), type_name(to));
    }

    [[nodiscard]] Exact exact() const {
        if (const auto* number = std::get_if<double>(&value)) {
            return Exact::parse(fmt::format("{:.40f}", *number)).value_or(Exact{});
        }
        if (const auto* bytes = std::get_if<Bytes>(&value)) {
            uint64_t bits = 0;
            for (size_t at = bytes->size() - std::min(bytes->size(), integer_size(to)); at < bytes->size(); ++at) {
                bits = bits << 8 | (*bytes)[at];
            }
            const size_t unused = to.kind <= TypeKind::TinyInt ? 0 : 64 - 8 * integer_size(to);
            return {static_cast<int64_t>(bits << unused) >> unused};
        }
        const auto* text = std::get_if<std::string>(&value);
        if (text == nullptr) {
            return exact_of(value);
        }
        const std::string_view digits = trim(*text);
        if (to.kind == TypeKind::Bit && (same_name(digits, "true") || same_name(digits, "false"))) {
            return {same_name(digits, "true") ? 1 : 0};
        }
        const auto number = digits.empty() && to.kind != TypeKind::Decimal ? Exact{} : Exact::parse(digits);
        if (!number || (family_of(to) == Family::Integer && digits.contains('.'))) {
            failed();
        }
        return *number;
    }

    [[nodiscard]] int64_t integer() const {
        if (to.kind == TypeKind::Bit) {
            return exact().units != 0 ? 1 : 0;
        }
        const __int128_t whole = (is_money(from) ? exact().rounded(0) : exact().truncated(0)).units;
        if (!(to.kind == TypeKind::TinyInt    ? within<uint8_t>(whole)
              : to.kind == TypeKind::SmallInt ? within<int16_t>(whole)
              : to.kind == TypeKind::Int      ? within<int32_t>(whole)
                                              : within<int64_t>(whole))) {
            overflow();
        }
        return static_cast<int64_t>(whole);
    }

    [[nodiscard]] Decimal decimal() const {
        const Exact number = exact().rounded(as_decimal(to).scale);
        if (!(to.kind == TypeKind::Money        ? within<int64_t>(number.units)
              : to.kind == TypeKind::SmallMoney ? within<int32_t>(number.units)
                                                : number.fits(to.precision))) {
            overflow();
        }
        return {number.text()};
    }

    [[nodiscard]] double approximate() const {
        double number = 0;
        if (const auto* given = std::get_if<double>(&value)) {
            number = *given;
        } else if (const std::string text(trim(to_text(value))); !text.empty()) {
            const char* end = text.data() + text.size();
            const auto read = std::from_chars(text.data() + (text[0] == '+' ? 1 : 0), end, number);
            if (read.ec != std::errc() || read.ptr != end || !std::isfinite(number)) {
                failed();
            }
        }
        const bool single = to.kind == TypeKind::Real;
        if (!(std::abs(number) <= (single ? std::numeric_limits<float>::max() : std::numeric_limits<double>::max()))) {
            overflow();
        }
        return single ? static_cast<float>(number) : number;
    }

    [[nodiscard]] Timestamp time() const {
        if (const auto* text = std::get_if<std::string>(&value)) {
            return fit_time(time_from_text(*text, style), to);
        }
        const auto* given = std::get_if<Timestamp>(&value);
        return fit_time(given != nullptr ? *given : date_add(DatePart::Day, std::get<int64_t>(value), {sql_epoch}), to);
    }

    [[nodiscard]] std::string spelling() const {
        if (const auto* given = std::get_if<Timestamp>(&value)) {
            return time_to_text(*given, from, style);
        }
        if (const auto* number = std::get_if<double>(&value); number != nullptr && style >= 0 && style <= 3) {
            return with_long_exponent(style == 0 ? fmt::format("{:g}", *number)
                                                 : fmt::format("{:.{}e}", *number, style == 1 ? 7 : 13 + style));
        }
        if (is_money(from) && (style == 0 || style == 2)) {
            return exact().rounded(style == 0 ? 2 : 4).text();
        }
        if (from.is_binary() && (style == 1 || style == 2)) {
            return to_text(value).substr(style == 1 ? 0 : 2);
        }
        if (from.is_binary() || is_money(from) || family_of(from) == Family::Float) {
            unsupported("converting {} to text in style {}", type_name(from), style);
        }
        return to_text(value);
    }

    [[nodiscard]] std::string text() const {
        std::string text = spelling();
        if (!as_text(to).is_unicode() && as_text(from).is_unicode()) {
            std::string narrow = within_code_page(text);
            if (purpose == Purpose::Write && narrow != text) {
                reject(245, "'{}' has characters that {} cannot hold. Use nvarchar.", shown(), type_name(to));
            }
            text = std::move(narrow);
        }
        if (!to.has_length() || to.length == max_length) {
            return text;
        }
        const size_t kept = first_units(text, to.length).size();
        if (kept < text.size() && (from.is_number() || family_of(from) == Family::Guid)) {
            overflow();
        }
        if (purpose == Purpose::Write && kept < without_trailing_spaces(text).size()) {
            too_long();
        }
        text.resize(kept);
        if (to.kind == TypeKind::Char || to.kind == TypeKind::NChar) {
            text.append(static_cast<size_t>(to.length - count_units(text)), ' ');
        }
        return text;
    }

    [[nodiscard]] Bytes bytes_of_text(std::string_view text) const {
        if (style == 1 || style == 2) {
            const auto bytes = from_hex(text.substr(std::min<size_t>(style == 1 ? 2 : 0, text.size())));
            if (!bytes) {
                failed();
            }
            return *bytes;
        }
        Bytes bytes;
        for (const char16_t unit : utf8::utf8to16(text)) {
            if (as_text(from).is_unicode()) {
                bytes.push_back(static_cast<uint8_t>(unit));
                bytes.push_back(static_cast<uint8_t>(unit >> 8));
            } else {
                bytes.push_back(code_page_byte(unit).value_or('?'));
            }
        }
        return bytes;
    }

    [[nodiscard]] Bytes binary() const {
        const size_t room = to.kind == TypeKind::RowVersion ? 8
                            : to.length > 0                 ? static_cast<size_t>(to.length)
                                                            : std::numeric_limits<size_t>::max();
        const bool padded = to.kind == TypeKind::Binary || to.kind == TypeKind::RowVersion;
        if (const auto* number = std::get_if<int64_t>(&value)) {
            Bytes bytes(padded ? room : std::min(room, integer_size(from)));
            for (size_t at = 0; at < std::min(bytes.size(), integer_size(from)); ++at) {
                bytes[bytes.size() - 1 - at] = static_cast<uint8_t>(*number >> (8 * at));
            }
            return bytes;
        }
        Bytes bytes = from.is_binary() ? std::get<Bytes>(value) : bytes_of_text(std::get<std::string>(value));
        if (purpose == Purpose::Write && bytes.size() > room) {
            too_long();
        }
        bytes.resize(padded ? room : std::min(room, bytes.size()));
        return bytes;
    }

    [[nodiscard]] std::string guid() const {
        const auto& given = std::get<std::string>(value);
        std::string text = to_upper(given.substr(given.starts_with('{') ? 1 : 0, 36));
        for (size_t at = 0; at < 36; ++at) {
            const bool dash = at == 8 || at == 13 || at == 18 || at == 23;
            if (at >= text.size() || (dash ? text[at] != '-' : std::isxdigit(static_cast<uint8_t>(text[at])) == 0)) {
                failed();
            }
        }
        return text;
    }

    [[nodiscard]] Value result() const {
        switch (family_of(to)) {
            case Family::Integer:
                return integer();
            case Family::Exact:
                return decimal();
            case Family::Float:
                return approximate();
            case Family::Temporal:
                return time();
            case Family::Binary:
                return binary();
            case Family::Guid:
                return guid();
            default:
                return text();
        }
    }
};

}  // namespace

void require_convertible(const SqlType& from, const SqlType& to) {
    const Family a = family_of(from);
    const Family b = family_of(to);
    const bool day_and_time = (from.kind == TypeKind::Date && to.kind == TypeKind::Time) ||
                              (from.kind == TypeKind::Time && to.kind == TypeKind::Date);
    const bool counts_days = to.kind == TypeKind::DateTime || to.kind == TypeKind::SmallDateTime;
    if (!((a == b && !day_and_time) || a == Family::Null || a == Family::Text || b == Family::Text ||
          (from.is_number() && to.is_number()) || (a == Family::Integer && (b == Family::Binary || counts_days)) ||
          (a == Family::Binary && b == Family::Integer))) {
        reject(529, "Conversion from {} to {} is not allowed on the embedded warehouse.", type_name(from),
               type_name(to));
    }
}

Value convert(Value value, const SqlType& from, const SqlType& to, Purpose purpose, int style) {
    if (is_null(value)) {
        return value;
    }
    try {
        return Conversion{std::move(value), from, to, purpose, style}.result();
    } catch (const WarehouseError&) {
        if (purpose != Purpose::TryCast) {
            throw;
        }
        return {};
    }
}

Exact exact_of(const Value& number) {
    const auto* whole = std::get_if<int64_t>(&number);
    return whole != nullptr ? Exact{*whole} : Exact::parse(to_text(number)).value();
}

Value from_stored(Value stored, const SqlType& type) {
    if (auto* text = std::get_if<std::string>(&stored); text != nullptr && type.is_temporal()) {
        return read_stored_time(*text);
    } else if (text != nullptr && type.is_number()) {
        return Decimal{std::move(*text)};
    }
    return stored;
}

}  // namespace scd::values
