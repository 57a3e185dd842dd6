#include "scd_core/sql/dialect.hpp"

#include <algorithm>

namespace scd {

SqlType Dialect::wide_text(int length) const {
    const int utf8_bytes = length == max_length ? max_length : std::min(length * 3, 8000);
    return has_nvarchar_columns ? nvarchar_type(length) : SqlType{TypeKind::VarChar, utf8_bytes};
}

Dialect Dialect::fabric() {
    return {.is_fabric = true,
            .has_indexes = false,
            .has_nvarchar_columns = false,
            .has_savepoints = false,
            .has_application_locks = false,
            .has_lock_hints = false,
            .has_bulk_copy = false,
            .has_session_options = false,
            .has_rising_identity = false,
            .distributes_temporary_tables = true,
            .scans_can_miss_rows = false,
            .has_column_sets = false,
            .clusters_tables = false,
            .logs_minimally = false,
            .plans_by_estimates = false,
            .time_scale = 6};
}

Dialect Dialect::embedded() {
    return {.has_logins = false,
            .has_lock_hints = false,
            .has_functions = false,
            .scans_can_miss_rows = false,
            .views_can_go_stale = false,
            .has_column_sets = false,
            .snapshots_forbid_indexing = false,
            .clusters_tables = false,
            .hashes_joins = false,
            .logs_minimally = false,
            .plans_by_estimates = false,
            .checks_uniqueness_by_row = true};
}

Dialect Dialect::on_babelfish() const {
    Dialect dialect = *this;
    dialect.snapshots_forbid_indexing = dialect.clusters_tables = dialect.plans_by_estimates = false;
    dialect.logs_minimally = false;
    dialect.checks_uniqueness_by_row = true;
    dialect.babelfish = {.try_cast_ignores_precision = true,
                         .try_cast_refuses_offset_scale = true,
                         .applies_code_page_on_reading = true,
                         .adds_one_column_at_a_time = true,
                         .inserts_serially = true,
                         .alters_only_a_columns_type = true,
                         .views_pin_their_columns = true,
                         .identity_insert_draws_a_value = true,
                         .lacks_database_permissions = true,
                         .lacks_database_options = true,
                         .has_rowversion_switched_off = true,
                         .hides_open_transactions = true,
                         .temporary_tables_miss_inner_commits = true,
                         .keeps_date_settings_in_postgresql = true};
    return dialect;
}

}  // namespace scd
