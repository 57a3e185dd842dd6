#pragma once

#include "scd_core/pipeline/shapes.hpp"

namespace scd {

// What the planner does with every member of one shape. Each edit is a row of a plan, as SQL over the found row aliased
// f, and is empty if there is no such edit.
struct ShapeAnswer {
    ShapeCount found;
    sql::Settings close, rewrite, insert, remembered;
    PerGroup<bool> rewritten{};
    bool issues_numbers = false;
    Counts counts;  // for one row
};

// Asks it about two members: one with the shape's earliest times, and one with the latest. Its rules compare a time
// with a limit, so what it does with both it would do with those between. Empty if it refuses either, treats them
// differently, or needs more than a found row has.
std::optional<ShapeAnswer> ask_planner(const Reading& reading, const Policy& policy, const Numbers& last_issued,
                                       const ShapeCount& found);

}  // namespace scd
