#include "scd_core/definition/side_tables.hpp"

#include <algorithm>

#include "scd_core/base/text.hpp"
#include "scd_core/definition/resolve.hpp"
#include "scd_core/definition/store_format.hpp"
#include "scd_core/sql/quoting.hpp"

namespace scd {
namespace {

TableName side_name(std::string_view kind, const StoredDefinition& definition) {
    return {"", "scd", fmt::format("{}_{}", kind, definition.name)};
}

std::string guarded_name(const std::string& kind, const StoredDefinition& definition, Engine engine) {
    return side_name(engine == Engine::Embedded ? kind : kind + "View", definition).quoted();
}

Field own_column(std::string name, SqlType type, std::string collation = "") {
    return {{{std::move(name), type}, std::move(collation)}};
}

std::string declare(const Field& column) {
    return fmt::format("{} {} NULL", column.quoted(), sql::declaration(column));
}

SqlType time_type(Engine engine) { return {.kind = TypeKind::DateTime2, .scale = engine == Engine::Fabric ? 6 : 7}; }

std::vector<Field> memory_columns(const Dimension& dimension) {
    std::vector<Field> columns{own_column("scd_load", int_type), own_column("scd_kind", int_type),
                               own_column("scd_time", time_type(dimension.engine))};
    for (const Input& key : dimension.keys) {
        columns.push_back(own_column(key.slot, key.type, key.collation));
    }
    for (const Input* input : remembered_inputs(dimension)) {
        columns.push_back(side_column(*input, dimension.engine));
    }
    return columns;
}

std::string layout_of(const std::vector<Field>& columns) {
    std::vector<std::string> declarations;
    std::transform(columns.begin(), columns.end(), std::back_inserter(declarations), declare);
    std::sort(declarations.begin(), declarations.end());
    return fingerprint(join(declarations, ","));
}

void add_unless_present(std::vector<Field>& columns, Field column) {
    if (std::ranges::none_of(columns, [&](const Field& other) { return same_name(other.name, column.name); })) {
        columns.push_back(std::move(column));
    }
}

std::vector<Field> defined_journal_columns(const Dimension& dimension) {
    std::vector<Field> columns{own_column("scd_load", int_type), own_column("scd_image", int_type),
                               own_column("scd_key", bigint_type), own_column("scd_end", time_type(dimension.engine))};
    for (const Field* field : dimension.fields()) {
        columns.push_back(side_column(*field, dimension.engine));
    }
    return columns;
}

std::vector<OutsideField> outside_fields_to_journal(const Dimension& dimension) {
    std::vector<OutsideField> fields = dimension.outside_fields();
    std::erase_if(
        fields, [](const OutsideField& field) { return !field.is_written() || field.type.kind == TypeKind::Unknown; });
    return fields;
}

// Our table or view of that name. A site's own object there is neither used nor dropped.
std::optional<Table> find_own(Session& session, const TableName& name) {
    std::optional<Table> found = session.warehouse().find_table(name);
    return found && found->find("scd_load") != nullptr ? found : std::nullopt;
}

void drop_if_own(Session& session, std::string_view kind, const TableName& name) {
    if (find_own(session, name)) {
        session.execute(fmt::format("DROP {} {}", kind, name.quoted()));
    }
}

void create_table(Session& session, const TableName& name, const std::vector<Field>& columns) {
    require_unused(session, name);
    session.execute(fmt::format("CREATE TABLE {} ({})", name.quoted(), join(columns, ", ", declare)));
}

void create_guard_view(Session& session, const Dimension& dimension, const std::string& kind) {
    const TableName name = side_name(kind + "View", dimension.stored);
    require_unused(session, name);
    const std::string view = fmt::format("CREATE VIEW {} AS SELECT * FROM {} WHERE {} WITH CHECK OPTION", name.quoted(),
                                         side_name(kind, dimension.stored).quoted(),
                                         may_load(sql::quote_text(dimension.target.name.quoted())));
    session.execute("EXEC sp_executesql " + sql::quote_text(view));
    session.execute(fmt::format("GRANT SELECT, INSERT, UPDATE, DELETE ON {} TO scd_loader", name.quoted()));
}

std::vector<Field> missing_from(const std::optional<Table>& table, std::vector<Field> columns) {
    std::erase_if(columns, [&](const Field& column) { return table && table->find(column.name) != nullptr; });
    return columns;
}

// Columns are only ever added, so older images stay whole.
void fit_journal(Session& session, const TableName& name, bool exists, const std::vector<Field>& missing) {
    if (!exists) {
        create_table(session, name, missing);
    } else if (!missing.empty()) {
        session.execute(fmt::format("ALTER TABLE {} ADD {}", name.quoted(), join(missing, ", ", declare)));
    }
}

// The key's types may have changed, so the table is built anew around its rows. It keeps the columns that it had.
void fit_memory(Session& session, const Dimension& dimension, const std::optional<Table>& existing) {
    const TableName name = side_name("Memory", dimension.stored);
    std::vector<Field> columns = memory_columns(dimension);
    std::vector<Field> kept;
    if (existing) {
        for (const TableColumn& column : existing->columns) {
            add_unless_present(columns, own_column(column.name, column.type));
        }
        std::ranges::copy_if(columns, std::back_inserter(kept),
                             [&](const Field& column) { return existing->find(column.name); });
    }
    const std::string list = join(kept, ", ", &Field::quoted);
    if (existing) {
        session.create_temporary("#scd_memory", join(kept, ", ", declare));
        session.execute(fmt::format("INSERT INTO #scd_memory ({0}) SELECT {0} FROM {1}", list, name.quoted()));
        session.execute("DROP TABLE " + name.quoted());
    }
    create_table(session, name, columns);
    if (existing) {
        session.execute(fmt::format("INSERT INTO {1} ({0}) SELECT {0} FROM #scd_memory", list, name.quoted()));
        session.drop_temporaries();
    }
    if (dimension.can_index_key()) {
        session.execute(fmt::format("CREATE INDEX IX_Memory_{} ON {} ({})", dimension.stored.id, name.quoted(),
                                    dimension.slot_list("")));
    }
}

void drop_guard_views(Session& session, const StoredDefinition& definition) {
    drop_if_own(session, "VIEW", side_name("JournalView", definition));
    drop_if_own(session, "VIEW", side_name("MemoryView", definition));
}

}  // namespace

std::string journal_of(const StoredDefinition& definition, Engine engine) {
    return guarded_name("Journal", definition, engine);
}
std::string memory_of(const StoredDefinition& definition, Engine engine) {
    return guarded_name("Memory", definition, engine);
}

Field side_column(const OutsideField& field, Engine engine) {
    return side_column(TableColumn{{field.exposed, field.type}}, engine);
}

Field side_column(const TableColumn& field, Engine engine) {
    SqlType type = field.type;
    if (type.is_text()) {
        const bool is_short = type.length > 0 && type.length <= 4000;
        type = engine == Engine::Fabric ? SqlType{TypeKind::VarChar, is_short ? 8000 : max_length}
                                        : nvarchar_type(is_short ? 4000 : max_length);
    } else if (type.is_integer()) {
        type = bigint_type;
    } else if (type.kind == TypeKind::VarBinary && type.length != max_length) {
        type.length = 8000;
    }
    const std::string name = to_lower(field.name);
    std::string readable;
    std::copy_if(name.begin(), name.end(), std::back_inserter(readable),
                 [](char c) { return (c >= 'a' && c <= 'z') || (c >= '0' && c <= '9'); });
    return own_column(fmt::format("{}_{}", readable.substr(0, 40), fingerprint(name + " " + type_name(type))), type);
}

std::vector<const Input*> remembered_inputs(const Dimension& dimension) {
    const std::vector<const Input*> inputs = dimension.inputs();
    return {dimension.is_feed ? inputs.begin() + std::ssize(dimension.keys) : inputs.end(), inputs.end()};
}

PerGroup<std::string> memory_layout(const Dimension& dimension) {
    PerGroup<std::string> layout;
    for (const Group group : all_groups) {
        std::vector<Field> columns;
        for (const Input* input : dimension.inputs_of(group)) {
            columns.push_back(side_column(*input, dimension.engine));
        }
        layout[group] = dimension.is_feed ? layout_of(columns) : no_layout;
    }
    return layout;
}

std::vector<Field> journaled_mirror_columns(const Dimension& dimension) {
    std::vector<Field> columns;
    for (const TableColumn& column :
         dimension.current_table ? dimension.current_table->columns : std::vector<TableColumn>()) {
        if (!column.generated && column.type.kind != TypeKind::Unknown) {
            columns.push_back({column, false, column.name});
        }
    }
    return columns;
}

std::vector<Field> journal_columns(const Dimension& dimension, const std::vector<Field>& of_mirror,
                                   const std::vector<OutsideField>& outside) {
    std::vector<Field> columns = defined_journal_columns(dimension);
    for (const Field& column : of_mirror) {
        add_unless_present(columns, side_column(column, dimension.engine));
    }
    for (const OutsideField& field : outside) {
        add_unless_present(columns, side_column(field, dimension.engine));
    }
    return columns;
}

std::string journal_layout(const Dimension& dimension) { return layout_of(defined_journal_columns(dimension)); }

bool fit_side_tables(Session& session, Dimension& dimension, Fit fit) {
    const std::vector<Field> of_mirror = journaled_mirror_columns(dimension);
    const std::string of_memory = layout_of(memory_columns(dimension));
    const std::string layout =
        fmt::format("{} {} {} {}", format_version, layout_of(journal_columns(dimension, of_mirror, {})),
                    fingerprint(to_lower(dimension.target.name.quoted())), of_memory);
    const bool is_same = layout == dimension.stored.layout;
    if (is_same && fit == Fit::DefinedColumns) {
        return false;
    }
    const auto find_earlier = [&](const TableName& name) {
        return dimension.stored.layout.empty() ? std::nullopt : find_own(session, name);
    };
    const TableName journal_name = side_name("Journal", dimension.stored);
    const std::optional<Table> journal = find_earlier(journal_name);
    const std::vector<Field> missing = missing_from(
        journal,
        journal_columns(dimension, of_mirror,
                        fit == Fit::AllColumns ? outside_fields_to_journal(dimension) : std::vector<OutsideField>()));
    if (is_same && missing.empty()) {
        return false;
    }
    if (!dimension.stored.layout.empty()) {
        drop_guard_views(session, dimension.stored);
    }
    fit_journal(session, journal_name, journal.has_value(), missing);
    if (!dimension.stored.layout.ends_with(of_memory)) {
        fit_memory(session, dimension, find_earlier(side_name("Memory", dimension.stored)));
    }
    if (dimension.engine != Engine::Embedded) {
        create_guard_view(session, dimension, "Journal");
        create_guard_view(session, dimension, "Memory");
    }
    dimension.stored.layout = layout;
    return !is_same;
}

std::vector<OutsideField> journaled_outside_fields(Session& session, const Dimension& dimension) {
    std::vector<OutsideField> fields = outside_fields_to_journal(dimension);
    if (!fields.empty()) {
        const Table journal = require_table(session, journal_of(dimension.stored, dimension.engine));
        std::erase_if(fields, [&](const OutsideField& field) {
            return journal.find(side_column(field, dimension.engine).name) == nullptr;
        });
    }
    return fields;
}

void revoke_direct_inserts(Session& session, const StoredDefinition& definition) {
    for (const std::string_view kind : {"Journal", "Memory"}) {
        if (const TableName name = side_name(kind, definition);
            session.engine() != Engine::Embedded && find_own(session, name)) {
            session.execute(fmt::format("REVOKE INSERT ON {} FROM scd_loader", name.quoted()));
        }
    }
}

void drop_side_tables(Session& session, const StoredDefinition& definition) {
    drop_guard_views(session, definition);
    drop_if_own(session, "TABLE", side_name("Journal", definition));
    drop_if_own(session, "TABLE", side_name("Memory", definition));
}

}  // namespace scd
