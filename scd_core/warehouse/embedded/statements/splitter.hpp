#pragma once

#include <vector>

#include "scd_core/sql/lexer.hpp"

namespace scd::embedded {

// Splits a batch into its statements, which need no semicolons. Throws for a kind of statement that cannot be run.
std::vector<sql::Tokens> split_statements(sql::Tokens batch);

}  // namespace scd::embedded
