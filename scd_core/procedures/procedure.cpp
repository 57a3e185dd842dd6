#include "scd_core/procedures/procedure.hpp"

namespace scd {

void Call::add_dimension(Parameters& parameters) {
    parameters.add("Dimension", dimension, "The dimension's name.").required();
}

void Call::add_execute(Parameters& parameters) {
    parameters.add("Execute", options.executes, "N shows what the call would do, and writes nothing.");
}

void Call::add_lock_timeout(Parameters& parameters) {
    parameters.add("LockTimeoutSeconds", session.lock_timeout_seconds,
                   "How long to wait for another load, or for any other lock.");
}

void Call::add_preview_rows(Parameters& parameters) {
    parameters.add("PreviewRows", options.preview_rows, "The most edits that a preview lists.");
}

void Call::add_allow_future(Parameters& parameters) {
    parameters.add("AllowFuture", options.allows_future, "Accept times more than a day past the warehouse's clock.");
}

void Call::add_run_and_task(Parameters& parameters) {
    parameters.add("RunID", session.run_id, "The scheduler's name for the run.");
    parameters.add("TaskID", session.task_id, "The scheduler's name for the task.");
}

void Call::add_confirm(Parameters& parameters, std::string help) {
    parameters.add("Confirm", is_confirmed, std::move(help));
}

}  // namespace scd
