#pragma once

#include "scd_core/definition/dimension.hpp"

namespace scd {

struct Check {
    std::string name;
    // "(...) AS t WHERE ...": the versions that violate it. Empty when the definition has nothing to violate.
    std::string violators;
    bool is_mendable = false;
};

// By name.
std::vector<Check> checks_of_versions(const Dimension& dimension);

}  // namespace scd
