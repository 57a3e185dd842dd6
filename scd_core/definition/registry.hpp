#pragma once

#include "scd_core/session/session.hpp"

// The definitions, as the warehouse's scd schema stores them.
namespace scd {

struct StoredDefinition {
    int64_t id = 0;  // never reused, so the log of a dropped dimension stays its own
    std::string name;
    int64_t revision = 0;
    Arguments arguments;  // of scd.DefineDimension, defaults included
    // Type 2 columns that were added to a loaded dimension. Backfills after load `awaited_since` settle them.
    std::vector<std::string> awaited_columns;
    int64_t awaited_since = 0;
    std::string layout;  // names the columns and types of its journal and memory tables
    int64_t format = 0;  // of the tables that it was read from
};

// By name. Refuses a registry in a newer format.
std::vector<StoredDefinition> list_definitions(Session& session);
std::optional<StoredDefinition> find_definition(Session& session, std::string_view name);
StoredDefinition require_definition(Session& session, std::string_view name);
StoredDefinition reread_definition(Session& session, const StoredDefinition& earlier);

// Gives a new definition its id.
void store_definition(Session& session, StoredDefinition& definition);
// Keeps its present revision for good. Who made it and when is known only if that is `now`.
void keep_revision(Session& session, const StoredDefinition& definition, std::optional<Instant> now);
void delete_definition(Session& session, const StoredDefinition& definition);

}  // namespace scd
