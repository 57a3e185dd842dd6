#pragma once

#include <optional>
#include <string>
#include <vector>

#include "scd_core/definition/fields.hpp"
#include "scd_core/store/incidents.hpp"

// What is wrong with a source's rows. All kinds are gathered, and then either set aside or told in one error.
namespace scd {

struct BadRow {
    Row key;
    Value value;  // as text; NULL also where no one value is at fault
};

struct Fault {
    std::string message;  // names the first members, and counts them all
    std::string column;
    std::string reason;        // for any one of the rows
    std::vector<BadRow> rows;  // all, unless they are too many to reject

    // "Id = 1; Id = 2", for the first of them.
    [[nodiscard]] std::string members(const BusinessKey& key) const;
};

struct Faults {
    std::vector<Fault> kinds;
    int64_t rows = 0;  // a row with two faults counts once, and so does a member that is refused whole
    bool are_rejectable = true;
    bool quote_values = false;
    bool hold_deletes_back = false;  // a bad key may be any absent member's

    // The limit is empty for a call that rejects nothing.
    void throw_if_over(std::optional<int64_t> limit) const;

    // By member.
    [[nodiscard]] std::vector<Reject> rejects(const BusinessKey& key) const;
    void tell(const std::string& dimension, bool are_stored, Report& report) const;
};

}  // namespace scd
