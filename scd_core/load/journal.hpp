#pragma once

#include "scd_core/load/log.hpp"
#include "scd_core/load/plan.hpp"

namespace scd {

// These numbers are stored in each journal.
enum class Image {
    Before = 1,
    After = 2,
    BeforeClosing = 3,  // with scd_end, this tells the image after as well
    // Rows of the current table.
    MirrorDeleted = 4,
    MirrorBefore = 5,
    MirrorAfter = 6,
    MirrorInserted = 7,
};

// A log entry lists what its images hold besides the defined columns, so that an undo knows what it can trust.
std::vector<std::string> journal_extras(const Dimension& dimension, const std::vector<OutsideField>& outside);
std::string journal_extra(const OutsideField& field, Engine engine);
std::string journal_extra(const Table& current_table, const TableColumn& column, Engine engine);

void journal_before(Session& session, const Dimension& dimension, const Plan& plan, int64_t load_id);
// The images of inserted rows include `outside`, since an undo removes those values too.
void journal_after(Session& session, const Dimension& dimension, const Plan& plan, const KeyRange& inserted,
                   const std::vector<OutsideField>& outside, int64_t load_id);

// Forgets the images of all but the latest `kept` loads that have any.
void trim_journal(Session& session, const Dimension& dimension, int64_t kept);

}  // namespace scd
