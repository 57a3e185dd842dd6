#pragma once

#include "scd_core/definition/binding.hpp"
#include "scd_core/session/session.hpp"

namespace scd {

// Where to look for values that do not convert.
struct SuspectRows {
    SqlList key;
    Sql from;  // what follows FROM, without a WHERE
    Sql condition;
    std::string advice;
};

// Throws if there is such a row, naming its member and the cause.
// `subject` is, say, "Rent is money, and the source's value".
void refuse_unfit(Session& session, const BusinessKey& key, const SuspectRows& rows, const std::string& subject,
                  const sql::Conversion& conversion);

// The usual subject.
std::string value_for(const Field& column, std::string_view whose);

}  // namespace scd
