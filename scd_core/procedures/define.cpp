#include "scd_core/procedures/define.hpp"

#include "scd_core/definition/binder.hpp"
#include "scd_core/definition/conventions.hpp"
#include "scd_core/definition/rules.hpp"
#include "scd_core/definition/star.hpp"
#include "scd_core/definition/versions.hpp"
#include "scd_core/pipeline/adoption.hpp"
#include "scd_core/pipeline/parents.hpp"
#include "scd_core/pipeline/watermark.hpp"
#include "scd_core/procedures/evolve.hpp"
#include "scd_core/procedures/procedures.hpp"
#include "scd_core/session/transaction_control.hpp"
#include "scd_core/sql/sqlcmd.hpp"
#include "scd_core/store/facts.hpp"
#include "scd_core/store/locks.hpp"
#include "scd_core/store/store_format.hpp"
#include "scd_core/store/succession.hpp"
#include "scd_core/store/upgrade.hpp"
#include "scd_core/values/text.hpp"
#include "scd_core/values/zones.hpp"

namespace scd {
namespace {

struct AlterCall : DefineCall {
    Names reset;

    // Without defaults, it shows which settings were given.
    void declare(Parameters& parameters) {
        DefineCall::declare(parameters);
        parameters["Dimension"].help = "The dimension's name.";
        for (const std::string& name : setting_names()) {
            parameters[name].required = false;
            parameters[name].default_value.clear();
        }
        parameters.add("Reset", reset, "Settings to put back to their defaults, such as Watermark.");
    }

    static std::vector<std::string> setting_names() {
        Definition any;
        Parameters parameters;
        any.declare_first(parameters);
        any.declare_later(parameters);
        std::vector<std::string> names;
        std::ranges::transform(parameters.declared(), std::back_inserter(names), &Parameter::name);
        return names;
    }
};

// What depends on who defines it is settled now, so that it means the same to whoever loads.
void settle_for_any_loader(Definition& definition) {
    std::string& clock = definition.clock;
    clock = contains_name({"LOCAL", "UTC"}, clock) ? to_upper(clock) : windows_zone_name(clock).value_or(clock);
    if (definition.date_order != sql::DateOrder::Unstated) {
        definition.date_format.clear();
    }
}

// Whoever loads may have another default schema.
void note_what_was_found(BoundDimension& bound) {
    Binding& binding = bound.binding;
    Definition& definition = binding.definition;
    const auto qualify = [](Spelled<TableName>& name, const std::optional<Table>& table) {
        if (table) {
            name.meaning = table->name;
            name.text = table->name.quoted();
        }
    };
    qualify(definition.target, binding.target);
    qualify(definition.source, bound.source.table);
    qualify(definition.control_table, binding.control);
    qualify(definition.current_table, binding.current_table);
    definition.has_zoned_source = bound.source.change_time.type.kind == TypeKind::DateTimeOffset;
}

// Each would start versions for the other, load after load.
void refuse_circular_follows(Session& session, const Definition& definition) {
    std::vector<std::string> ancestors;
    const auto add_parents = [&](const Definition& child) {
        for (const Followed& followed : *child.follows) {
            if (!same_name(followed.dimension, child.name) && !contains_name(ancestors, followed.dimension)) {
                ancestors.push_back(followed.dimension);
            }
        }
    };
    add_parents(definition);
    for (size_t next = 0; next < ancestors.size(); ++next) {
        add_parents(require_registration(session, ancestors[next]).definition);
        if (contains_name(ancestors, definition.name)) {
            fail("@Follows: {} already follows {}, so neither could be loaded first.", ancestors[next],
                 definition.name);
        }
    }
}

// To an undo of the parent, a follower's rows are facts.
void note_as_facts(Session& session, const Binding& binding, const Source& source) {
    for (const Parent& parent : source.parents) {
        if (!parent.is_own_dimension) {
            remember_fact(session, require_registration(session, parent.link.follows).id,
                          {{binding.target.name, parent.link.name}});
        }
    }
}

void check_users_sql(const Definition& definition, Problems& problems) {
    problems.guard("AfterLoad", [&] { refuse_transaction_control(definition.after_load); });
    problems.guard(definition.drop_in.parameter, [&] { sql::require_safe_in_script(definition.drop_in->quoted()); });
}

Clock read_clock(Session& session, const Binding& binding) {
    try {
        return {session, binding};
    } catch (const WarehouseError& error) {
        throw WarehouseError(
            error.number,
            fmt::format("@Clock: '{}' is not LOCAL, UTC or a zone's Windows name, such as 'Pacific Standard Time'. {}",
                        binding.definition.clock, error.what()));
    }
}

// Has the warehouse compile what a load would run.
void check_expressions(Session& session, const Reading& reading, Clock& clock) {
    const auto compile = [&](std::string_view what, const Sql& query) {
        try {
            session.describe(query);
        } catch (const WarehouseError& error) {
            throw WarehouseError(error.number, fmt::format("{}: {}", what, error.what()));
        }
    };
    compile("The source cannot be read as the target's types", capture_query(reading, clock));
    for (const ComputedField& field : reading.binding.computed) {
        compile("@Computed " + field.name,
                select(sql::as(field.value(), "computed"), versions_where(reading.binding, {})));
    }
}

bool keeps_ends(const Definition& earlier, const Definition& later) {
    return same_name(*earlier.roles[ValidFrom], *later.roles[ValidFrom]) &&
           same_name(*earlier.roles[ValidTo], *later.roles[ValidTo]) && earlier.end_date == later.end_date &&
           earlier.grain == later.grain && same_name(earlier.control_table.text, later.control_table.text);
}

// `earlier` is the definition that it continues, or empty.
void check_existing_rows(Session& session, const Binding& binding, const Definition& earlier, Instant now,
                         Problems& problems) {
    check_conventions(session, binding, now, problems);
    // Deletes leave gaps that can look like another convention, so ends that loads have written are not judged again.
    if (binding[ValidTo] &&
        !(binding.definition.deletes == Deletes::Close && keeps_ends(earlier, binding.definition))) {
        check_ends(session, binding, problems);
    }
}

void describe_differences(Definition before, const Definition& after, Report& report) {
    before.has_zoned_source = after.has_zoned_source;
    before.extra_types = after.extra_types;
    const Arguments old_settings = before.stored_form();
    const Arguments new_settings = after.stored_form();
    std::map<std::string, Value> all = new_settings.all();
    all.insert(old_settings.all().begin(), old_settings.all().end());
    for (const auto& [name, value] : all) {
        const auto shown = [setting = name](const Arguments& settings) {
            const char* const unset = setting == "DateFormat" ? "'mdy'" : "not set";
            return settings.has(setting) ? "'" + settings.text(setting) + "'" : unset;
        };
        if (shown(old_settings) != shown(new_settings)) {
            report.messages.push_back(fmt::format("{} was {}, and is now {}.",
                                                  name == "DateFormat"    ? "DATEFORMAT"
                                                  : name == "StarColumns" ? "What the * covers"
                                                                          : "@" + name,
                                                  shown(old_settings), shown(new_settings)));
        }
    }
}

void describe_outside_columns(const Binding& binding, Report& report) {
    std::vector<std::string> carried;
    std::vector<std::string> defaulted;
    for (const OutsideField& field : binding.outside_fields()) {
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

std::string next_step(Session& session, const Registration& registration) {
    const char* const state = registration.revision > 1 ? "redefined" : "defined";
    const std::vector<std::string> awaited = Log(session, registration).columns_awaiting_backfill();
    const bool is_ready = awaited.empty() || registration.definition.schema_changes == SchemaChanges::Follow;
    return is_ready ? fmt::format("{0} is {1}. Load it with EXEC scd.Load{0}.", registration.name(), state)
                    : fmt::format("{} is {}. Before its next load, fill {} with scd.BackfillAttribute.",
                                  registration.name(), state, join(awaited, ", "));
}

}  // namespace

Report define_in_transaction(Session& session, const Call& call, Definition given) {
    const bool has_store = upgrade_store(session) > 0;
    given.name = given.name.empty() ? call.dimension : given.name;
    Problems problems = call.unreadable;
    check_settings(given, problems);
    check_users_sql(given, problems);
    if (given.target) {
        lock_target(session, *given.target);
    }
    const std::optional<Registration> earlier = find_registration(session, given.name);
    given.name = earlier ? earlier->name() : given.name;
    given.is_restated = earlier && earlier->definition.is_restated;
    settle_for_any_loader(given);
    Report changes;
    settle_star(session, given, changes);
    if (problems.empty()) {
        follow_source(session, given, changes);
    }
    BoundDimension bound = bind_with_source(session, given, problems);
    if (!bound.source.extras.empty()) {
        given.extra_types = types_of_extras(bound.source, session.dialect());
        bound = bind_with_source(session, given);
    }
    note_what_was_found(bound);
    const Binding& binding = bound.binding;
    bind_parents(session, binding, bound.source);
    refuse_circular_follows(session, binding.definition);
    const Reading reading(binding, bound.source);

    Clock clock = read_clock(session, binding);
    check_tables(binding, clock.now(), problems);
    const bool has_rows = has_versions(session, binding);
    const bool is_successor = earlier && continues(session, earlier->definition, binding);
    const Definition continued = is_successor ? earlier->definition : Definition();
    if (earlier && !is_successor && !call.is_confirmed && Log(session, *earlier).last_id() > 0) {
        problems.add(
            "With another target or business key, {} starts afresh, without its journal and remembered events. To do "
            "that, pass @Confirm = 'Y'.",
            given.name);
    }
    if (has_rows) {
        check_existing_rows(session, binding, continued, clock.now(), problems);
    }
    refuse_shared_current_table(session, binding.definition, problems);
    problems.throw_if_any();
    check_expressions(session, reading, clock);
    if (!call.is_confirmed) {
        guard_existing_rows(session, reading, clock, continued, has_rows, problems);
        problems.throw_if_any();
    }

    Report report{{fmt::format("The definition of {} is sound. It was not stored.", given.name)}};
    if (call.executes()) {
        if (!has_store) {
            extend_store(session, 0);
        }
        if (earlier && !is_successor) {
            forget_dimension(session, *earlier);
        }
        Registration registration = is_successor ? successor_of(session, *earlier, binding, has_rows)
                                                 : Registration{.revision = 1, .definition = binding.definition};
        register_dimension(session, binding, registration, is_successor ? earlier->revision : 0, clock.now());
        note_as_facts(session, binding, bound.source);
        report.messages = {next_step(session, registration)};
    }
    report.messages.insert(report.messages.end(), changes.messages.begin(), changes.messages.end());
    if (earlier) {
        describe_differences(earlier->definition, binding.definition, report);
    }
    describe_outside_columns(binding, report);
    if (std::string obstacle = watermark_obstacle(binding); !obstacle.empty()) {
        report.messages.push_back(std::move(obstacle));
    }
    return report;
}

void keep_up_with_source(Session& session, Registration& registration, Report& report) {
    Definition definition = registration.definition;
    if (!follow_source(session, definition, report)) {
        return;
    }
    const Binding binding = bind_with_source(session, definition).binding;
    const int64_t revision = registration.revision;
    registration = successor_of(session, registration, binding, has_versions(session, binding));
    try {
        register_dimension(session, binding, registration, revision, Clock(session, binding).now());
    } catch (const WarehouseError& error) {
        throw WarehouseError(error.number,
                             fmt::format("The source's columns have changed, and the definition could not follow: {} A "
                                         "member of scd_admin must run EXEC scd.AlterDimension '{}'.",
                                         error.what(), definition.name));
    }
}

void DefineCall::declare(Parameters& parameters) {
    parameters.add("Dimension", dimension, "Its name. scd.Load<name> becomes a procedure.").required();
    definition.declare_first(parameters);
    add_confirm(parameters, "Accept a definition whose loads erase history, or rows of the current table.");
    add_execute(parameters);
    add_lock_timeout(parameters);
    definition.declare_later(parameters);
}

namespace {

Report define(Session& session, const DefineCall& call) {
    return session.transact(call.executes(), [&] {
        Definition definition = call.definition;
        definition.date_format = session.warehouse().callers_date_format();
        return define_in_transaction(session, call, definition);
    });
}

// A list replaces the old one, and whoever meant to add to it would find its other columns under the *.
void refuse_falls_into_star(Session& session, const Definition& earlier, const Definition& later, const Call& call) {
    const std::optional<Group> star = later.star_group();
    if (!star || call.is_confirmed || !later.source) {
        return;
    }
    const std::vector<std::string> covered = columns_for_star(later, require_table(session, *later.source));
    const std::string& starred = later.attributes[*star].parameter;
    Problems problems;
    const auto check = [&](const Names& list) {
        for (const std::string& name : parse_names(list.text)) {
            if (call.given.has(list.parameter) && list.parameter != starred && contains_name(covered, name)) {
                problems.add(
                    "The new @{0} leaves out {1}, so the * in @{2} would cover it. List it again, or pass @Confirm = "
                    "'Y'.",
                    list.parameter, name, starred);
            }
        }
    };
    check(earlier.ignore);
    std::ranges::for_each(earlier.attributes, check);
    problems.throw_if_any();
}

Report alter(Session& session, const AlterCall& call) {
    return session.transact(call.executes(), [&] {
        lock_registry(session);
        const Definition earlier = require_registration(session, call.dimension).definition;
        const std::vector<std::string> names = AlterCall::setting_names();
        for (const std::string& name : *call.reset) {
            if (!contains_name(names, name) || contains_name({"Target", "Source", "BusinessKey"}, name)) {
                fail("@Reset: {} is not a setting that has a default.{}", name, suggestion(name, names));
            }
        }
        Arguments settings = earlier.stored_form();
        for (const std::string& name : names) {
            if (call.given.has(name)) {
                settings.set(name, call.given.value(name));
            } else if (contains_name(*call.reset, name)) {
                settings.erase(name);
            }
        }
        settings.erase("ExtraTypes");
        call.unreadable.throw_if_any();
        const Definition later = Definition::from_stored(earlier.name, settings);
        refuse_falls_into_star(session, earlier, later, call);
        return define_in_transaction(session, call, later);
    });
}

}  // namespace

CoreProcedure alter_procedure() {
    return declare_procedure(
        "AlterDimension", "Changes the settings that are given, keeps the others, and prints the difference.", alter);
}

CoreProcedure define_procedure() {
    return declare_procedure("DefineDimension", "Checks a definition against its tables, and stores or replaces it.",
                             define);
}

}  // namespace scd
