#pragma once

#include <functional>
#include <string>
#include <string_view>
#include <vector>

#include "scd_core/values/value.hpp"

namespace scd {

// What a procedure that succeeded has to show: messages first, then result sets.
struct Report {
    std::vector<std::string> messages;
    std::vector<ResultSet> results;
    Row outputs;  // in the order of the OUTPUT parameters
};

// Told the name of each step of a call as it begins, on the call's thread. The dimension may be empty.
using StepListener = std::function<void(std::string_view step, const std::string& dimension)>;

}  // namespace scd
