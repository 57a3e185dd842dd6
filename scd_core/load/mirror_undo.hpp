#pragma once

#include "scd_core/load/images.hpp"

// An undo's work on the current table. `confirmed` accepts the loss of values in the table's own columns.
namespace scd {

// From images that hold its rows.
void refuse_changed_mirror(Session& session, const Dimension& dimension, const LogEntry& entry, const Images& images,
                           bool confirmed);
void restore_mirror(Session& session, const Dimension& dimension, const Images& images);

// For an entry that is older than the current table, or than format 2, once its versions are restored.
void mirror_anew(Session& session, const Dimension& dimension, const LogEntry& entry, const Images& images,
                 bool confirmed);

}  // namespace scd
