#pragma once

#include "scd_core/definition/dimension.hpp"

namespace scd {

struct FieldValue {
    const Field* field;
    std::string sql;
};

// Updates the rows, aliased t, whose surrogate key is `source`'s `key`, in the target and the control table alike.
// Returns how many rows the statements touched, or -1 if they disagree; `expected` when there was nothing to set.
int64_t update_fields(Session& session, const Dimension& dimension, const std::vector<FieldValue>& values,
                      const std::string& source, const std::string& key, const std::string& more_joins,
                      int64_t expected);

// A computed field's expression, in the field's type. Text and binary are left for the write to refuse if too long.
std::string computed_value(const ComputedField& field);

// Computes `fields` again for the versions, aliased t, that meet the condition.
void refresh_computed(Session& session, const Dimension& dimension, const std::vector<const ComputedField*>& fields,
                      const std::string& condition);

// How the value that a Type 3 field follows, in the row of #scd_rows with this alias, becomes that field's.
sql::Conversion previous_conversion(const Dimension& dimension, const PreviousField& field, std::string_view alias);

}  // namespace scd
