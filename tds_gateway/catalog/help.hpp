#pragma once

#include "tds_gateway/catalog/procedure.hpp"

namespace scd::catalog {

Procedure help_procedure();

// The reference page, in Markdown.
std::string reference_page();

}  // namespace scd::catalog
