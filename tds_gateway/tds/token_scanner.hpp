#pragma once

#include "tds_gateway/tds/tokens.hpp"

namespace scd::tds {

using TokenConsumer = std::function<void(const Token&)>;

// Finds the tokens in a reply that arrives in pieces.
class TokenScanner {
public:
    // A token's bytes last only until `consume` returns.
    void feed(ByteView piece, bool ends_message, const TokenConsumer& consume);
    // What has been fed, and is not yet known to be a whole token.
    [[nodiscard]] ByteView pending() const { return pending_.view(); }

    // Those of the latest result set.
    [[nodiscard]] const std::vector<std::string>& column_names() const { return names_; }
    [[nodiscard]] std::vector<Column> columns() const;
    [[nodiscard]] Row decode(const Token& row) const;

private:
    void skip_token(Reader& reader, TokenType type);
    void read_columns(Reader& reader);

    ByteQueue pending_;
    size_t retry_size_ = 0;
    std::vector<WireType> types_;
    std::vector<std::string> names_;
};

// Follows a connection's transaction descriptor, which is 0 outside a transaction.
void track_transaction(const Token& token, uint64_t& descriptor);

}  // namespace scd::tds
