#pragma once

#include <string>
#include <string_view>

#include "scd_core/values/value.hpp"

// How a name or a value is spelled in T-SQL.
namespace scd::sql {

std::string quote_name(std::string_view name);
std::string quote_text(std::string_view text);

// A constant that means the same under every DATEFORMAT and LANGUAGE.
std::string literal(const Value& value);

}  // namespace scd::sql
