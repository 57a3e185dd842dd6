#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

// UTF-8 text, measured and compared as SQL Server does it. Lengths and positions count UTF-16 units.
namespace scd::values {

int64_t count_units(std::string_view text);

// The longest start of `text` within so many units.
std::string_view first_units(std::string_view text, int64_t units);

std::string_view without_trailing_spaces(std::string_view text);

// The character in varchar's code page, 1252, if that has it.
std::optional<uint8_t> code_page_byte(char32_t letter);

// With a ? for each unit that the code page lacks.
std::string within_code_page(std::string_view text);

// Ignores letter case and trailing spaces.
int compare_text(std::string_view left, std::string_view right);

// T-SQL's LIKE. `escape` is one character or empty.
bool is_like(std::string_view text, std::string_view pattern, std::string_view escape);

}  // namespace scd::values
