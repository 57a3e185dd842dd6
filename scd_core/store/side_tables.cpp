#include "scd_core/store/side_tables.hpp"

#include <algorithm>

#include "scd_core/definition/binder.hpp"
#include "scd_core/store/schema_change.hpp"
#include "scd_core/store/store_format.hpp"
#include "scd_core/values/text.hpp"

namespace scd {
namespace {

TableName side_name(std::string_view kind, const Definition& definition) {
    return {"", "scd", fmt::format("{}_{}", kind, definition.name)};
}

TableName guarded_name(const std::string& kind, const Binding& binding) {
    return side_name(binding.dialect.has_logins ? kind + "View" : kind, binding.definition);
}

Field own_column(std::string name, SqlType type, std::string collation = "") {
    return {{{std::move(name), type}, std::move(collation)}};
}

Sql declare(const Field& column) { return sql::declaration(column.quoted(), column); }

std::vector<Field> memory_columns(const Binding& binding) {
    std::vector<Field> columns{own_column("scd_load", int_type), own_column("scd_kind", int_type),
                               own_column("scd_time", binding.dialect.finest_time())};
    for (const Input& key : binding.key) {
        columns.push_back(own_column(key.slot.text(), key.type, key.collation));
    }
    for (const Input* input : remembered_inputs(binding)) {
        columns.push_back(side_column(*input, binding.dialect));
    }
    if (remembers_ends(binding)) {
        columns.push_back(own_column("scd_end", binding.dialect.finest_time()));
    }
    return columns;
}

// Stored layouts depend on this spelling.
std::string layout_of(const std::vector<Field>& columns) {
    std::vector<std::string> declarations;
    std::ranges::transform(columns, std::back_inserter(declarations),
                           [](const Field& column) { return declare(column).text(); });
    std::ranges::sort(declarations);
    return fingerprint(join(declarations, ","));
}

void add_unless_present(std::vector<Field>& columns, Field column) {
    if (std::ranges::none_of(columns, [&](const Field& other) { return same_name(other.name, column.name); })) {
        columns.push_back(std::move(column));
    }
}

std::vector<Field> defined_journal_columns(const Binding& binding) {
    std::vector<Field> columns{own_column("scd_load", int_type), own_column("scd_image", int_type),
                               own_column("scd_key", bigint_type),
                               own_column("scd_end", binding.dialect.finest_time())};
    if (!binding.identity.is_numbered) {
        columns.push_back(own_column("scd_start", binding.dialect.finest_time()));
    }
    for (const Field* field : binding.fields()) {
        columns.push_back(side_column(*field, binding.dialect));
    }
    return columns;
}

std::vector<OutsideField> outside_fields_to_journal(const Binding& binding) {
    std::vector<OutsideField> fields = binding.outside_fields();
    std::erase_if(
        fields, [](const OutsideField& field) { return !field.is_written() || field.type.kind == TypeKind::Unknown; });
    return fields;
}

// Our table or view of that name. A site's own object there is neither used nor dropped.
std::optional<Table> find_own(Session& session, const TableName& name) {
    std::optional<Table> found = session.warehouse().find_table(name);
    return found && found->find("scd_load") != nullptr ? found : std::nullopt;
}

void drop_if_own(Session& session, const Sql& kind, const TableName& name) {
    if (find_own(session, name)) {
        session.execute("DROP " + kind + " " + name);
    }
}

void add_missing(Session& session, SchemaChange change, const std::vector<Field>& columns) {
    for (const Field& column : columns) {
        change.need({{column.name, column.type}, column.collation});
    }
    change.apply(session);
}

void create_table(Session& session, const TableName& name, const std::vector<Field>& columns,
                  const sql::NewIndex& index) {
    require_unused(session, name);
    add_missing(session, SchemaChange(name, index), columns);
}

void create_guard_view(Session& session, const Binding& binding, const std::string& kind) {
    const TableName name = guarded_name(kind, binding);
    require_unused(session, name);
    session.execute(sql::in_own_batch(Sql(R"(
        CREATE VIEW {view} AS
        SELECT * FROM {table}
        WHERE {may_load}
        WITH CHECK OPTION)",
                                          {{"view", name},
                                           {"table", side_name(kind, binding.definition)},
                                           {"may_load", may_load(sql::value(binding.target.name.quoted()))}})));
    session.execute(Sql("GRANT SELECT, INSERT, UPDATE, DELETE ON {view} TO scd_loader", {{"view", name}}));
}

std::vector<Field> missing_from(const std::optional<Table>& table, std::vector<Field> columns) {
    std::erase_if(columns, [&](const Field& column) { return table && table->find(column.name) != nullptr; });
    return columns;
}

// The key's types may have changed, so the table is built anew around its rows. It keeps the columns that it had.
void fit_memory(Session& session, const Binding& binding, int64_t dimension_id, const std::optional<Table>& existing) {
    const TableName name = side_name("Memory", binding.definition);
    std::vector<Field> columns = memory_columns(binding);
    sql::Settings copied;
    if (existing) {
        for (const TableColumn& column : existing->columns) {
            add_unless_present(columns, own_column(column.name, column.type));
        }
        std::vector<Field> kept = columns;
        std::erase_if(kept, [&](const Field& column) { return existing->find(column.name) == nullptr; });
        for (const Field& column : kept) {
            copied.push_back({column.quoted(), column.quoted()});
        }
        session.create_temporary("#scd_memory", declarations_of(kept));
        session.execute(sql::insert_rows("#scd_memory", copied, name));
        session.execute("DROP TABLE " + Sql(name));
    }
    // A feed seeks its members' events. A snapshot has about one narrow row for each member, and can scan them.
    const Dialect& dialect = binding.dialect;
    const bool is_sought = !binding.definition.is_snapshot() || !dialect.hashes_joins;
    const bool is_indexed = binding.key.can_be_indexed() && (is_sought || dialect.clusters_tables);
    create_table(
        session, name, columns,
        {"IX_Memory_" + Sql(dimension_id), sql::only_if(is_indexed, binding.key.slots() + ", scd_time"), !is_sought});
    if (existing) {
        session.execute(sql::insert_rows(name, copied, "#scd_memory"));
        session.drop_temporaries();
    }
}

void drop_guard_views(Session& session, const Definition& definition) {
    drop_if_own(session, "VIEW", side_name("JournalView", definition));
    drop_if_own(session, "VIEW", side_name("MemoryView", definition));
}

}  // namespace

TableName journal_of(const Binding& binding) { return guarded_name("Journal", binding); }
TableName memory_of(const Binding& binding) { return guarded_name("Memory", binding); }

Sql declarations_of(const std::vector<Field>& columns) { return sql::list(columns, declare); }

Field side_column(const OutsideField& field, const Dialect& dialect) {
    return side_column(TableColumn{{field.exposed, field.type}}, dialect);
}

Field side_column(const TableColumn& field, const Dialect& dialect) {
    constexpr size_t most_letters = 40;
    SqlType type = field.type;
    if (type.is_text()) {
        type = dialect.wide_text(type.length > 0 && type.length <= 4000 ? 4000 : max_length);
    } else if (type.is_integer()) {
        type = bigint_type;
    } else if (type.kind == TypeKind::VarBinary && type.length != max_length) {
        type.length = 8000;
    }
    return own_column(fmt::format("{}_{}", plain_letters(field.name).substr(0, most_letters),
                                  fingerprint(to_lower(field.name) + " " + type_name(type))),
                      type);
}

std::vector<const Input*> remembered_inputs(const Binding& binding) {
    std::vector<const Input*> inputs = binding.captured();
    std::erase_if(inputs, [&](const Input* input) { return input->is_key || !binding.definition.is_feed(); });
    return inputs;
}

bool remembers_ends(const Binding& binding) { return binding.definition.is_feed() && binding.definition.end_time; }

PerGroup<std::string> memory_layout(const Binding& binding) {
    PerGroup<std::string> layout;
    for (const Group group : all_groups) {
        std::vector<Field> columns;
        for (const Input* input : binding.inputs_of(group)) {
            columns.push_back(side_column(*input, binding.dialect));
            // A NULL that was remembered under another rule meant something else.
            columns.back().name += input->is_sparse ? " sparse" : "";
        }
        for (const Input& extra : binding.extras) {
            if (group == Type2 && !extra.finds.empty()) {
                columns.push_back(side_column(extra, binding.dialect));
            }
        }
        layout[group] = binding.definition.is_feed() ? layout_of(columns) : no_layout;
    }
    return layout;
}

std::vector<Field> journaled_mirror_columns(const Binding& binding) {
    std::vector<Field> columns;
    for (const TableColumn& column :
         binding.current_table ? binding.current_table->columns : std::vector<TableColumn>()) {
        if (!column.generated && column.type.kind != TypeKind::Unknown) {
            columns.push_back({column, false, column.name});
        }
    }
    return columns;
}

std::vector<Field> journal_columns(const Binding& binding, const std::vector<Field>& of_mirror,
                                   const std::vector<OutsideField>& outside) {
    std::vector<Field> columns = defined_journal_columns(binding);
    for (const Field& column : of_mirror) {
        add_unless_present(columns, side_column(column, binding.dialect));
    }
    for (const OutsideField& field : outside) {
        add_unless_present(columns, side_column(field, binding.dialect));
    }
    return columns;
}

std::string journal_layout(const Binding& binding) { return layout_of(defined_journal_columns(binding)); }

bool fit_side_tables(Session& session, const Binding& binding, Registration& registration, Fit fit) {
    const Definition& definition = binding.definition;
    const std::vector<Field> of_mirror = journaled_mirror_columns(binding);
    const std::string of_memory = layout_of(memory_columns(binding));
    const std::string layout =
        fmt::format("{} {} {} {}", format_version, layout_of(journal_columns(binding, of_mirror, {})),
                    fingerprint(to_lower(binding.target.name.quoted())), of_memory);
    const bool is_same = layout == registration.layout;
    if (is_same && fit == Fit::DefinedColumns) {
        return false;
    }
    const bool is_first = registration.layout.empty();
    const TableName journal_name = side_name("Journal", definition);
    const std::optional<Table> journal = is_first ? std::nullopt : find_own(session, journal_name);
    const std::vector<Field> missing = missing_from(
        journal,
        journal_columns(binding, of_mirror,
                        fit == Fit::AllColumns ? outside_fields_to_journal(binding) : std::vector<OutsideField>()));
    if (is_same && missing.empty()) {
        return false;
    }
    if (!is_first) {
        drop_guard_views(session, definition);
    }
    // Columns are only ever added, so older images stay whole.
    if (journal) {
        add_missing(session, SchemaChange(*journal), missing);
    } else {
        create_table(
            session, journal_name, missing,
            {"IX_Journal_" + Sql(registration.id), sql::only_if(binding.dialect.clusters_tables, "scd_load"), true});
    }
    if (!registration.layout.ends_with(of_memory)) {
        fit_memory(session, binding, registration.id,
                   is_first ? std::nullopt : find_own(session, side_name("Memory", definition)));
    }
    if (binding.dialect.has_logins) {
        create_guard_view(session, binding, "Journal");
        create_guard_view(session, binding, "Memory");
    }
    registration.layout = layout;
    return !is_same;
}

std::vector<OutsideField> journaled_outside_fields(Session& session, const Binding& binding) {
    std::vector<OutsideField> fields = outside_fields_to_journal(binding);
    if (!fields.empty()) {
        const Table journal = require_table(session, journal_of(binding));
        std::erase_if(fields, [&](const OutsideField& field) {
            return journal.find(side_column(field, binding.dialect).name) == nullptr;
        });
    }
    return fields;
}

void revoke_direct_inserts(Session& session, const Definition& definition) {
    for (const std::string_view kind : {"Journal", "Memory"}) {
        if (const TableName name = side_name(kind, definition);
            session.dialect().has_logins && find_own(session, name)) {
            session.execute(Sql("REVOKE INSERT ON {table} FROM scd_loader", {{"table", name}}));
        }
    }
}

void drop_side_tables(Session& session, const Definition& definition) {
    drop_guard_views(session, definition);
    drop_if_own(session, "TABLE", side_name("Journal", definition));
    drop_if_own(session, "TABLE", side_name("Memory", definition));
}

}  // namespace scd
