#include "scd_core/warehouse/sql_server/dblib_values.hpp"

#include <utf8cpp/utf8.h>

#include <array>
#include <cstring>

#include "scd_core/sql/lexer.hpp"
#include "scd_core/values/datetime_ticks.hpp"
#include "scd_core/values/error.hpp"

namespace scd::dblib {
namespace {

using std::chrono::days;
using std::chrono::minutes;

// db-lib has no names for these, and dbconvert would take a variant's bytes for a structure of its own.
constexpr int variant_type = 98;
constexpr int clr_type = 240;

template <typename Type>
Type load(const BYTE* data) {
    Type value;
    std::memcpy(&value, data, sizeof value);
    return value;
}

Timestamp to_timestamp(const DBDATETIMEALL& time) {
    const Instant stored = sql_epoch + days(time.date) + Ticks(time.time);
    return time.has_offset != 0 ? Timestamp{stored + minutes(time.offset), minutes(time.offset)} : Timestamp{stored};
}

std::string spell(DBPROCESS* process, int type, const BYTE* data, int length) {
    std::array<BYTE, 128> text{};
    const int size = dbconvert(process, type, data, length, SYBCHAR, text.data(), -1);
    if (size < 0) {
        fail("FreeTDS cannot read a value of type {}.", dbprtype(type));
    }
    return {text.begin(), text.begin() + size};
}

}  // namespace

Column read_column(DBPROCESS* process, int column) {
    DBCOL2 info{};
    info.SizeOfStruct = sizeof info;
    // For a type that FreeTDS cannot declare, this leaves the declaration empty.
    dbtablecolinfo(process, column, reinterpret_cast<DBCOL*>(&info));
    Column described{info.Name};
    const std::vector<sql::Token> declaration = sql::tokenize(info.ServerTypeDeclaration);
    if (sql::Tokens rest = declaration; !rest.empty() && find_type_kind(rest[0].text)) {
        described.type = sql::take_type(rest);
        described.type.scale = described.type.has_time_scale() ? info.Scale : described.type.scale;
    }
    return described;
}

Value read_value(DBPROCESS* process, int column) {
    const BYTE* data = dbdata(process, column);
    if (data == nullptr) {
        return {};
    }
    switch (const int type = dbcoltype(process, column)) {
        case SYBBIT:
        case SYBINT1:
            return int64_t{*data};
        case SYBINT2:
            return int64_t{load<int16_t>(data)};
        case SYBINT4:
            return int64_t{load<int32_t>(data)};
        case SYBINT8:
            return load<int64_t>(data);
        case SYBREAL:
            return double{load<float>(data)};
        case SYBFLT8:
            return load<double>(data);
        case SYBDECIMAL:
        case SYBNUMERIC:
        case SYBMONEY:
        case SYBMONEY4:
            return Decimal{spell(process, type, data, dbdatlen(process, column))};
        case SYBMSDATE:
        case SYBMSTIME:
        case SYBMSDATETIME2:
        case SYBMSDATETIMEOFFSET:
            return to_timestamp(load<DBDATETIMEALL>(data));
        case SYBDATETIME: {
            const auto time = load<DBDATETIME>(data);
            return Timestamp{sql_epoch + days(time.dtdays) + to_milliseconds(DateTimeTicks(time.dttime))};
        }
        case SYBDATETIME4:
            return Timestamp{sql_epoch + days(load<DBDATETIME4>(data).days) + minutes(load<DBDATETIME4>(data).minutes)};
        case SYBCHAR:
        case SYBVARCHAR:
        case SYBTEXT:
        case SYBNTEXT:
            return std::string(data, data + dbdatlen(process, column));
        case SYBBINARY:
        case SYBVARBINARY:
        case SYBIMAGE:
        case variant_type:
        case clr_type:
            return Bytes(data, data + dbdatlen(process, column));
        default:
            return spell(process, type, data, dbdatlen(process, column));
    }
}

void BulkCell::bind(DBPROCESS* process, int column, const SqlType& type) {
    process_ = process;
    column_ = column;
    auto* address = type.is_temporal() ? reinterpret_cast<BYTE*>(&time_) : reinterpret_cast<BYTE*>(&number_);
    // db-lib converts no character set in a bulk copy: UTF-16 bound as SYBCHAR arrives as nvarchar.
    const int bound_type = type.is_temporal() ? SYBMSDATETIME2 : type.is_text() ? SYBCHAR : SYBINT8;
    if (bcp_bind(process, address, 0, type.is_text() ? 0 : -1, nullptr, 0, bound_type, column) == FAIL) {
        fail("FreeTDS cannot bulk-copy column {}, of type {}.", column, type_name(type));
    }
}

void BulkCell::set(const Value& value) {
    int length = is_null(value) ? 0 : -1;
    if (const auto* number = std::get_if<int64_t>(&value)) {
        number_ = *number;
    } else if (const auto* time = std::get_if<Timestamp>(&value)) {
        const auto day = std::chrono::floor<days>(time->local - sql_epoch);
        time_.date = static_cast<DBINT>(day.count());
        time_.time = static_cast<DBUBIGINT>((time->local - sql_epoch - day).count());
        time_.time_prec = 7;
        time_.has_date = time_.has_time = 1;
    } else if (const auto* text = std::get_if<std::string>(&value)) {
        text_ = utf8::utf8to16(*text);
        bcp_colptr(process_, reinterpret_cast<BYTE*>(text_.data()), column_);
        length = static_cast<int>(text_.size() * sizeof(char16_t));
    }
    bcp_collen(process_, length, column_);
}

}  // namespace scd::dblib
