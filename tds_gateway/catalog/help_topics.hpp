#pragma once

#include <string>
#include <string_view>
#include <utility>

// What scd.Help adds to the procedures' own declarations.
namespace scd::catalog {

// With its place among the topics.
std::pair<size_t, const char*> topic_of(std::string_view parameter);

// They are all about one dimension, Shop, whose source is dbo.StageShop (ShopID, Name, City).
std::string example_of(const std::string& procedure);

}  // namespace scd::catalog
