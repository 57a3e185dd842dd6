#include "scd_core/store/upgrade.hpp"

#include "scd_core/definition/binder.hpp"
#include "scd_core/store/log.hpp"
#include "scd_core/store/side_tables.hpp"
#include "scd_core/store/store_format.hpp"
#include "scd_core/values/text.hpp"

namespace scd {
namespace {

// Empty if its tables are missing or no longer fit. Its next load or definition then refits its side tables.
std::optional<Binding> try_to_bind(Session& session, const Definition& definition) {
    try {
        Problems problems;
        Binding binding = bind(session, definition, problems);
        problems.throw_if_any();
        return binding;
    } catch (const Error& error) {
        if (typeid(error) != typeid(Error)) {
            throw;
        }
        return std::nullopt;
    }
}

void complete_log_of_format_1(Session& session, const Registration& registration, const Binding& binding) {
    // A feed remembered two groups alone, and trusted them until its definition or their types changed.
    PerGroup<std::string> layout = memory_layout(binding);
    layout[Type2] = layout[Type1] = layout[Type0] = no_layout;
    const bool journal_fits = registration.layout.starts_with(journal_layout(binding));
    const Sql is_trusted = "Kind <> 'backfill' AND Revision = " + Sql(journal_fits ? registration.revision : -1);
    sql::Settings columns{{"MemoryLayout", sql::choose(is_trusted, sql::value(join(layout, "")), "NULL")}};
    const Numbers highest = highest_issued(session, binding);
    for (const RoleField& number : binding.numbers()) {
        if (number.spec.is_issued()) {
            columns.push_back({number.spec.log_column, highest[number.role].value()});
        }
    }
    session.execute(sql::update_rows("l", columns, "scd.Loads AS l WHERE DimensionId = " + Sql(registration.id)));
}

void from_format_1(Session& session, Registration registration) {
    revoke_direct_inserts(session, registration.definition);
    if (const std::optional<Binding> binding = try_to_bind(session, registration.definition)) {
        complete_log_of_format_1(session, registration, *binding);
        fit_side_tables(session, *binding, registration, Fit::AllColumns);
        session.execute(
            Sql("UPDATE {memory} SET scd_time = {time} WHERE scd_kind = {forget}",
                {{"memory", memory_of(*binding)}, {"time", time_of_forgetting}, {"forget", EventKind::Forget}}));
    }
    store_registration(session, registration);
    keep_revision(session, registration, std::nullopt);
}

// What each format needs done for a dimension, once the shared tables have its columns.
constexpr std::pair<int64_t, void (*)(Session&, Registration)> steps[] = {{2, from_format_1}};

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
            for (const Registration& registration :
                 format > found ? list_registrations(session) : std::vector<Registration>()) {
                step(session, registration);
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
