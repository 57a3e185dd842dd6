#pragma once

#include <vector>

#include "scd_core/pipeline/update.hpp"

namespace scd {

struct Overwritten {
    int64_t versions = 0;
    int64_t images = 0;
    int64_t events = 0;
};

// Gives a member's columns new values in all its versions, in the current table, in the journal and in the memory. So
// an undo finds its rows as it left them, and neither it nor a late event brings an old value back. What is computed
// from those columns follows. Each value is worked out once.
Overwritten overwrite_member(Session& session, const Binding& binding, const SqlList& key,
                             std::vector<FieldValue> values);

// Empties the member's part of the journal and the memory in the columns that the dimension's tables no longer have.
void clear_former_columns(Session& session, const Binding& binding, const SqlList& key);

}  // namespace scd
