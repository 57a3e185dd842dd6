#pragma once

#include "scd_core/definition/dimension.hpp"

namespace scd {

// Where to look for values that do not convert.
struct SuspectRows {
    std::string keys;  // a select list of the business key
    std::string from;  // what follows FROM, up to and including a WHERE clause
    std::string advice;
};

// Throws if there is such a row, naming its key and the cause. `subject` is, say, "Rent is money, and the source's
// value".
void refuse_unfit(Session& session, const Dimension& dimension, const SuspectRows& rows, const std::string& subject,
                  const sql::Conversion& conversion);

// The usual subject.
std::string value_for(const Field& column, std::string_view whose);

}  // namespace scd
