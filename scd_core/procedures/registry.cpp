#include "scd_core/procedures/procedures.hpp"
#include "scd_core/store/locks.hpp"
#include "scd_core/store/store_format.hpp"
#include "scd_core/store/succession.hpp"
#include "scd_core/store/upgrade.hpp"

namespace scd {
namespace {

struct UpgradeCall : Call {
    void declare(Parameters& parameters) {
        add_execute(parameters);
        add_lock_timeout(parameters);
    }
};

struct DropCall : UpgradeCall {
    void declare(Parameters& parameters) {
        add_dimension(parameters);
        UpgradeCall::declare(parameters);
    }
};

Report upgrade(Session& session, const UpgradeCall& call) {
    return session.transact(call.executes(), [&]() -> Report {
        const int64_t found = upgrade_store(session);
        if (found == 0 || found == format_version) {
            return {{found == 0 ? "This database has no scd tables yet."
                                : fmt::format("The scd tables are in format {} already.", found)}};
        }
        return {{fmt::format("The scd tables {} upgraded from format {} to format {}.",
                             call.executes() ? "are" : "can be", found, format_version)}};
    });
}

Report drop(Session& session, const DropCall& call) {
    return session.transact(call.executes(), [&]() -> Report {
        lock_registry(session);
        const Registration registration = lock_dimension(session, call.dimension, Intent::MayWrite);
        for (const Registration& other : list_registrations(session)) {
            const auto is_it = [&](const Followed& each) { return same_name(each.dimension, registration.name()); };
            if (other.id != registration.id && std::ranges::any_of(*other.definition.follows, is_it)) {
                fail("{} follows {}. Drop it first, or define it without that @Follows.", other.name(),
                     registration.name());
            }
        }
        if (call.executes()) {
            forget_dimension(session, registration);
        }
        return {{fmt::format(
            "The definition of {}, its journal and its remembered events {}. {} and the load log are untouched.",
            registration.name(), call.executes() ? "are dropped" : "would be dropped",
            registration.definition.target->shown())}};
    });
}

}  // namespace

CoreProcedure drop_procedure() {
    return declare_procedure(
        "DropDimension", "Drops a definition, its journal and its remembered events. The dimension table stays.", drop);
}

CoreProcedure upgrade_procedure() {
    return declare_procedure(
        "Upgrade", "Brings the scd tables of an earlier release to this one's format. It needs db_owner.", upgrade);
}

}  // namespace scd
