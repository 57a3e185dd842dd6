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
    std::optional<std::string> value;  // empty also where no one value is at fault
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
    int error_number = 0;            // not 0 if a message quotes values, or the warehouse
    bool hold_deletes_back = false;  // a bad key may be any absent member's

    // The limit is empty for a call that rejects nothing.
    void throw_if_over(std::optional<int64_t> limit) const;

    // By member.
    [[nodiscard]] std::vector<Reject> rejects(const BusinessKey& key) const;
    // `shown_by` is the arguments of scd.ShowRejects, or empty in a preview.
    void tell(const std::string& shown_by, Report& report) const;
};

}  // namespace scd
