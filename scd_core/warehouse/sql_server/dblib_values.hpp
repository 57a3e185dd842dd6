#pragma once

#include <sybdb.h>

#include "scd_core/values/value.hpp"

// Values to and from db-lib's buffers. Columns count from 1.
namespace scd::dblib {

Column read_column(DBPROCESS* process, int column);
Value read_value(DBPROCESS* process, int column);

// One column of a bulk copy. db-lib keeps its address, so it must not move.
class BulkCell {
public:
    void bind(DBPROCESS* process, int column, const SqlType& type);
    void set(const Value& value);

private:
    DBPROCESS* process_ = nullptr;
    int column_ = 0;
    DBBIGINT number_ = 0;
    DBDATETIMEALL time_{};
    std::u16string text_;
};

}  // namespace scd::dblib
