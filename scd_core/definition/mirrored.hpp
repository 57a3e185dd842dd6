#pragma once

#include "scd_core/definition/binding.hpp"

// The Type 4 current table, or mirror, has a row for each member's live version. Its rows are aliased c.
namespace scd {

// The columns that it shares with the dimension's rows.
std::vector<Field> mirrored_columns(const Binding& binding);
// How such a column gets its value from the version aliased t.
sql::Conversion mirror_conversion(const Binding& binding, const Field& column);

// True of a version that is current, and no tombstone.
Sql is_live(const Binding& binding, const Sql& alias);
// True of a member's row, as against a special one or one without a key, which no load touches.
Sql is_mirror_of_member(const Binding& binding);
// True of such a row whose member has no live version.
Sql is_stray_mirror(const Binding& binding);

}  // namespace scd
