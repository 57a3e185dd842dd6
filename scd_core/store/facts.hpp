#pragma once

#include "scd_core/definition/binding.hpp"
#include "scd_core/session/session.hpp"

namespace scd {

// The fact columns known to hold the dimension's keys: by a foreign key, or because scd.AssignFactKeys filled them.
std::vector<ColumnReference> known_facts(Session& session, int64_t dimension_id, const Binding& binding);
// How scd.AssignFactKeys filled such a column. The expressions are only ever shown: any loader may have written them.
struct KeyedFact : ColumnReference {
    std::string durable_key;
    std::string business_key;
    std::string time;
};

void remember_fact(Session& session, int64_t dimension_id, const KeyedFact& fact);
// A column comes once for each way in which it was filled, or once with no details.
std::vector<KeyedFact> keyed_facts(Session& session, int64_t dimension_id, const Binding& binding);

}  // namespace scd
