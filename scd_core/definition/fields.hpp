#pragma once

#include "scd_core/planner/timeline.hpp"
#include "scd_core/sql/comparison.hpp"

// The columns of a dimension's tables, by what a definition makes of them.
namespace scd {

struct Field : TableColumn {
    bool in_control = false;
    std::string shown;  // its name for people

    [[nodiscard]] Sql quoted() const { return sql::name(name); }
    [[nodiscard]] Sql in(const Sql& alias) const { return alias + "." + quoted(); }
    [[nodiscard]] sql::Operand operand(const Sql& alias) const { return sql::operand(in(alias), *this); }
};

// A field whose value comes from the source: a column of the business key, or an attribute.
struct Input : Field {
    Sql slot;  // its name in our own tables, where the user's could clash with ours
    bool is_key = false;
    Group group = Type2;
    Sql expression;          // over the source; empty for the column of the same name
    std::string copy_of;     // Type 6: the column whose present value this holds
    bool is_sparse = false;  // NULL from the source means unchanged
    std::string follows;     // the dimension whose surrogate key this holds
    std::string finds;       // of a reference: the column with that key

    [[nodiscard]] Sql slot_in(const Sql& alias) const { return alias + "." + slot; }
    [[nodiscard]] sql::Operand captured(const Sql& alias) const { return {slot_in(alias), type, collation}; }
};

struct ComputedField : Field {
    Sql expression;

    // In the field's type. Text and binary are left for the write to refuse if too long.
    [[nodiscard]] Sql value() const {
        return type.is_text() || type.is_binary() ? expression : sql::cast(expression, type);
    }
};

// Type 3: the value that another field had before it last changed.
struct PreviousField : Field {
    Input of;
    Sql slot;
};

// A column of the target or the control table that the definition does not name.
struct OutsideField : Field {
    std::string exposed;  // its name in Binding::versions, where the two tables meet

    // It takes the value of the version before.
    [[nodiscard]] bool is_carried() const { return is_written() && !has_default; }
    [[nodiscard]] Sql exposed_in(const Sql& alias) const { return alias + "." + sql::name(exposed); }
};

// The columns that identify a member.
struct BusinessKey {
    // Gives each column's counterpart in some row.
    using Values = std::function<Sql(const Input&)>;

    std::vector<Input> columns;

    [[nodiscard]] auto begin() const { return columns.begin(); }
    [[nodiscard]] auto end() const { return columns.end(); }
    [[nodiscard]] size_t size() const { return columns.size(); }

    // In a table of the user's.
    [[nodiscard]] SqlList in(const Sql& alias) const;
    // In a table of ours.
    [[nodiscard]] SqlList slots_in(const Sql& alias) const;
    [[nodiscard]] Sql slots() const { return sql::list(columns, &Input::slot); }
    [[nodiscard]] Sql slot_declarations() const;
    [[nodiscard]] Sql as_slots(const SqlList& values) const;
    [[nodiscard]] bool can_be_indexed() const;
    // One expression for each column, and not the columns' own names in another order.
    [[nodiscard]] bool is_matched_by(const SqlList& expressions) const;

    // Constants for a key as a caller types it, or as a query returned it. Throws Error unless each column has a value.
    [[nodiscard]] SqlList typed(std::string_view parameter, const std::string& text) const;
    [[nodiscard]] SqlList constants(const Row& values) const;
    // "Id = 808".
    [[nodiscard]] std::string show(const Row& values) const;
};

// Each of the one list equals its counterpart in the other.
Sql are_equal(const SqlList& left, const SqlList& right);
Sql are_not_null(const SqlList& values);

// The surrogate key. Where it is a number that rises with each new row, it tells one version from another, and a range
// names the rows that a load added. Otherwise a version is known by its business key and its start.
struct Identity {
    Field column;  // without a name if there is none
    bool is_numbered = true;
    bool is_mapped = false;    // it is among the untracked attributes, but never rewritten
    Sql generator;             // from @Map, if that needs no source row
    SqlList special_keys{-1};  // constants, for the rows that are no members, the unknown member first
    std::vector<int64_t> special_numbers{-1};

    [[nodiscard]] bool exists() const { return !column.name.empty(); }
    [[nodiscard]] bool is(const TableColumn& other) const { return other.name == column.name; }
    [[nodiscard]] Sql in(const Sql& alias) const { return exists() ? column.in(alias) : "NULL"; }
    [[nodiscard]] const Sql& unknown_key() const { return special_keys[0]; }
    // Of a key that is not NULL.
    [[nodiscard]] Sql is_special(const Sql& key) const;
    [[nodiscard]] Sql is_ordinary(const Sql& key) const;
    // As results show it.
    [[nodiscard]] SqlType shown_type() const;
    [[nodiscard]] Sql shown(const Sql& key) const;
};

}  // namespace scd
