#include "scd_core/session/witness.hpp"

#include "scd_core/session/session.hpp"

namespace scd {

// Where a temporary table would not do, a setting of PostgreSQL's does.
Witness::Witness(Session& session, int64_t transaction)
    : name_(fmt::format("#scd_witness_{}", transaction)),
      is_setting_(session.dialect().babelfish.temporary_tables_miss_inner_commits) {
    if (is_setting_) {
        session.warehouse().run_in_session(fmt::format("SELECT LEN(set_config('scd.witness', '{}', 'false'))", name_));
    } else if (!is_there(session)) {
        session.create_temporary(Sql::trusted(name_), "n int");
    }
}

bool Witness::is_there(Session& session) const {
    return is_setting_
               ? session.value("SELECT CAST(current_setting('scd.witness', 'true') AS nvarchar(128))") == Value(name_)
               : session.warehouse().find_table({.name = name_}).has_value();
}

}  // namespace scd
