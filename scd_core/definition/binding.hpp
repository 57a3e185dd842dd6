#pragma once

#include "scd_core/definition/definition.hpp"
#include "scd_core/definition/fields.hpp"

namespace scd {

struct RoleField {
    Role role;
    const RoleSpec& spec;
    const Field& field;

    // The planner gives its value outright, as a number.
    [[nodiscard]] bool is_flag_or_number() const { return spec.is_flag() || is_number(role); }
    // A value of its role, as the column holds it: a date may be yyyymmdd, and a flag True or False.
    [[nodiscard]] Sql stored(const Sql& value) const;
};

// A definition, tied to the dimension's own tables as they are now. It knows nothing of the source.
struct Binding {
    Definition definition;
    Dialect dialect;
    Table target;
    std::optional<Table> control;
    std::optional<Table> current_table;

    Identity identity;
    BusinessKey key;
    std::vector<Input> attributes;
    // Source values that no column of the dimension holds: those of @Sequence, and the references of @Follows.
    std::vector<Input> extras;
    std::vector<Input> delete_scope;
    std::vector<ComputedField> computed;
    std::vector<PreviousField> previous;
    PerRole<std::optional<Field>> roles;

    Grain grain;
    std::optional<Instant> open_end;
    std::optional<Instant> first_valid_from;
    Sql flag_on, flag_off;  // constants

    const std::optional<Field>& operator[](Role role) const { return roles[role]; }
    [[nodiscard]] const Table& table_of(const Field& field) const {
        return field.in_control ? control.value() : target;
    }

    [[nodiscard]] std::vector<const Input*> inputs() const;    // the key's, then the attributes
    [[nodiscard]] std::vector<const Input*> captured() const;  // those, then the extras
    [[nodiscard]] std::vector<const Input*> inputs_of(Group group) const;
    [[nodiscard]] std::vector<RoleField> role_fields() const;
    [[nodiscard]] std::vector<RoleField> numbers() const;
    [[nodiscard]] std::vector<const Field*> fields() const;          // all but the surrogate key
    [[nodiscard]] std::vector<const Field*> closing_fields() const;  // the end and the current flag
    [[nodiscard]] std::vector<OutsideField> outside_fields() const;
    // Some computed field reads it.
    [[nodiscard]] bool is_computed_from(const TableColumn& column) const;
    // True of a hash of attributes, which stays right when its row is merely closed.
    [[nodiscard]] bool follows_from_inputs(const ComputedField& field) const;
    // True also of a copy of the version's start.
    [[nodiscard]] bool outlasts_close(const ComputedField& field) const;
    [[nodiscard]] bool keeps_history() const { return roles[ValidFrom] || roles[CurrentFlag]; }
    [[nodiscard]] bool is_flag_only() const { return !roles[ValidFrom] && roles[CurrentFlag]; }
    // Whether a snapshot's planner can have remembered anything.
    [[nodiscard]] bool remembers_starts() const;
    // The planner's rules, as far as the definition settles them.
    [[nodiscard]] Policy policy() const;

    // A derived table of every row but the special ones, with the control table's fields.
    [[nodiscard]] Sql versions(const Sql& hint = {}) const;
    // The rest is about one row of that.
    [[nodiscard]] Sql is_open(const Sql& alias) const;
    [[nodiscard]] Sql is_flagged(const Sql& alias) const;
    [[nodiscard]] Sql is_current(const Sql& alias) const;
    [[nodiscard]] Sql holds_at(Instant time, const Sql& alias) const;
    // False, if the dimension has no such flag.
    [[nodiscard]] Sql is_set(Role flag, const Sql& alias) const;
    // Neither a tombstone nor inferred. Empty if it cannot be either.
    [[nodiscard]] Sql is_real(const Sql& alias) const;
    [[nodiscard]] Sql plain_time(Role date, const Sql& alias) const;
    // A yyyymmdd such as 20250231. A start of 0 or the like means since ever. Empty if the dates are no integers.
    [[nodiscard]] Sql has_bad_day(Role date, const Sql& alias) const;
    [[nodiscard]] Sql has_bad_day(const Sql& alias) const;
    [[nodiscard]] Sql stored_open_end() const;
    // The VersionId: the surrogate key, or else the start, which tells only a member's own versions apart.
    [[nodiscard]] Sql id_of(const Sql& alias) const;
    // Our tables point at a version with its id in scd_key and, unless the keys are numbered, its key's slots.
    [[nodiscard]] Sql address_of(const Sql& alias) const;
    [[nodiscard]] Sql points_at(const Sql& pointer, const Sql& alias) const;
    // A window function over each member's versions, aliased t, in order of time.
    [[nodiscard]] Sql along_member(const Sql& function) const;
};

// "flag = constant", or "flag IS NULL".
Sql has_value(const Sql& flag, const Sql& constant);

}  // namespace scd
