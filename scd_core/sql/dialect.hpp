#pragma once

#include "scd_core/values/sql_type.hpp"

namespace scd {

// What a warehouse can do, and which of its faults our SQL works around. The defaults are SQL Server's.
struct Dialect {
    bool is_fabric = false;  // only for telling people so

    bool has_logins = true;             // and so roles, grants and views that guard the scd tables
    bool has_indexes = true;            // and primary keys
    bool has_nvarchar_columns = true;   // without them, varchar is UTF-8
    bool has_savepoints = true;         // and nested transactions
    bool has_application_locks = true;  // without them, the second of two loads of one table fails to commit
    bool has_lock_hints = true;
    bool has_functions = true;  // of a site's own
    bool has_bulk_copy = true;
    bool has_session_options = true;  // ROWCOUNT, LOCK_TIMEOUT, and the view that tells the others
    bool has_rising_identity = true;
    bool distributes_temporary_tables = false;  // so they need a distribution, and cannot come from SELECT INTO
    bool scans_can_miss_rows = true;            // that a concurrent writer moves
    bool views_can_go_stale = true;             // they keep the types of the day that they were made
    bool has_column_sets = true;                // which hide the sparse columns from SELECT *
    bool snapshots_forbid_indexing = true;      // in a SNAPSHOT transaction an index must come with its table
    bool clusters_tables = true;                // so that a first index costs no second write
    bool hashes_joins = true;                   // so that a join needs no index
    bool logs_minimally = true;                 // an insert into an empty table that it has locked
    bool plans_by_estimates = true;             // of memory, from declared widths; of new keys, from old statistics
    bool checks_uniqueness_by_row = false;      // and not at the statement's end
    int time_scale = 7;

    struct BabelfishWorkarounds {
        bool try_cast_ignores_precision = false;
        bool try_cast_refuses_offset_scale = false;  // it gives NULL for datetimeoffset(3)
        bool applies_code_page_on_reading = false;   // a varchar holds any character until a client reads it
        bool adds_one_column_at_a_time = false;
        bool inserts_serially = false;            // only SELECT INTO runs its query in parallel
        bool alters_only_a_columns_type = false;  // it takes no NULL or NOT NULL there, and leaves that as it is
        bool views_pin_their_columns = false;     // so a view must be dropped while its table is altered
        bool identity_insert_draws_a_value = false;
        bool lacks_database_permissions = false;  // the database's owner defines, and a schema's owner needs grants
        bool lacks_database_options = false;
        bool has_rowversion_switched_off = false;
        bool hides_open_transactions = false;  // so MIN_ACTIVE_ROWVERSION does not allow for them
        bool temporary_tables_miss_inner_commits = false;
        bool keeps_date_settings_in_postgresql = false;  // it ignores SET DATEFORMAT
    } babelfish;

    [[nodiscard]] SqlType finest_time() const { return {.kind = TypeKind::DateTime2, .scale = time_scale}; }
    // Unicode text of this length, or the nearest that a table can hold.
    [[nodiscard]] SqlType wide_text(int length = max_length) const;

    static Dialect fabric();
    static Dialect embedded();
    [[nodiscard]] Dialect on_babelfish() const;
};

}  // namespace scd
