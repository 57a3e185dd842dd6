#pragma once

#include "scd_core/definition/binding.hpp"
#include "scd_core/session/session.hpp"

// A login that sees masked values or filtered rows would store the masks, and take hidden members for deleted ones.
namespace scd {

using ColumnTest = std::function<bool(const std::string& column)>;

// Notes the masks on the table's columns that `is_read`, and its row filters unless the definition trusts them.
void refuse_hidden_data(Session& session, const Definition& definition, const Table& table, const ColumnTest& is_read,
                        Problems& problems);
void refuse_masks(const HiddenData& hidden, const Table& table, const ColumnTest& is_read, Problems& problems);

// The same for the dimension's own tables. Any column counts, since a split or the current table copies them all.
void refuse_hidden_versions(Session& session, const Binding& binding, Problems& problems);

}  // namespace scd
