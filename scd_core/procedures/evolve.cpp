#include "scd_core/procedures/evolve.hpp"

#include <algorithm>

#include "scd_core/definition/binder.hpp"
#include "scd_core/definition/star.hpp"
#include "scd_core/procedures/query_aids.hpp"
#include "scd_core/store/schema_change.hpp"
#include "scd_core/store/upgrade.hpp"
#include "scd_core/values/text.hpp"

namespace scd {
namespace {

const Assignment* mapping_of(const Definition& definition, const std::string& name) {
    const auto found =
        std::ranges::find_if(*definition.map, [&](const Assignment& each) { return same_name(each.column, name); });
    return found == definition.map->end() ? nullptr : &*found;
}

// The columns that must hold whatever this one does.
std::vector<std::string> with_copies(const Definition& definition, const std::string& name) {
    std::vector<std::string> names{name};
    for (const Assignments* copies : {&definition.type3, &definition.type6}) {
        for (const Assignment& copy : **copies) {
            if (same_name(bare_name(copy.expression).value_or(""), name)) {
                names.push_back(copy.column);
            }
        }
    }
    return names;
}

void widen_to_source(const Definition& definition, const SourceColumns& source, std::vector<SchemaChange>& changes) {
    std::vector<std::string> inputs = *definition.business_key;
    for (const Names& group : definition.attributes) {
        inputs.insert(inputs.end(), group->begin(), group->end());
    }
    for (const std::string& input : inputs) {
        const TableColumn* column = source.copied_to(input);
        for (const std::string& name :
             column != nullptr ? with_copies(definition, input) : std::vector<std::string>()) {
            std::ranges::for_each(changes, [&](SchemaChange& change) { change.widen(name, column->type); });
        }
    }
}

void apply_changes(Session& session, const Definition& definition, const std::vector<SchemaChange>& changes) {
    const Table& target = changes[0].table();
    const Sql drop_index = changes[0].widens_any_of(*definition.business_key)
                               ? without_index_of_versions(session, definition, target)
                               : Sql();
    SqlList statements{drop_index};
    for (const SchemaChange& change : changes) {
        std::ranges::copy(change.statements(session.dialect()), std::back_inserter(statements));
    }
    statements.push_back(sql::only_if(!drop_index.empty(), index_of_versions(definition)));
    std::erase(statements, Sql());
    try {
        around_query_aids(session, target.name, [&] {
            std::ranges::for_each(statements, [&](const Sql& statement) { session.execute(statement); });
        });
    } catch (const WarehouseError& error) {
        throw WarehouseError(
            error.number,
            fmt::format("The source's columns have changed, and the dimension could not follow. A member of "
                        "scd_admin who may alter its tables can run EXEC scd.AlterDimension '{1}', or first "
                        "this:\n{2};\nThe warehouse said: {0}",
                        error.what(), definition.name, sql::statements(statements).text()));
    }
}

}  // namespace

SourceColumns::SourceColumns(Session& session, const Definition& definition)
    : session_(session), definition_(definition), table_(require_table(session, *definition.source)) {}

const TableColumn* SourceColumns::copied_to(const std::string& name) const {
    const Assignment* mapped = mapping_of(definition_, name);
    return table_.find(mapped == nullptr ? name : name_in_table(mapped->expression, table_).value_or(""));
}

TableColumn SourceColumns::for_target(const std::string& name) const {
    const Assignment* mapped = mapping_of(definition_, name);
    const TableColumn* copied = copied_to(name);
    TableColumn column{{name}};
    if (copied != nullptr || mapped == nullptr) {
        column.type = require_column(table_, copied != nullptr ? copied->name : name).type;
        column.collation = copied->collation;
    } else {
        column.type = session_.describe(select(sql::as(mapped->expression, "mapped"), table_.name)).at(0).type;
    }
    if (column.type.kind == TypeKind::Unknown) {
        fail("The type of {} is not supported. Put it in @Ignore, or convert it in @Map.", name);
    }
    column.type = column.type.kind == TypeKind::RowVersion ? SqlType{TypeKind::Binary, 8} : column.type;
    return column;
}

void settle_star(Session& session, Definition& definition, Report& report) {
    const auto find = [&](const Spelled<TableName>& name) {
        return name ? session.warehouse().find_table(*name) : std::nullopt;
    };
    const std::optional<Table> source = definition.star_group() ? find(definition.source) : std::nullopt;
    const std::optional<Table> target = source ? find(definition.target) : std::nullopt;
    std::vector<std::string> covered = target ? columns_for_star(definition, *source) : std::vector<std::string>();
    std::vector<std::string> lacking;
    std::ranges::copy_if(covered, std::back_inserter(lacking),
                         [&](const std::string& name) { return target->find(name) == nullptr; });
    std::erase_if(covered, [&](const std::string& name) { return contains_name(lacking, name); });
    definition.cover(covered);
    if (!lacking.empty() && definition.schema_changes == SchemaChanges::Keep) {
        report.messages.push_back(
            fmt::format("The * leaves out {}, which {} lacks. @SchemaChanges = 'FOLLOW' adds such columns.",
                        join(lacking, ", "), target->name.shown()));
    }
}

bool follow_source(Session& session, Definition& definition, Report& report) {
    const auto exists = [&](const Spelled<TableName>& name) { return name && session.warehouse().object_id(*name); };
    if (definition.schema_changes == SchemaChanges::Keep || !exists(definition.source) || !exists(definition.target)) {
        return false;
    }
    const SourceColumns source(session, definition);
    std::vector<SchemaChange> changes;
    for (const Spelled<TableName>* table : definition.written_tables()) {
        if (*table) {
            changes.emplace_back(require_table(session, **table));
        }
    }
    std::vector<std::string> covered = parse_names(definition.star_columns);
    const size_t covered_before = covered.size();
    for (const std::string& name :
         definition.star_group() ? columns_for_star(definition, source.table()) : std::vector<std::string>()) {
        if (!contains_name(covered, name)) {
            changes[0].need(source.for_target(covered.emplace_back(name)));
        }
    }
    definition.cover(covered);
    widen_to_source(definition, source, changes);

    const bool alters = !std::ranges::all_of(changes, &SchemaChange::empty);
    if (alters) {
        apply_changes(session, definition, changes);
    }
    for (const SchemaChange& change : changes) {
        if (!change.empty()) {
            report.messages.push_back(
                fmt::format("{} follows its source: {}.", change.table().name.shown(), change.in_words()));
        }
    }
    return alters || covered.size() > covered_before;
}

}  // namespace scd
