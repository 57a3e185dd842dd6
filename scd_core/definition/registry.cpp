#include "scd_core/definition/registry.hpp"

#include "scd_core/base/text.hpp"
#include "scd_core/definition/store_format.hpp"
#include "scd_core/definition/syntax.hpp"
#include "scd_core/sql/quoting.hpp"

namespace scd {
namespace {

std::vector<StoredDefinition> select_definitions(Session& session, int64_t format, std::string_view condition) {
    std::vector<StoredDefinition> definitions;
    session.query(fmt::format("SELECT DimensionId, Name, Revision, Definition, AwaitedColumns, AwaitedSince, Layout "
                              "FROM scd.Dimensions WHERE {} ORDER BY LowerName",
                              condition),
                  [&](const Row& row) {
                      definitions.push_back({*to_integer(row[0]), to_text(row[1]), *to_integer(row[2]),
                                             read_arguments(to_text(row[3])), parse_names(to_text(row[4])),
                                             *to_integer(row[5]), to_text(row[6]), format});
                  });
    return definitions;
}

std::vector<StoredDefinition> read_definitions(Session& session, std::string_view condition) {
    const int64_t format = stored_format(session);
    return format == 0 ? std::vector<StoredDefinition>() : select_definitions(session, format, condition);
}

// People quote a dimension's name as they would a table's.
std::string plain_name(std::string_view typed) {
    return typed.starts_with('[') && typed.ends_with(']') ? std::string(typed.substr(1, typed.size() - 2))
                                                          : std::string(typed);
}

}  // namespace

std::vector<StoredDefinition> list_definitions(Session& session) { return read_definitions(session, "1 = 1"); }

std::optional<StoredDefinition> find_definition(Session& session, std::string_view name) {
    std::vector<StoredDefinition> found =
        read_definitions(session, "LowerName = " + sql::quote_text(to_lower(plain_name(name))));
    return found.empty() ? std::nullopt : std::optional(std::move(found[0]));
}

StoredDefinition require_definition(Session& session, std::string_view name) {
    if (auto found = find_definition(session, name)) {
        return std::move(*found);
    }
    std::vector<std::string> names;
    for (const StoredDefinition& definition : list_definitions(session)) {
        names.push_back(definition.name);
    }
    fail("No dimension named {} is defined in database {}.{} {}", name, to_text(session.value("SELECT DB_NAME()")),
         suggestion(name, names),
         names.empty() ? "Define it with scd.DefineDimension (scd.SuggestDefinition drafts the call), or check that "
                         "this login is in the role scd_loader or scd_reader."
                       : "EXEC scd.ShowDimensions lists them.");
}

StoredDefinition reread_definition(Session& session, const StoredDefinition& earlier) {
    std::vector<StoredDefinition> found =
        select_definitions(session, earlier.format, fmt::format("DimensionId = {}", earlier.id));
    return !found.empty() && found[0].name == earlier.name ? std::move(found[0])
                                                           : require_definition(session, earlier.name);
}

void store_definition(Session& session, StoredDefinition& definition) {
    if (definition.id == 0) {
        definition.id = 1 + std::max(session.count("SELECT MAX(DimensionId) FROM scd.Revisions"),
                                     session.count("SELECT MAX(DimensionId) FROM scd.Loads"));
    }
    delete_definition(session, definition);
    session.execute(
        fmt::format("INSERT INTO scd.Dimensions (LowerName, DimensionId, Name, Revision, Definition, AwaitedColumns, "
                    "AwaitedSince, Layout, TargetName) "
                    "VALUES ({}, {}, {}, {}, {}, {}, {}, {}, {})",
                    sql::quote_text(to_lower(definition.name)), definition.id, sql::quote_text(definition.name),
                    definition.revision, sql::quote_text(write_arguments(definition.arguments)),
                    sql::quote_text(join(definition.awaited_columns, ", ", sql::quote_name)), definition.awaited_since,
                    sql::quote_text(definition.layout), sql::quote_text(definition.arguments.text("Target"))));
}

void keep_revision(Session& session, const StoredDefinition& definition, std::optional<Instant> now) {
    session.execute(
        fmt::format("INSERT INTO scd.Revisions (DimensionId, Revision, Definition, DefinedAt, LoginName) VALUES ({}, "
                    "{}, {}, {}, {})",
                    definition.id, definition.revision, sql::quote_text(write_arguments(definition.arguments)),
                    sql::literal(to_value(now)), now ? "SUSER_SNAME()" : "NULL"));
}

void delete_definition(Session& session, const StoredDefinition& definition) {
    session.execute(fmt::format("DELETE FROM scd.Dimensions WHERE DimensionId = {}", definition.id));
}

}  // namespace scd
