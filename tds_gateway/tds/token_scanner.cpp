#include "tds_gateway/tds/token_scanner.hpp"

#include "tds_gateway/tds/values.hpp"

namespace scd::tds {
namespace {

// Calls `visit` with the index of each column that has a field in the row.
template <typename Visit>
void for_each_field(Reader& reader, TokenType type, size_t columns, Visit visit) {
    const ByteView nulls = reader.bytes(type == TokenType::SparseRow ? (columns + 7) / 8 : 0);
    for (size_t column = 0; column < columns; ++column) {
        if (nulls.empty() || (nulls[column / 8] >> (column % 8) & 1) == 0) {
            visit(column);
        }
    }
}

}  // namespace

void TokenScanner::feed(ByteView piece, bool ends_message, const TokenConsumer& consume) {
    pending_.append(piece);
    // A cut token is read again from its start, so a long one waits until its bytes have doubled.
    if (pending_.size() < retry_size_ && !ends_message) {
        return;
    }
    for (retry_size_ = 0; pending_.size() > 0;) {
        Reader reader(pending_.view());
        const auto type = static_cast<TokenType>(reader.u8());
        try {
            skip_token(reader, type);
        } catch (const Truncated&) {
            if (ends_message) {
                throw;
            }
            retry_size_ = 2 * pending_.size();
            return;
        }
        const Token token{type, reader.since(pending_.view())};
        pending_.consume(token.bytes.size());
        consume(token);
    }
}

std::vector<Column> TokenScanner::columns() const {
    std::vector<Column> columns;
    columns.reserve(types_.size());
    for (size_t at = 0; at < types_.size(); ++at) {
        columns.push_back({names_[at], sql_type(types_[at])});
    }
    return columns;
}

Row TokenScanner::decode(const Token& row) const {
    Row values(types_.size());
    Reader reader(row.bytes);
    for_each_field(reader.skip(1), row.type, types_.size(),
                   [&](size_t column) { values[column] = read_value(reader, types_[column], Place::Column); });
    return values;
}

void TokenScanner::skip_token(Reader& reader, TokenType type) {
    using enum TokenType;
    switch (type) {
        case Row:
        case SparseRow:
            for_each_field(reader, type, types_.size(),
                           [&](size_t column) { read_field(reader, types_[column], Place::Column, nullptr); });
            return;
        case Columns:
            read_columns(reader);
            return;
        case Done:
        case DoneProcedure:
        case DoneInProcedure:
            reader.skip(Done::size - 1);
            return;
        case Offset:
        case ReturnStatus:
            reader.skip(4);
            return;
        case ReturnValue: {
            reader.skip(2).short_text();
            const WireType value_type = read_type(reader.skip(7), Place::Column);
            read_field(reader, value_type, Place::Column, nullptr);
            return;
        }
        case FeatureAck:
            while (reader.u8() != 0xFF) {
                reader.skip(reader.u32());
            }
            return;
        case SessionState:
        case FederatedInfo:
            reader.skip(reader.u32());
            return;
        case TableName:
        case ColumnInfo:
        case Order:
        case Error:
        case Info:
        case LoginAck:
        case Environment:
        case Sspi:
            reader.skip(reader.u16());
            return;
    }
    throw ProtocolError(fmt::format("The TDS token 0x{:02X} is unknown.", static_cast<int>(type)));
}

void TokenScanner::read_columns(Reader& reader) {
    constexpr uint16_t as_before = 0xFFFF;
    const uint16_t count = reader.u16();
    if (count == as_before) {
        return;
    }
    types_.clear();
    names_.clear();
    for (int column = 0; column < count; ++column) {
        types_.push_back(read_type(reader.skip(6), Place::Column));  // after the user type and the flags
        names_.push_back(reader.short_text());
    }
}

void track_transaction(const Token& token, uint64_t& descriptor) {
    if (token.is(Change::Began)) {
        descriptor = token.body().skip(1).u64();
    } else if (token.is(Change::Committed) || token.is(Change::RolledBack) || token.is(Change::TransactionEnded)) {
        descriptor = 0;
    }
}

}  // namespace scd::tds
