#include <openssl/evp.h>
#include <openssl/rand.h>
#include <utf8cpp/utf8.h>

#include <algorithm>
#include <cmath>

#include "scd_core/embedded/storage/function_call.hpp"
#include "scd_core/embedded/value_rules.hpp"
#include "scd_core/values/hex.hpp"
#include "scd_core/values/text.hpp"
#include "scd_core/values/zones.hpp"

namespace scd::embedded {
namespace {

using Call = const FunctionCall&;

constexpr size_t longest_text = size_t{256} << 20;

// (value, from, to, style)
template <Purpose purpose>
Value cast(Call call) {
    const SqlType from = call.type(1);
    return convert(from_stored(call.value(0), from), from, call.type(2), purpose, static_cast<int>(call.integer(3)));
}

// (value, from, to, column)
Value write(Call call) {
    const SqlType from = call.type(1);
    try {
        return convert(from_stored(call.value(0), from), from, call.type(2), Purpose::Write);
    } catch (const WarehouseError& error) {
        reject(error.number, "{} The column is {}.", error.what(), call.text(3));
    }
}

// (number, type). SQLite turns an integer that overflows into a float.
Value fit(Call call) {
    const SqlType type = call.type(1);
    if (type.is_integer() && !std::holds_alternative<int64_t>(call.value(0))) {
        reject(8115, "Arithmetic overflow error converting expression to {}.", type_name(type));
    }
    return convert(from_stored(call.value(0), type), type, type);
}

Value nonzero(Call call) {
    if (call.real(0) == 0) {
        reject(8134, "Divide by zero error encountered.");
    }
    return call.value(0);
}

// (operator, left, right, type)
Value calculate(Call call) {
    const Exact left = exact_of(call.value(1));
    const Exact right = exact_of(call.value(2));
    const SqlType type = call.type(3);
    const char operation = call.text(0)[0];
    const Exact result = operation == '+'   ? left + right
                         : operation == '-' ? left + -right
                         : operation == '*' ? left * right
                         : operation == '/' ? left.divided(right, as_decimal(type).scale)
                                            : left % right;
    return convert(Decimal{result.text()}, type, type);
}

// (number, digits, how, type), where `how` is n for nearest, z for toward zero, d for down and u for up.
Value round_number(Call call) {
    const SqlType type = call.type(3);
    const auto digits = static_cast<int>(std::clamp<int64_t>(call.integer(1), -38, 38));
    const char how = call.text(2)[0];
    if (family_of(type) == Family::Float) {
        const long double unit = std::pow(10.0L, digits);
        const long double scaled = call.real(0) * unit;
        const long double whole = how == 'n'   ? std::round(scaled)
                                  : how == 'z' ? std::trunc(scaled)
                                  : how == 'd' ? std::floor(scaled)
                                               : std::ceil(scaled);
        return static_cast<double>(whole / unit);
    }
    const Exact number = exact_of(call.value(0));
    const int kept = std::min(digits, number.scale);
    Exact result = how == 'n' ? number.rounded(kept) : number.truncated(kept);
    const __int128_t lost = (number + -result).units;
    result.units += how == 'u' && lost > 0 ? 1 : how == 'd' && lost < 0 ? -1 : 0;
    return convert(Decimal{result.truncated(number.scale).text()}, type, type);
}

int64_t length_argument(Call call, size_t at) {
    if (call.integer(at) < 0) {
        reject(537, "Invalid length parameter passed to the LEFT, RIGHT or SUBSTRING function.");
    }
    return call.integer(at);
}

std::string_view after_units(std::string_view text, int64_t units) {
    return text.substr(first_units(text, std::max<int64_t>(units, 0)).size());
}

Value substring(Call call) {
    const int64_t skipped = call.integer(1) - 1;
    const int64_t length = std::max<int64_t>(length_argument(call, 2) + std::min<int64_t>(skipped, 0), 0);
    return std::string(first_units(after_units(call.text(0), skipped), length));
}

// The text as a search sees it. Only letters whose small form is as long are changed, so positions hold.
std::string folded(std::string_view text, int64_t any_case) {
    std::string lower = any_case != 0 ? to_lower(text) : "";
    return lower.size() == text.size() ? lower : std::string(text);
}

// (text, from, to, any case)
Value replace(Call call) {
    const std::string searched = folded(call.text(0), call.integer(3));
    const std::string sought = folded(call.text(1), call.integer(3));
    std::string result;
    size_t at = 0;
    for (size_t found = 0; !sought.empty() && (found = searched.find(sought, at)) != std::string::npos;) {
        result.append(call.text(0).substr(at, found - at)).append(call.text(2));
        at = found + sought.size();
        if (result.size() > longest_text) {
            unsupported("text of more than {} bytes", longest_text);
        }
    }
    return result.append(call.text(0).substr(at));
}

// (sought, text, start, any case)
Value find(Call call) {
    const std::string_view text = call.text(1);
    const size_t start = text.size() - after_units(text, call.integer(2) - 1).size();
    const size_t found = folded(text, call.integer(3)).find(folded(call.text(0), call.integer(3)), start);
    return found == std::string::npos || call.text(0).empty() ? 0 : count_units(text.substr(0, found)) + 1;
}

// (text, pattern, escape, any case, unicode). Only for varchar do the text's trailing spaces not count.
Value like(Call call) {
    const auto seen = [&](size_t at) {
        return call.integer(3) != 0 ? to_lower(call.text(at)) : std::string(call.text(at));
    };
    return int64_t{is_like(seen(0), seen(1), seen(2)) ||
                   (call.integer(4) == 0 && is_like(without_trailing_spaces(seen(0)), seen(1), seen(2)))};
}

Value replicate(Call call) {
    const auto count = static_cast<size_t>(call.text(0).empty() ? 0 : call.integer(1));
    if (call.integer(1) < 0) {
        return {};
    }
    if (count * call.text(0).size() > longest_text) {
        unsupported("text of more than {} bytes", longest_text);
    }
    std::string result;
    for (size_t made = 0; made < count; ++made) {
        result += call.text(0);
    }
    return result;
}

// (code, highest code)
Value character(Call call) {
    if (call.integer(0) < 0 || call.integer(0) > call.integer(1)) {
        unsupported("the character code {} here", call.integer(0));
    }
    return utf8::utf32to8(std::u32string(1, static_cast<char32_t>(call.integer(0))));
}

Value hash(Call call) {
    const std::string name = to_upper(call.text(0));
    const EVP_MD* algorithm = name == "MD5"                     ? EVP_md5()
                              : name == "SHA" || name == "SHA1" ? EVP_sha1()
                              : name == "SHA2_256"              ? EVP_sha256()
                              : name == "SHA2_512"              ? EVP_sha512()
                                                                : nullptr;
    Bytes digest(EVP_MAX_MD_SIZE);
    unsigned size = 0;
    if (algorithm == nullptr ||
        EVP_Digest(call.text(1).data(), call.text(1).size(), digest.data(), &size, algorithm, nullptr) != 1) {
        unsupported("the hash algorithm '{}'", name);
    }
    digest.resize(size);
    return digest;
}

Value new_guid(Call /*unused*/) {
    Bytes bytes(16);
    RAND_bytes(bytes.data(), static_cast<int>(bytes.size()));
    return to_guid_text(bytes);
}

// (time, minutes or ±hh:mm, whether the instant stays)
Value with_offset(Call call) {
    const Timestamp time = call.time(0);
    const auto offset = std::holds_alternative<int64_t>(call.value(1))
                            ? std::optional(std::chrono::minutes(call.integer(1)))
                            : time_from_text("2000-01-01 00:00 " + std::string(call.text(1)), 0).offset;
    if (!offset || std::chrono::abs(*offset) > std::chrono::hours(14)) {
        reject(9812, "The time zone offset '{}' is invalid.", call.text(1));
    }
    return fit_time({call.integer(2) != 0 ? time.utc() + *offset : time.local, offset}, datetimeoffset_type);
}

// (time, zone)
Value at_time_zone(Call call) {
    const std::optional<Timestamp> time = in_zone(call.time(0), std::string(call.text(1)));
    if (!time) {
        reject(9820, "The time zone parameter '{}' provided to AT TIME ZONE clause is invalid.", call.text(1));
    }
    return fit_time(*time, datetimeoffset_type);
}

DatePart part(Call call) { return find_date_part(call.text(0)); }

constexpr ScalarFunction functions[] = {
    {"cast_value", cast<Purpose::Cast>},
    {"try_cast_value", cast<Purpose::TryCast>},
    {"write_value", write},
    {"fit", fit},
    {"nonzero", nonzero},
    {"calculate", calculate},
    {"round_number", round_number},
    {"refuse_null",
     [](Call call) -> Value {
         reject(515, "Cannot insert the value NULL into column {}; the column does not allow nulls.", call.text(0));
     },
     false},
    {"count_units", [](Call call) -> Value { return count_units(call.text(0)); }},
    {"left_units", [](Call call) -> Value { return std::string(first_units(call.text(0), length_argument(call, 1))); }},
    {"right_units",
     [](Call call) -> Value {
         return std::string(after_units(call.text(0), count_units(call.text(0)) - length_argument(call, 1)));
     }},
    {"substring_units", substring},
    {"to_upper", [](Call call) -> Value { return to_upper(call.text(0)); }},
    {"to_lower", [](Call call) -> Value { return to_lower(call.text(0)); }},
    {"replace_text", replace},
    {"find_text", find},
    {"is_like", like},
    {"replicate", replicate},
    {"character", character},
    {"hash_bytes", hash},
    {"new_guid", new_guid, false},
    {"with_offset", with_offset},
    {"in_zone", at_time_zone},
    {"date_part", [](Call call) -> Value { return date_part(part(call), call.time(1)); }},
    {"date_name", [](Call call) -> Value { return date_name(part(call), call.time(1)); }},
    {"date_add",
     [](Call call) -> Value { return fit_time(date_add(part(call), call.integer(1), call.time(2)), call.type(3)); }},
    {"date_difference", [](Call call) -> Value { return date_difference(part(call), call.time(1), call.time(2)); }},
};

}  // namespace

std::span<const ScalarFunction> scalar_functions() { return functions; }

}  // namespace scd::embedded
