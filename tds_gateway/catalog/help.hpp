#pragma once

#include "tds_gateway/catalog/procedure.hpp"

namespace scd::catalog {

Procedure help_procedure();

}  // namespace scd::catalog
