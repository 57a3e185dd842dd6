#include "tds_gateway/tds/bulk_load.hpp"

namespace scd::tds {
namespace {

// SqlClient ends its rows with the DONE of TDS 7.1, whose count is half as wide.
bool is_old_done(ByteView bytes) {
    return bytes.size() == Done::size - 4 && bytes[0] == static_cast<uint8_t>(TokenType::Done);
}

}  // namespace

void BulkLoad::read(const std::function<void(const std::vector<Column>&)>& begin,
                    const std::function<void(const Row&)>& consume) const {
    TokenScanner scanner;
    bool has_begun = false;
    const auto read_token = [&](const Token& token) {
        if (token.type == TokenType::Columns && !std::exchange(has_begun, true)) {
            begin(scanner.columns());
        } else if (token.is_row() && has_begun) {
            consume(scanner.decode(token));
        } else if (token.type != TokenType::Done) {
            throw ProtocolError("A bulk load must hold one list of columns, and then its rows.");
        }
    };
    for (Piece piece; !piece.is_last;) {
        // The scanner looks at a cut row again only when its bytes have doubled.
        if (scanner.pending().size() / 2 > row_limit) {
            fail("A row of the bulk load is larger than the gateway's limit of {} bytes.", row_limit);
        }
        piece = next_piece();
        try {
            scanner.feed(piece.bytes, piece.is_last, read_token);
        } catch (const Truncated&) {
            if (!piece.is_last || !is_old_done(scanner.pending())) {
                throw;
            }
        }
    }
}

}  // namespace scd::tds
