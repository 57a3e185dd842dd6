#include <algorithm>

#include "scd_core/base/text.hpp"
#include "scd_core/base/zones.hpp"
#include "scd_core/definition/conventions.hpp"
#include "scd_core/definition/rules.hpp"
#include "scd_core/definition/side_tables.hpp"
#include "scd_core/definition/store_format.hpp"
#include "scd_core/definition/syntax.hpp"
#include "scd_core/load/adoption.hpp"
#include "scd_core/load/change.hpp"
#include "scd_core/load/statements.hpp"
#include "scd_core/load/upgrade.hpp"
#include "scd_core/load/watermark.hpp"
#include "scd_core/procedures/procedures.hpp"
#include "scd_core/session/transaction_control.hpp"
#include "scd_core/sql/sqlcmd.hpp"

namespace scd {
namespace {

Arguments definition_in(Session& session, const Arguments& call) {
    Arguments definition;
    for (const auto& [name, value] : call.all()) {
        if (!contains_name({"Dimension", "Confirm", "Execute", "LockTimeoutSeconds"}, name)) {
            definition.set(name, to_text(value));
        }
    }
    const std::string clock = call.text("Clock");
    definition.set("Clock",
                   contains_name({"LOCAL", "UTC"}, clock) ? to_upper(clock) : windows_zone_name(clock).value_or(clock));
    if (const std::string format = session.warehouse().callers_date_format();
        !format.empty() && !call.has("DateOrder")) {
        definition.set(date_format_setting, format);
    }
    return definition;
}

Clock read_clock(Session& session, const Dimension& dimension) {
    try {
        return {session, dimension};
    } catch (const WarehouseError& error) {
        throw WarehouseError(
            error.number,
            fmt::format("@Clock: '{}' is not LOCAL, UTC or a zone's Windows name, such as 'Pacific Standard Time'. {}",
                        dimension.setting("Clock"), error.what()));
    }
}

// Has the warehouse compile what a load would run.
void check_expressions(Session& session, const Dimension& dimension, Clock& clock) {
    const auto compile = [&](std::string_view what, const std::string& query) {
        try {
            session.describe(query);
        } catch (const WarehouseError& error) {
            throw WarehouseError(error.number, fmt::format("{}: {}", what, error.what()));
        }
    };
    compile("The source cannot be read as the target's types", capture_query(dimension, clock));
    for (const ComputedField& field : dimension.computed) {
        compile("@Computed " + field.name,
                fmt::format("SELECT {} AS computed FROM {} AS t", computed_value(field), dimension.versions()));
    }
}

bool same_names(const std::string& left, const std::string& right) {
    const std::vector<std::string> a = parse_names(left);
    const std::vector<std::string> b = parse_names(right);
    return std::equal(a.begin(), a.end(), b.begin(), b.end(), same_name);
}

// False when the log, the journal and the memory would describe other rows. A renamed table is still the same.
bool continues(Session& session, const StoredDefinition& earlier, const Dimension& dimension) {
    const auto old_target = session.warehouse().object_id(parse_table_name(earlier.arguments.text("Target")));
    const std::vector<std::string> old_keys = parse_names(earlier.arguments.text("BusinessKey"));
    const bool keys_were_renamed =
        old_keys.size() == dimension.keys.size() &&
        std::none_of(old_keys.begin(), old_keys.end(), [&](const auto& name) { return dimension.target.find(name); });
    return old_target.value_or(dimension.target.object_id) == dimension.target.object_id &&
           (keys_were_renamed || same_names(earlier.arguments.text("BusinessKey"), dimension.setting("BusinessKey")));
}

bool keeps_ends(const StoredDefinition& earlier, const Dimension& dimension) {
    const auto settings = {"ValidFrom", "ValidTo", "EndDate", "Grain", "ControlTable"};
    return std::all_of(settings.begin(), settings.end(), [&](const char* name) {
        return same_name(earlier.arguments.text(name), dimension.setting(name));
    });
}

// Takes over the earlier definition's identity, and works out what the new one means for the rows that are there.
void succeed(Session& session, const StoredDefinition& earlier, Dimension& dimension, bool has_rows) {
    StoredDefinition& stored = dimension.stored;
    stored.id = earlier.id;
    stored.layout = earlier.layout;
    stored.revision = earlier.revision + static_cast<int>(earlier.arguments.all() != stored.arguments.all());
    if (!has_rows) {
        return;
    }
    const auto was_in = [&](const char* parameter, const Input& input) {
        return contains_name(parse_names(earlier.arguments.text(parameter)), input.name);
    };
    // An overwritten column already holds the source's values, once a load has run.
    const bool has_run =
        latest_entry(session, earlier, fmt::format("Kind = 'load' AND Revision = {}", earlier.revision)).has_value();
    std::vector<std::string> added;
    for (const Input& input : dimension.attributes) {
        const bool was_filled =
            was_in("Type2", input) || (has_run && (was_in("Type1", input) || was_in("Type1Current", input)));
        if (input.group == Type2 && !was_filled) {
            added.push_back(input.name);
        }
    }
    // While nothing is added, a settled column stays listed, so that undoing its backfill makes it awaited again.
    stored.awaited_since = added.empty() ? earlier.awaited_since : last_load_id(session, earlier);
    for (const std::string& column :
         added.empty() ? earlier.awaited_columns : columns_awaiting_backfill(session, earlier)) {
        if (std::ranges::any_of(dimension.inputs_of(Type2),
                                [&](const Input* input) { return same_name(input->name, column); })) {
            added.push_back(column);
        }
    }
    stored.awaited_columns = added;
}

void forget(Session& session, const StoredDefinition& definition) {
    drop_side_tables(session, definition);
    delete_definition(session, definition);
    session.execute(fmt::format("DELETE FROM scd.Facts WHERE DimensionId = {}", definition.id));
}

void store(Session& session, Dimension& dimension, int64_t earlier_revision, Instant now) {
    store_definition(session, dimension.stored);
    if (fit_side_tables(session, dimension, Fit::AllColumns)) {
        dimension.stored.revision = earlier_revision + 1;
        store_definition(session, dimension.stored);
    }
    if (dimension.stored.revision > earlier_revision) {
        keep_revision(session, dimension.stored, now);
    }
}

void describe_differences(const Arguments& before, const Arguments& after, Report& report) {
    std::map<std::string, Value> all = after.all();
    all.insert(before.all().begin(), before.all().end());
    all.erase(zoned_source_setting);
    for (const auto& [name, value] : all) {
        const auto shown = [setting = name](const Arguments& definition) {
            return definition.has(setting) ? "'" + definition.text(setting) + "'" : "not set";
        };
        if (shown(before) != shown(after)) {
            report.messages.push_back(fmt::format("{} was {}, and is now {}.",
                                                  name == date_format_setting ? "DATEFORMAT" : "@" + name,
                                                  shown(before), shown(after)));
        }
    }
}

void describe_outside_columns(const Dimension& dimension, Report& report) {
    std::vector<std::string> carried;
    std::vector<std::string> defaulted;
    for (const OutsideField& field : dimension.outside_fields()) {
        if (field.is_written()) {
            (field.is_carried() ? carried : defaulted).push_back(field.name);
        }
    }
    if (!carried.empty()) {
        report.messages.push_back(fmt::format(
            "Not in the definition, so NULL for a new member and kept from the version before in a new version: {}.",
            join(carried, ", ")));
    }
    if (!defaulted.empty()) {
        report.messages.push_back(fmt::format(
            "Not in the definition, so given the column's default in each new row: {}.", join(defaulted, ", ")));
    }
}

Report define(Session& session, const Arguments& call) {
    const bool has_store = upgrade_store(session) > 0;
    Problems problems;
    check_arguments(call, problems);
    problems.guard("Target", [&] { lock_target(session, call); });
    problems.guard("AfterLoad", [&] { refuse_transaction_control(call.text("AfterLoad")); });
    problems.guard("DropIn", [&] {
        if (call.has("DropIn")) {
            sql::require_safe_in_script(parse_table_name(call.text("DropIn")).quoted());
        }
    });
    const std::optional<StoredDefinition> earlier = find_definition(session, call.text("Dimension"));
    Dimension dimension = resolve(session,
                                  {.name = earlier ? earlier->name : call.text("Dimension"),
                                   .revision = 1,
                                   .arguments = definition_in(session, call)},
                                  problems);
    // Whoever loads may have another default schema.
    dimension.stored.arguments.set("Target", dimension.target.name.quoted());
    dimension.stored.arguments.set("Source", dimension.source);
    for (const auto& [parameter, table] :
         {std::pair("ControlTable", &dimension.control), std::pair("CurrentTable", &dimension.current_table)}) {
        if (*table) {
            dimension.stored.arguments.set(parameter, (*table)->name.quoted());
        }
    }
    if (dimension.change_time && dimension.change_time->type.kind == TypeKind::DateTimeOffset) {
        dimension.stored.arguments.set(zoned_source_setting, "Y");
    }
    Clock clock = read_clock(session, dimension);
    const Instant now = clock.now();
    check_tables(dimension, now, problems);
    const bool has_rows = !session.rows(fmt::format("SELECT TOP (1) 1 FROM {} AS t", dimension.versions())).empty();
    const bool is_successor = earlier && continues(session, *earlier, dimension);
    if (is_successor) {
        succeed(session, *earlier, dimension, has_rows);
    } else if (earlier && last_load_id(session, *earlier) > 0 && !call.yes("Confirm")) {
        problems.add(
            "With another target or business key, {} starts afresh, without its journal and remembered events. To do "
            "that, pass @Confirm = 'Y'.",
            earlier->name);
    }
    if (has_rows) {
        check_conventions(session, dimension, now, problems);
    }
    // Deletes leave gaps that can look like another convention, so ends that loads have written are not judged again.
    if (has_rows && dimension.valid_to &&
        !(is_successor && keeps_ends(*earlier, dimension) && dimension.deletes == Deletes::Close)) {
        check_ends(session, dimension, problems);
    }
    refuse_shared_current_table(session, dimension, problems);
    problems.throw_if_any();
    check_expressions(session, dimension, clock);
    if (!call.yes("Confirm")) {
        guard_existing_rows(session, dimension, is_successor ? earlier->arguments : Arguments(), has_rows, problems);
        problems.throw_if_any();
    }

    const std::string& name = dimension.stored.name;
    Report report;
    if (call.yes("Execute")) {
        if (!has_store) {
            extend_store(session, 0);
        }
        if (earlier && !is_successor) {
            forget(session, *earlier);
        }
        store(session, dimension, is_successor ? earlier->revision : 0, now);
        const std::vector<std::string> awaited = columns_awaiting_backfill(session, dimension.stored);
        report.messages.push_back(
            awaited.empty() ? fmt::format("{0} is defined. Load it with EXEC scd.Load{0}.", name)
                            : fmt::format("{} is defined. Before its next load, fill {} with scd.BackfillAttribute.",
                                          name, join(awaited, ", ")));
    } else {
        report.messages.push_back(fmt::format("The definition of {} is sound. It was not stored.", name));
    }
    if (earlier) {
        describe_differences(earlier->arguments, dimension.stored.arguments, report);
    }
    describe_outside_columns(dimension, report);
    if (std::string obstacle = watermark_obstacle(dimension); !obstacle.empty()) {
        report.messages.push_back(std::move(obstacle));
    }
    return report;
}

}  // namespace

Report define_dimension(Session& session, const Arguments& call) {
    return session.transact(ending_of(call), [&] { return define(session, call); });
}

Report upgrade(Session& session, const Arguments& call) {
    return session.transact(ending_of(call), [&]() -> Report {
        const int64_t found = upgrade_store(session);
        if (found == 0 || found == format_version) {
            return {{found == 0 ? "This database has no scd tables yet."
                                : fmt::format("The scd tables are in format {} already.", found)}};
        }
        return {{fmt::format("The scd tables {} upgraded from format {} to format {}.",
                             call.yes("Execute") ? "are" : "can be", found, format_version)}};
    });
}

Report drop_dimension(Session& session, const Arguments& call) {
    return session.transact(ending_of(call), [&]() -> Report {
        lock_registry(session);
        const StoredDefinition definition = lock_dimension(session, call);
        if (call.yes("Execute")) {
            forget(session, definition);
        }
        return {{fmt::format(
            "The definition of {}, its journal and its remembered events {}. {} and the load log are untouched.",
            definition.name, call.yes("Execute") ? "are dropped" : "would be dropped",
            parse_table_name(definition.arguments.text("Target")).shown())}};
    });
}

}  // namespace scd
