#pragma once

#include "scd_core/pipeline/plan_table.hpp"
#include "scd_core/pipeline/reading.hpp"

namespace scd {

// Makes a row of #scd_rows for each blend that an edit uses, so that the rest of the run need not know of blends.
class Blender {
public:
    // No row of #scd_rows has a number above `last_row`.
    Blender(const Reading& reading, int64_t last_row);

    // Replaces the blends in the edits with the numbers that their rows will have.
    void give_rows(const Member& member, std::vector<Edit>& edits);
    void add_rows(Session& session);

private:
    const Binding& binding_;
    std::vector<const Mapped*> lanes_;
    std::vector<bool> is_borrowed_;  // by some blend, for each lane
    int64_t last_row_;
    PlanTable blends_{"#scd_blends"};
};

}  // namespace scd
