#pragma once

#include "scd_core/pipeline/undo.hpp"

// An undo's work on the current table.
namespace scd {

// From images that hold its rows.
void refuse_changed_mirror(const Undoing& undoing);
void restore_mirror(const Undoing& undoing);

// Without such images, from the versions once they are restored.
void mirror_anew(const Undoing& undoing);

}  // namespace scd
