#pragma once

#include "scd_core/values/conversion.hpp"
#include "scd_core/values/dates.hpp"
#include "scd_core/values/refusal.hpp"
#include "scd_core/values/strings.hpp"
#include "scd_core/values/types.hpp"

namespace scd::embedded {

// Nearly every line of the translation applies one of T-SQL's rules for values, so they need no prefix here.
using namespace values;

}  // namespace scd::embedded
