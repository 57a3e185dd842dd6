#include <algorithm>

#include "scd_core/definition/binder.hpp"
#include "scd_core/definition/versions.hpp"
#include "scd_core/pipeline/preview.hpp"
#include "scd_core/procedures/procedures.hpp"
#include "scd_core/values/text.hpp"

namespace scd {
namespace {

struct ShowDimensionsCall : Call {
    void declare(Parameters& parameters) { parameters.add("Dimension", dimension, "One dimension. By default, all."); }
};

struct ShowHistoryCall : Call {
    std::string key;

    void declare(Parameters& parameters) {
        add_dimension(parameters);
        parameters.add("Key", key, "The business key's value, or its values separated by commas.").required();
    }
};

std::vector<Column> dimension_columns() {
    return {{"dimension", nvarchar_type(128)},  {"target", nvarchar_type(400)},
            {"source", nvarchar_type(400)},     {"source_kind", nvarchar_type(10)},
            {"last_load_time", datetime2_type}, {"awaits_backfill", nvarchar_type(4000)},
            {"definition", nvarchar_type()}};
}

std::string call_that_defines(Definition definition) {
    const std::string date_format = std::exchange(definition.date_format, "");
    definition.has_zoned_source = false;
    definition.extra_types.clear();
    definition.star_columns.clear();
    return fmt::format("{}EXEC scd.DefineDimension @Dimension = N'{}', {};",
                       date_format.empty() ? "" : fmt::format("SET DATEFORMAT {}; ", date_format), definition.name,
                       write_arguments(definition.stored_form()));
}

Report show_dimensions(Session& session, const ShowDimensionsCall& call) {
    ResultSet list{dimension_columns()};
    for (const Registration& registration : chosen_registrations(session, call.dimension)) {
        const Definition& definition = registration.definition;
        const Log log(session, registration);
        const std::optional<Instant> last = log.loads_around(last_instant).previous;
        const std::string awaited = join(log.columns_awaiting_backfill(), ", ");
        list.rows.push_back({definition.name, definition.target->shown(), definition.source->shown(),
                             source_kinds.at(static_cast<size_t>(definition.source_kind)), to_value(last),
                             awaited.empty() ? Value() : awaited, call_that_defines(definition)});
    }
    return {.results = {list}};
}

std::vector<Column> history_columns(const Identity& identity) {
    return {{"surrogate_key", identity.shown_type()},
            {"valid_from", datetime2_type},
            {"valid_to", datetime2_type},
            {"state", nvarchar_type(10)},
            {"changes", nvarchar_type()},
            {"load_id", int_type}};
}

Sql state_of_version(const Binding& binding) {
    return Sql(R"(
        CASE WHEN {withdrawn} THEN 'withdrawn'
            WHEN {deleted} THEN 'deleted'
            WHEN {inferred} THEN 'inferred'
            WHEN {current} THEN 'current' ELSE 'closed' END)",
               {{"withdrawn", is_withdrawn(binding, "t")},
                {"deleted", binding.is_set(DeletedFlag, "t")},
                {"inferred", binding.is_set(InferredFlag, "t")},
                {"current", binding.is_current("t")}});
}

// A reader is shown what it may see, masks and all.
Binding bind_for_reading(Session& session, const Registration& registration) {
    Problems problems;
    Binding binding = bind(session, registration.definition, problems);
    problems.throw_if_any();
    return binding;
}

std::vector<Column> describe_history(Session& session, const ShowHistoryCall& call) {
    return history_columns(call.dimension.empty()
                               ? Identity()
                               : bind_for_reading(session, require_registration(session, call.dimension)).identity);
}

Report show_history(Session& session, const ShowHistoryCall& call) {
    const Registration registration = require_registration(session, call.dimension);
    const Binding binding = bind_for_reading(session, registration);
    const std::vector<LogEntry> loads = Log(session, registration).live_entries("LastKey IS NOT NULL");

    Value key;
    std::optional<Instant> start;
    std::optional<Instant> end;
    std::string state;
    Row values;
    Row values_before;
    SelectList columns{{sql::as(binding.identity.shown(binding.identity.in("t")), "scd_key"), &key},
                       {sql::as(binding.plain_time(ValidFrom, "t"), "scd_start"), &start},
                       {binding.plain_time(ValidTo, "t"), &end},
                       {state_of_version(binding), &state}};
    ResultSet history{history_columns(binding.identity)};
    session.each(columns.add_all(readable_attributes(binding), values),
                 versions_where(binding, are_equal(binding.key.in("t"), binding.key.typed("Key", call.key)))
                     .add_line("ORDER BY scd_start, scd_key"),
                 [&] {
                     const auto load = std::ranges::find_if(loads, [&](const LogEntry& each) {
                         return binding.identity.is_numbered && to_integer(key) > each.inserted.above &&
                                to_integer(key) <= each.inserted.last;
                     });
                     // A withdrawn row is no step in the history.
                     const std::string changes =
                         state == "withdrawn" ? ""
                                              : describe_changes(binding, std::exchange(values_before, values), values);
                     history.rows.push_back({key, to_value(start), to_value(end), state, changes,
                                             load == loads.end() ? Value() : load->id});
                 });
    if (history.rows.empty()) {
        return {{fmt::format("{} has no member with the key {}.", registration.name(), shortened(call.key))},
                {history}};
    }
    return {.results = {history}};
}

}  // namespace

CoreProcedure show_dimensions_procedure() {
    return declare_procedure("ShowDimensions", "Lists the definitions, each with the call that would make it again.",
                             show_dimensions, dimension_columns());
}

CoreProcedure show_history_procedure() {
    return declare_procedure("ShowHistory",
                             "Lists one member's versions, with what changed and the load that added each.",
                             show_history, describe_history);
}

}  // namespace scd
