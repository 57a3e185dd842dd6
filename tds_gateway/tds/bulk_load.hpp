#pragma once

#include "tds_gateway/tds/token_scanner.hpp"

// The message that follows INSERT BULK, MS-TDS 2.2.6.1.
namespace scd::tds {

struct Piece {
    Bytes bytes;
    bool is_last = false;
};

// A message that is read while it arrives.
struct BulkLoad {
    std::function<Piece()> next_piece;  // blocks
    size_t row_limit = 0;               // in bytes

    // Gives the columns, once, and then each row.
    void read(const std::function<void(const std::vector<Column>&)>& begin,
              const std::function<void(const Row&)>& consume) const;
};

}  // namespace scd::tds
