#pragma once

#include "scd_core/definition/parameters.hpp"
#include "scd_core/definition/roles.hpp"
#include "scd_core/sql/conversion.hpp"

namespace scd {

enum class SourceKind { Snapshot, Feed, History, Snapshots };
inline const std::vector<std::string> source_kinds{"SNAPSHOT", "FEED", "HISTORY", "SNAPSHOTS"};
enum class Deletes { Ignore, Close, Tombstone };
enum class GrainSetting { Column, Second, Day };
enum class EndDate { Exclusive, Inclusive };
enum class Type0Changes { Ignore, Refuse };
enum class SchemaChanges { Keep, Follow };
enum class RowFilters { Refuse, Trust };

// Rejected rows pass through the gateway.
inline constexpr int64_t most_rejects = 100'000;

// What scd.DefineDimension was told. It names tables and columns; a Binding has found them.
struct Definition {
    std::string name;

    Spelled<TableName> target, control_table, current_table;
    OneName surrogate_key;
    Spelled<std::vector<Value>> unknown_key;
    Names business_key;
    PerGroup<Names> attributes;
    Names ignore;
    SchemaChanges schema_changes = SchemaChanges::Keep;
    Assignments type3, type6, computed;
    Spelled<std::vector<Followed>> follows;
    PerRole<OneName> roles;

    GrainSetting grain = GrainSetting::Column;
    EndDate end_date = EndDate::Exclusive;
    std::optional<Timestamp> open_end, first_valid_from;
    Spelled<std::vector<Value>> flag_values;

    Spelled<TableName> source;
    SourceKind source_kind = SourceKind::Snapshot;
    Assignments map;
    Expression change_time, end_time, delete_when, watermark;
    Expressions sequence;
    Names keep_when_null, delete_scope;
    sql::DateOrder date_order = sql::DateOrder::Unstated;
    std::string clock = "LOCAL";
    int64_t lag_days = 0;

    Deletes deletes = Deletes::Ignore;
    Type0Changes type0_changes = Type0Changes::Ignore;
    RowFilters row_filters = RowFilters::Refuse;
    std::optional<int64_t> max_change_percent;
    int64_t journal_loads = 10;
    int64_t max_delete_percent = 50;
    int64_t max_rejects = 0;
    int64_t retention_days = 90;
    std::string after_load;
    std::string noun = "member";
    Spelled<TableName> drop_in;

    // No caller gives these.
    bool has_zoned_source = false;  // the change time has an offset, which the calls that read no source must know
    std::string date_format;        // the DATEFORMAT of whoever made the definition, unless that was mdy
    std::string star_columns;       // what the * in @Type1 or @Type2 stands for
    std::string extra_types;        // of Binding::extras, in which a feed remembers them

    bool is_restated = false;  // the log says that a snapshot has been, so rows may be withdrawn

    Problems unreadable;  // of the arguments that could not be read

    // A call's own parameters stand between those of the first release and the later ones.
    void declare_first(Parameters& parameters);
    void declare_later(Parameters& parameters);

    static Definition from_stored(std::string name, const Arguments& stored);
    [[nodiscard]] Arguments stored_form() const;
    // What a caller must give to get this definition: by parameter, in their order, and without the defaults.
    [[nodiscard]] std::vector<std::pair<std::string, std::string>> chosen_settings() const;

    [[nodiscard]] std::optional<Group> star_group() const;
    // Puts these columns in the place of the *.
    void cover(const std::vector<std::string>& columns);

    [[nodiscard]] bool is_snapshot() const { return source_kind == SourceKind::Snapshot || is_stacked(); }
    [[nodiscard]] bool is_stacked() const { return source_kind == SourceKind::Snapshots; }
    [[nodiscard]] bool withdraws_rows() const { return !is_snapshot() || follows.is_given() || is_restated; }
    [[nodiscard]] bool is_feed() const { return source_kind == SourceKind::Feed; }
    [[nodiscard]] bool has_inclusive_ends() const { return end_date == EndDate::Inclusive; }
    // The target, the control table and the current table, whether given or not.
    [[nodiscard]] std::array<const Spelled<TableName>*, 3> written_tables() const {
        return {&target, &control_table, &current_table};
    }
};

}  // namespace scd
