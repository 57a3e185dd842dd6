#pragma once

#include <vector>

#include "scd_core/sql/lexer.hpp"

namespace scd::embedded {

// The tokens of IF @@TRANCOUNT > 0, which stay at the front of their statement.
inline constexpr size_t transaction_test_size = 4;

// Splits a batch into its statements, which need no semicolons. Throws for a kind of statement that cannot be run.
std::vector<sql::Tokens> split_statements(sql::Tokens batch);

}  // namespace scd::embedded
