#pragma once

#include "scd_core/definition/binding.hpp"

// For scd.SuggestDefinition: which columns of a table that others loaded are its business key.
namespace scd {

// Without letter case, spaces and underscores. A part that ends in $ must end the name.
bool is_named_like(const TableColumn& column, std::initializer_list<std::string_view> parts);

struct KeyGuess {
    std::vector<Field> columns;  // empty if nothing speaks clearly for one key
    const char* reason = "";
};

// `binding` has the surrogate key and the roles, as far as they are known. The key is among `unclaimed`.
// `source` is null unless its rows are a snapshot.
KeyGuess guess_business_key(Session& session, Binding binding, const std::vector<TableColumn>& unclaimed,
                            const Table* source);

BusinessKey as_business_key(const std::vector<Field>& columns);

}  // namespace scd
