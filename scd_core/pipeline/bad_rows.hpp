#pragma once

#include <string>
#include <vector>

#include "scd_core/definition/clock.hpp"
#include "scd_core/pipeline/faults.hpp"
#include "scd_core/pipeline/reading.hpp"

// The source rows whose values their columns cannot hold.
namespace scd {

// Of a row of Reading::rows.
struct ValueCheck {
    Sql applies;  // to these rows; empty for all
    std::string column;
    std::string subject;
    sql::Operand value;
    sql::Conversion conversion;
    bool is_of_key = false;
    const char* parameter = "@Map";  // where its expression is

    [[nodiscard]] Sql fails() const { return sql::all_of({applies, conversion.fails}); }
};

std::vector<ValueCheck> checks_of(const Reading& reading, Clock& clock);

// Takes the rows that are marked as faulty out of #scd_rows, with their members; a feed keeps a member's other events.
// Lists at least `listed` rows of each kind of fault.
Faults set_bad_rows_aside(Session& session, const Reading& reading, Clock& clock, int64_t listed);

}  // namespace scd
