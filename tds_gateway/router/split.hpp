#pragma once

#include <variant>

#include "tds_gateway/router/exec_statement.hpp"
#include "tds_gateway/router/scope.hpp"

namespace scd::router {

// Statements between two calls.
struct ForwardStep {
    std::string sql;
    size_t lines_before = 0;
    std::vector<std::string> inputs;   // the earlier variables that it mentions
    std::vector<std::string> outputs;  // those of its variables that are needed later
    bool scoped = false;
    bool guarded = false;
    bool may_return_rows = false;
};

struct CallStep {
    ExecStatement statement;
    std::string options;     // in a nested scope, the SET statements so far
    ForwardStep as_written;  // for the warehouse, if the procedure turns out to be the site's own
};

using Step = std::variant<ForwardStep, CallStep>;

// Splits a batch whose route is Route::Split, and adds the variables that it declares to `scope`.
// Throws Error if a call is malformed, or if the split would change what the batch means.
std::vector<Step> split_batch(std::string_view sql, Scope& scope);

}  // namespace scd::router
