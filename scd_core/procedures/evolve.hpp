#pragma once

#include "scd_core/definition/definition.hpp"
#include "scd_core/session/session.hpp"

// How a dimension's tables keep up with its source.
namespace scd {

// Works out what the * covers as the tables are now. Under KEEP that is only what the target has, and a message names
// the rest.
void settle_star(Session& session, Definition& definition, Report& report);

// Under FOLLOW, adds and widens columns, and gives the * the new ones. False if the definition and its tables stay as
// they were. A column that has left the source stays in the *, so that a load names it.
bool follow_source(Session& session, Definition& definition, Report& report);

// The source's columns and expressions, as columns that could hold them.
class SourceColumns {
public:
    SourceColumns(Session& session, const Definition& definition);

    [[nodiscard]] const Table& table() const { return table_; }
    // For the target's column of that name. Throws Error if the source has nothing for it.
    [[nodiscard]] TableColumn for_target(const std::string& name) const;
    // Null unless it is one of the source's columns, as it is.
    [[nodiscard]] const TableColumn* copied_to(const std::string& name) const;

private:
    Session& session_;
    const Definition& definition_;
    Table table_;
};

}  // namespace scd
