#pragma once

#include <istream>
#include <string>
#include <string_view>
#include <vector>

namespace scd::program {

struct ConfigEntry {
    std::string name;
    std::string value;
};

// Reads lines of NAME = VALUE, each NAME one of `names`. Throws Error, with the line's number.
// CLI11's own reader cuts a value at a # even inside quotes, and splits one at commas and spaces.
std::vector<ConfigEntry> read_config(std::istream& input, const std::vector<std::string>& names);

}  // namespace scd::program
