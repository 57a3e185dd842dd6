#pragma once

#include "scd_core/planner/timeline.hpp"

// A group's values are usually those of one captured row, and the warehouse labels them together. A lane is labelled
// alone, and the group's label is then made here from those of its parts.
namespace scd {

// Notes a captured row's label for each lane. The labels in `values` lack the lanes, and are completed.
void add_lanes(Member& member, const Policy& policy, PerGroup<Values>& values, std::vector<int64_t> labels);

// Where `own_row` has NULL in a sparse column, gives the event the value in `before`, which may be null.
void fill_sparse_columns(Member& member, const Policy& policy, Event& event, int64_t own_row,
                         const PerGroup<Values>* before);

// For each followed dimension, the label of the member that these values name.
std::vector<int64_t> parents_in(const Member& member, const Policy& policy, const PerGroup<Values>& values);

}  // namespace scd
