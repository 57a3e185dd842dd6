#pragma once

#include "scd_core/definition/binding.hpp"
#include "scd_core/session/session.hpp"

namespace scd {

// An input, as one source supplies it. Its group says how this source changes it.
struct Mapped : Input {
    sql::Operand value;  // over the source's relation; empty if this source does not supply it

    [[nodiscard]] bool is_supplied() const { return !value.sql.empty(); }
    [[nodiscard]] bool is_link() const { return !follows.empty(); }
    [[nodiscard]] bool is_lane() const { return is_sparse || is_link(); }
    // It then rides along with its versions.
    void withhold();
};

// A dimension that one of the source's inputs follows.
struct Parent {
    Input link;
    std::vector<Input> references;  // its business key, among the extras
    Binding binding;
    bool is_own_dimension = false;
};

// Where one run's rows come from. A load reads the definition's source; a backfill reads a table of history; a repair
// and an inference read a query for keys.
struct Source {
    Sql relation;                // what follows FROM
    Table table;                 // empty for a query
    std::vector<Mapped> inputs;  // in the order of Binding::inputs
    std::vector<Mapped> extras;
    std::vector<Parent> parents;  // in the order of their links; bind_parents fills it
    sql::Operand change_time;     // these four are empty if it has none
    sql::Operand end_time;
    sql::Operand watermark;
    Sql delete_when;
    bool skips_deletes = false;
    Sql filter;                // picks one of several extracts
    bool is_restated = false;  // so even under @Deletes = 'IGNORE' it matters which members it lacks
    Sql is_stale;              // of a version, aliased t, that must be written again although nothing in it differs

    // It supplies the key alone, in the query's columns that are named for their slots.
    static Source of_keys(const Binding& binding, const Sql& query);
    // Each input is read as the definition says. bind_source must follow.
    static Source of_table(const Binding& binding, const Table& table);

    [[nodiscard]] std::span<const Mapped> keys() const;
    [[nodiscard]] std::span<const Mapped> attributes() const { return std::span(inputs).subspan(keys().size()); }
    [[nodiscard]] std::vector<const Mapped*> inputs_of(Group group) const;
    [[nodiscard]] std::vector<const Mapped*> captured() const;  // the inputs, then the extras
    [[nodiscard]] std::vector<const Mapped*> lanes() const;
    [[nodiscard]] std::vector<const Mapped*> sequence() const;
    [[nodiscard]] const Mapped& operator[](const Input& input) const;
};

// Checks the source's expressions against its table, and learns their types. Throws unless all is well.
void bind_source(Session& session, const Definition& definition, Source& source, Problems& problems);

// For Definition::extra_types. They are wide, so that widening the source changes nothing.
std::string types_of_extras(const Source& source, const Dialect& dialect);

struct BoundDimension {
    Binding binding;
    Source source;
};

// A definition with its own source. Throws unless all is well, and `problems` is empty.
BoundDimension bind_with_source(Session& session, const Definition& definition, Problems problems = {});

}  // namespace scd
