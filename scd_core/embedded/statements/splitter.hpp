#pragma once

#include <vector>

#include "scd_core/sql/lexer.hpp"

namespace scd::embedded {

struct GuardedStatement {
    sql::Tokens condition;  // of the IF before it; empty if there is none
    sql::Tokens body;
};

// Splits a batch into its statements, which need no semicolons. Throws for a kind of statement that cannot be run.
std::vector<GuardedStatement> split_statements(sql::Tokens batch);

}  // namespace scd::embedded
