#include "scd_core/load/upgrade.hpp"

#include "scd_core/base/text.hpp"
#include "scd_core/definition/resolve.hpp"
#include "scd_core/definition/side_tables.hpp"
#include "scd_core/definition/store_format.hpp"
#include "scd_core/load/log.hpp"

namespace scd {
namespace {

// Empty if its tables are missing or no longer fit. Its next load or definition then refits its side tables.
std::optional<Dimension> try_to_resolve(Session& session, const StoredDefinition& definition) {
    try {
        Problems problems;
        Dimension dimension = resolve_target(session, definition, problems);
        problems.throw_if_any();
        return dimension;
    } catch (const Error& error) {
        if (typeid(error) != typeid(Error)) {
            throw;
        }
        return std::nullopt;
    }
}

void from_format_1(Session& session, StoredDefinition definition) {
    revoke_direct_inserts(session, definition);
    if (std::optional<Dimension> dimension = try_to_resolve(session, definition)) {
        // A feed remembered these two groups alone, and trusted them until its definition or their types changed.
        PerGroup<std::string> layout = memory_layout(*dimension);
        layout[Type2] = layout[Type1] = layout[Type0] = no_layout;
        const bool journal_fits = definition.layout.starts_with(journal_layout(*dimension));
        session.execute(
            fmt::format("UPDATE scd.Loads SET LastDurableKey = {}, MemoryLayout = CASE WHEN Kind <> 'backfill' AND "
                        "Revision = {} THEN '{}' END "
                        "WHERE DimensionId = {}",
                        highest_durable_key(session, *dimension), journal_fits ? definition.revision : -1,
                        join(layout, ""), definition.id));
        fit_side_tables(session, *dimension, Fit::AllColumns);
        definition = dimension->stored;
    }
    store_definition(session, definition);
    keep_revision(session, definition, std::nullopt);
}

// What each format needs done for a dimension, once the shared tables have its columns.
constexpr std::pair<int64_t, void (*)(Session&, StoredDefinition)> steps[] = {{2, from_format_1}};

}  // namespace

void lock_registry(Session& session) { session.warehouse().lock("scd:definitions"); }

int64_t upgrade_store(Session& session) {
    lock_registry(session);
    const int64_t found = stored_format(session);
    if (found == 0 || found == format_version) {
        return found;
    }
    session.begin_step("upgrade");
    try {
        extend_store(session, found);
        for (const auto& [format, step] : steps) {
            for (const StoredDefinition& definition :
                 format > found ? list_definitions(session) : std::vector<StoredDefinition>()) {
                step(session, definition);
            }
        }
    } catch (const WarehouseError& error) {
        throw WarehouseError(
            error.number,
            fmt::format("The scd tables are in format {} and could not be upgraded to format {}, which a member of "
                        "db_owner does with EXEC scd.Upgrade. {}",
                        found, format_version, error.what()));
    }
    return found;
}

}  // namespace scd
