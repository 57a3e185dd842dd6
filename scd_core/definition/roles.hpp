#pragma once

#include "scd_core/planner/timeline.hpp"
#include "scd_core/values/sql_type.hpp"

namespace scd {

// Where a column is, if the dimension has a control table.
enum class Home { Target, Control, Either };

// All that the code outside the planner knows of a role. docs/architecture.md shows how to add one.
struct RoleSpec {
    const char* parameter;
    const char* help;
    Home home;
    bool (*fits)(const SqlType&);
    const char* fitting_types;  // in words
    // Its name in a load's temporary tables, if the planner gives its value outright. The end and the current flag
    // follow from the span and the definition.
    const char* plan_column = nullptr;
    const char* on_unknown_member = nullptr;  // a constant

    // For a flag that marks a version as not live: where the planner reads and writes it.
    bool Version::* stored_flag = nullptr;
    bool Edit::* planned_flag = nullptr;

    // For a number that each member is issued once: the column of scd.Loads that keeps the highest so far.
    const char* log_column = nullptr;
    const char* noun = nullptr;
    const char* missing_check = nullptr;  // the check that counts the rows without one

    [[nodiscard]] bool is_flag() const { return stored_flag != nullptr; }
    [[nodiscard]] bool is_issued() const { return log_column != nullptr; }
};

const RoleSpec& spec_of(Role role);

bool is_whole_number(const SqlType& type);

}  // namespace scd
