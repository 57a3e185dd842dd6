#pragma once

#include "tds_gateway/catalog/procedure.hpp"

namespace scd::catalog {

struct Binding {
    Arguments arguments;
    std::vector<size_t> outputs;  // for each OUTPUT argument, its place among the OUTPUT parameters
    std::vector<std::string> problems;
};

// Matches the arguments to the parameters, converts them, and notes everything that is wrong.
Binding bind(const Procedure& procedure, const std::vector<Argument>& arguments);

}  // namespace scd::catalog
