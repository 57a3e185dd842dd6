#pragma once

#include <optional>
#include <string>

#include "scd_core/embedded/translation/expression.hpp"

namespace scd::embedded {

// A call of the built-in function with this name in capitals, if there is one. A datepart is given as text.
std::optional<Expression> translate_function(const std::string& name, const Expressions& arguments);

// Whether it needs an OVER clause.
Expression at_time_zone(const Expression& time, const Expression& zone);

bool is_window_function(const std::string& name);

}  // namespace scd::embedded
