#pragma once

#include <string_view>

namespace scd {

// For SQL that runs inside a load's transaction. Throws Error if its text commits or rolls back without having begun a
// transaction or set a savepoint of its own.
void refuse_transaction_control(std::string_view sql);

}  // namespace scd
