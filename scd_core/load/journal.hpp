#pragma once

#include "scd_core/load/log.hpp"
#include "scd_core/load/plan.hpp"

namespace scd {

// These numbers are stored in each journal.
enum class Image {
    Before = 1,
    After = 2,
    BeforeClosing = 3,  // with scd_end, this tells the image after as well
};

void journal_before(Session& session, const Dimension& dimension, const Plan& plan, int64_t load_id);
void journal_after(Session& session, const Dimension& dimension, const Plan& plan, const KeyRange& inserted,
                   int64_t load_id);

// Forgets the images of all but the latest `kept` loads that have any.
void trim_journal(Session& session, const Dimension& dimension, int64_t kept);

}  // namespace scd
