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
    // Parents come first, as they do in scd.LoadAll, so that two calls cannot wait for each other.
    for (const Followed& followed : *registration.definition.follows) {
        if (const auto parent =
                intent == Intent::MayWrite ? find_registration(session, followed.dimension) : std::nullopt) {
            lock_target(session, *parent->definition.target);
        }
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
