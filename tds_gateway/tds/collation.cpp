#include "tds_gateway/tds/collation.hpp"

#include <iconv.h>

#include <algorithm>

namespace scd::tds {
namespace {

struct SortOrders {
    int first;
    int last;
    const char* code_page;
};

// The SQL_ collations, by sort order id.
constexpr SortOrders sort_orders[] = {
    {30, 34, "CP437"},    {40, 49, "CP850"},    {55, 61, "CP850"},    {80, 98, "CP1250"},   {104, 108, "CP1251"},
    {112, 124, "CP1253"}, {128, 130, "CP1254"}, {136, 138, "CP1255"}, {144, 146, "CP1256"}, {152, 160, "CP1257"},
    {192, 193, "CP932"},  {194, 195, "CP949"},  {196, 197, "CP950"},  {198, 199, "CP936"},  {200, 200, "CP932"},
    {201, 201, "CP949"},  {202, 202, "CP950"},  {203, 203, "CP936"},  {204, 206, "CP874"},
};

struct Locales {
    const char* code_page;
    std::vector<int> ids;
};

// The Windows collations: whole locale ids where a language has several scripts, then primary language ids.
const Locales locales[] = {
    {"CP1251", {0x0C1A, 0x1C1A, 0x201A, 0x082C, 0x0843}},
    {"CP950", {0x0404, 0x0C04, 0x1404}},
    {"CP1250", {0x05, 0x0E, 0x15, 0x18, 0x1A, 0x1B, 0x1C, 0x24, 0x42}},
    {"CP1251", {0x02, 0x19, 0x22, 0x23, 0x2F, 0x3F, 0x40, 0x44, 0x50, 0x6D, 0x85}},
    {"CP1253", {0x08}},
    {"CP1254", {0x1F, 0x2C, 0x43}},
    {"CP1255", {0x0D}},
    {"CP1256", {0x01, 0x20, 0x29, 0x80, 0x8C}},
    {"CP1257", {0x25, 0x26, 0x27}},
    {"CP1258", {0x2A}},
    {"CP874", {0x1E}},
    {"CP932", {0x11}},
    {"CP936", {0x04}},
    {"CP949", {0x12}},
};

const char* code_page(const Collation& collation) {
    constexpr uint8_t utf8_flag = 0x04;
    if ((collation[3] & utf8_flag) != 0) {
        return "UTF-8";
    }
    for (const SortOrders& orders : sort_orders) {
        if (collation[4] >= orders.first && collation[4] <= orders.last) {
            return orders.code_page;
        }
    }
    const int locale = Reader(collation).u16();
    for (const auto& [name, ids] : locales) {
        if (std::any_of(ids.begin(), ids.end(), [&](int id) { return id == locale || id == (locale & 0x3FF); })) {
            return name;
        }
    }
    return "CP1252";
}

std::string recode(std::string text, const char* from, const char* to) {
    if (std::all_of(text.begin(), text.end(), [](unsigned char byte) { return byte < 0x80; })) {
        return text;
    }
    std::string recoded(3 * text.size(), '\0');
    char* input = text.data();
    char* output = recoded.data();
    size_t input_left = text.size();
    size_t output_left = recoded.size();
    iconv_t converter = iconv_open(to, from);
    if (reinterpret_cast<intptr_t>(converter) == -1) {
        fail("This system cannot convert text from {} to {}. Use nvarchar.", from, to);
    }
    const bool exact = iconv(converter, &input, &input_left, &output, &output_left) == 0 &&
                       iconv(converter, nullptr, nullptr, &output, &output_left) == 0;
    iconv_close(converter);
    if (!exact) {
        fail("A varchar value cannot be converted from {} to {}. Use nvarchar.", from, to);
    }
    recoded.resize(recoded.size() - output_left);
    return recoded;
}

}  // namespace

Collation read_collation(Reader& reader) {
    Collation collation;
    for (uint8_t& byte : collation) {
        byte = reader.u8();
    }
    return collation;
}

std::string from_code_page(ByteView bytes, const Collation& collation) {
    return recode({bytes.begin(), bytes.end()}, code_page(collation), "UTF-8");
}

Bytes to_code_page(std::string_view text, const Collation& collation) {
    const std::string encoded = recode(std::string(text), "UTF-8", code_page(collation));
    return {encoded.begin(), encoded.end()};
}

}  // namespace scd::tds
