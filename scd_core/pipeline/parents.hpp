#pragma once

#include "scd_core/pipeline/reading.hpp"
#include "scd_core/planner/following.hpp"

// The warehouse's side of @Follows. For each parent, a temporary table holds the versions of the members that the
// captured rows name. A link is a row's number there, and a member's label is the number of its first row.
namespace scd {

// Finds the dimensions that the source's links follow. Throws unless they fit.
void bind_parents(Session& session, const Binding& binding, Source& source);

// True if the link of the version aliased t is a key of the member that the source row aliased s names. The query
// needs the joins.
Sql join_parents(const Source& source);
Sql holds_same_parent(const Reading& reading, const Mapped& link);

// What follows FROM, ending in a condition, for the versions, aliased t, whose link is not in effect throughout.
Sql misaligned_versions(const Binding& binding, const Parent& parent);

// Adds to #scd_rows the members that a parent's change may reach. Returns how many.
int64_t add_unobserved_members(Session& session, const Reading& reading, int64_t captured_rows);

// Fills the temporary tables, once #scd_rows is complete.
std::vector<Parents> read_parents(Session& session, const Reading& reading);
void forget_parents(Session& session, const Reading& reading);

// For the row of #scd_rows aliased r.
struct ParentLookup {
    Sql joins, label, link;
};
ParentLookup look_up(const Parent& parent);

// A plan's column for the link, and the key that it stands for in the edit aliased p.
Sql link_column(const Parent& parent);
struct LinkedKey {
    Sql join, value;
};
LinkedKey linked_key(const Parent& parent);

void require_unknown_member(Session& session, const Parent& parent);

}  // namespace scd
