#pragma once

#include "scd_core/definition/binding.hpp"

namespace scd {

// What a repair can do about the versions that violate a check.
enum class Remedy {
    None,
    Mend,     // the planner sets them right
    Rewrite,  // writing them again does
    Skip,     // they cannot be addressed by key, so their members must be left alone
};

struct Check {
    std::string name;
    // What follows FROM, for the versions, aliased t, that violate it. Empty when the definition has nothing to
    // violate.
    Sql violators;
    Remedy remedy = Remedy::None;
    Sql remedied = violators;  // those among them that the remedy is for
};

std::vector<Check> checks_of_versions(const Binding& binding);

}  // namespace scd
