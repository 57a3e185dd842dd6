#include "scd_core/session/witness.hpp"

#include "scd_core/session/session.hpp"

namespace scd {

// Babelfish's temporary tables miss a COMMIT or ROLLBACK in an inner scope. PostgreSQL's settings do not.
Witness::Witness(Session& session, int64_t transaction)
    : name_(fmt::format("#scd_witness_{}", transaction)),
      is_setting_(session.count("SELECT CASE WHEN @@VERSION LIKE 'Babelfish%' THEN 1 ELSE 0 END") == 1) {
    if (is_setting_) {
        session.warehouse().run_in_session(fmt::format("SELECT set_config('scd.witness', '{}', 'false')", name_));
    } else if (!is_there(session)) {
        session.create_temporary(name_, "n int");
    }
}

bool Witness::is_there(Session& session) const {
    return is_setting_ ? session.value("SELECT current_setting('scd.witness', 'true')") == Value(name_)
                       : session.warehouse().find_table({.name = name_}).has_value();
}

}  // namespace scd
