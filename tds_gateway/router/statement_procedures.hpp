#pragma once

#include <algorithm>
#include <cstdint>

#include "tds_gateway/router/exec_statement.hpp"

namespace scd::router {

// Where a system procedure takes its statement and the declarations of its parameters, and where their values begin.
struct StatementProcedure {
    static constexpr size_t none = SIZE_MAX;

    std::string_view name;
    size_t statement;
    size_t declarations = none;
    size_t values = none;
};

inline constexpr StatementProcedure statement_procedures[] = {
    {"sp_executesql", 0, 1, 2},
    {"sp_describe_first_result_set", 0},
    {"sp_prepare", 2, 1},
    {"sp_prepexec", 2, 1, 3},
    {"sp_prepexecrpc", 1, StatementProcedure::none, 2},
};

inline const StatementProcedure* find_statement_procedure(const ProcedureName& name) {
    const auto* found = std::find_if(std::begin(statement_procedures), std::end(statement_procedures),
                                     [&](const StatementProcedure& entry) { return name.is_system(entry.name); });
    return found == std::end(statement_procedures) ? nullptr : found;
}

}  // namespace scd::router
