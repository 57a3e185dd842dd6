#pragma once

#include <string>
#include <string_view>

#include "scd_core/base/value.hpp"

// The only ways in which a user's name or value enters SQL that we write.
namespace scd::sql {

std::string quote_name(std::string_view name);
std::string quote_text(std::string_view text);

// A constant that means the same under every DATEFORMAT and LANGUAGE.
std::string literal(const Value& value);

// The insert, allowed to give the table's IDENTITY column its values.
std::string with_identity_insert(const std::string& quoted_table, const std::string& insert);

}  // namespace scd::sql
