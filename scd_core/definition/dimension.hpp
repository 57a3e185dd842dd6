#pragma once

#include "scd_core/definition/registry.hpp"
#include "scd_core/planner/timeline.hpp"
#include "scd_core/sql/conversion.hpp"

namespace scd {

// Stored beside a definition's arguments when its change time had an offset, for the calls that never read the source.
inline constexpr const char* zoned_source_setting = "ZonedSource";
// Stored likewise: the DATEFORMAT of whoever made the definition, unless that was mdy.
inline constexpr const char* date_format_setting = "DateFormat";

// A column that the definition gives a role.
struct Field : TableColumn {
    bool in_control = false;
    std::string shown;  // its name for people

    [[nodiscard]] std::string quoted() const;
    [[nodiscard]] std::string in(std::string_view alias) const;
    [[nodiscard]] sql::Operand operand(std::string_view alias) const { return sql::operand(in(alias), *this); }
};

// A field whose value comes from the source.
struct Input : Field {
    sql::Operand source;
    std::string slot;  // its name in our own tables
    Group group = Type2;
    std::string mirrors;        // Type 6: the column whose present value this holds
    sql::Operand uncut_source;  // the column, when `source` only cuts it to fit

    [[nodiscard]] sql::Operand captured(std::string_view alias) const;
    [[nodiscard]] bool is_key() const { return slot.starts_with('k'); }
};

struct ComputedField : Field {
    std::string expression;
};

// Type 3: the value that another field had before it last changed.
struct PreviousField : Field {
    Field of;
    bool follows_versions = false;  // `of` is Type 2
    std::string slot;
};

// A column of the target or the control table that the definition gives no role.
struct OutsideField : Field {
    std::string exposed;  // its name in Dimension::versions, where the two tables meet

    // It takes the value of the version before.
    [[nodiscard]] bool is_carried() const { return is_written() && !has_default; }
    [[nodiscard]] bool is_written() const { return !generated && !identity; }
};

enum class Deletes { Ignore, Close, Tombstone };

// A definition, checked against the tables as they are now.
struct Dimension {
    StoredDefinition stored;
    Engine engine = Engine::SqlServer;
    Table target;
    std::optional<Table> control;
    std::optional<Table> current_table;
    Table source_table;
    std::string source;  // what follows FROM

    Field surrogate;
    std::vector<Input> keys;
    std::vector<Input> attributes;
    std::vector<ComputedField> computed;
    std::vector<PreviousField> previous;
    std::optional<Field> valid_from, valid_to, current_flag, deleted_flag, inferred_flag, version_number, durable_key;

    std::optional<sql::Operand> change_time;
    std::optional<sql::Operand> watermark;
    std::string delete_when;
    std::string rewrite_when;  // a condition on versions, aliased t, that a repair must write again
    bool is_feed = false;
    Deletes deletes = Deletes::Ignore;
    bool inclusive_ends = false;
    Grain grain;
    std::vector<int64_t> special_keys{-1};  // the unknown member's first
    sql::DateOrder date_order = sql::DateOrder::Unstated;
    std::optional<Instant> open_end;
    std::optional<Instant> first_valid_from;
    std::string flag_on, flag_off;  // SQL constants

    [[nodiscard]] std::string setting(const std::string& name) const { return stored.arguments.text(name); }
    [[nodiscard]] std::optional<int64_t> number_setting(const std::string& name) const;

    [[nodiscard]] const Input& input_for(const Field& field) const;
    [[nodiscard]] std::vector<const Input*> inputs() const;  // keys, then attributes
    [[nodiscard]] std::vector<const Input*> inputs_of(Group group) const;
    [[nodiscard]] std::vector<const Field*> bookkeeping() const;  // the dates, flags and numbers
    [[nodiscard]] std::vector<const Field*> fields() const;       // all but the surrogate key
    [[nodiscard]] std::vector<OutsideField> outside_fields() const;
    // True of a hash of attributes, which stays right when its row is merely closed.
    [[nodiscard]] bool follows_from_inputs(const ComputedField& field) const;
    [[nodiscard]] bool can_index_key() const;
    [[nodiscard]] Policy policy() const;
    // The same dimension, whose source is a query for business keys under their slots' names.
    [[nodiscard]] Dimension with_key_source(const std::string& query) const;

    // SQL. `versions` is a derived table of every row but the special ones, with the control table's fields.
    [[nodiscard]] std::string versions() const;
    // Of a surrogate key that is not NULL.
    [[nodiscard]] std::string is_special(const std::string& key_sql) const;
    [[nodiscard]] std::string is_ordinary(const std::string& key_sql) const;
    // Current, and no tombstone.
    [[nodiscard]] std::string is_live(std::string_view alias) const;
    [[nodiscard]] std::string is_open(std::string_view alias) const;
    [[nodiscard]] std::string is_flagged(std::string_view alias) const;
    [[nodiscard]] std::string is_current(std::string_view alias) const;
    [[nodiscard]] std::string open_end_sql() const;
    [[nodiscard]] std::string plain_time(const std::optional<Field>& field, std::string_view alias) const;
    [[nodiscard]] std::string key_list(std::string_view alias) const;
    [[nodiscard]] std::string keys_as_slots(std::string_view alias) const;
    // A window function over each member's versions, aliased t, in order of time.
    [[nodiscard]] std::string along_member(const std::string& function) const;
    [[nodiscard]] std::string slot_list(std::string_view alias) const;
    // The business key of a row of `versions` equals that in the slots of one of our tables.
    [[nodiscard]] std::string key_matches_slots(std::string_view version, std::string_view slots) const;
    [[nodiscard]] std::string slots_match(std::string_view left, std::string_view right) const;
    [[nodiscard]] std::string slot_declarations() const;
    [[nodiscard]] std::string keys_match(std::string_view left, std::string_view right) const;

    // "Id = 808", from the key's values at the front of `row`.
    [[nodiscard]] std::string show_key(const Row& row) const;
    [[nodiscard]] std::string show_keys(const std::vector<Row>& rows) const;
};

// True when a yes-or-no field exists and says yes.
std::string is_set(const std::optional<Field>& flag, std::string_view alias);

// How many keys an error message names.
inline constexpr size_t keys_shown = 10;

}  // namespace scd
