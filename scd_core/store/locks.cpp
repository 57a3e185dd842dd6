#include "scd_core/store/locks.hpp"

#include "scd_core/store/store_format.hpp"
#include "scd_core/store/upgrade.hpp"

namespace scd {

void lock_target(Session& session, const TableName& target) {
    session.warehouse().lock(fmt::format("scd:{}", session.warehouse().object_id(target).value_or(0)));
}

Registration lock_dimension(Session& session, const std::string& name, Intent intent) {
    session.begin_step("lock");
    Registration registration = require_registration(session, name);
    if (registration.format < format_version && intent == Intent::MayWrite) {
        upgrade_store(session);
    }
    // While this call waits, another may give the dimension a new target.
    for (std::string locked; locked != registration.definition.target.text;) {
        locked = registration.definition.target.text;
        lock_target(session, *registration.definition.target);
        registration = reread_registration(session, registration);
    }
    session.begin_step("prepare");
    return registration;
}

}  // namespace scd
