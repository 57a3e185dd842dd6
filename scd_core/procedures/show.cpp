#include <algorithm>

#include "scd_core/base/text.hpp"
#include "scd_core/definition/conventions.hpp"
#include "scd_core/definition/syntax.hpp"
#include "scd_core/load/log.hpp"
#include "scd_core/load/preview.hpp"
#include "scd_core/procedures/procedures.hpp"
#include "scd_core/sql/quoting.hpp"

namespace scd {
namespace {

// The log's columns, as scd.ShowLoads names them.
const std::vector<std::pair<std::string, Column>>& log_columns() {
    static const std::vector<std::pair<std::string, Column>> columns{
        {"d.Name", {"dimension", nvarchar_type(128)}},
        {"l.LoadId", {"load_id", int_type}},
        {"l.Kind", {"kind", nvarchar_type(10)}},
        {"l.LoadTime", {"load_time", datetime2_type}},
        {"l.NewMembers", {"new_members", bigint_type}},
        {"l.NewVersions", {"new_versions", bigint_type}},
        {"l.ExpiredVersions", {"expired_versions", bigint_type}},
        {"l.Type1Updates", {"type1_updates", bigint_type}},
        {"CASE WHEN l.UndoneAt IS NOT NULL THEN 'undone' WHEN l.Changed = 0 THEN 'no change' WHEN l.JournalLayout IS "
         "NULL THEN 'final' ELSE 'undoable' END",
         {"state", nvarchar_type(10)}},
        {"l.RanAt", {"ran_at", datetime2_type}},
        {"l.LoginName", {"login_name", nvarchar_type(128)}},
        {"l.RunID", {"run_id", nvarchar_type(250)}},
        {"l.TaskID", {"task_id", nvarchar_type(250)}},
        {"l.Milliseconds", {"milliseconds", bigint_type}},
        {"l.Steps", {"milliseconds_by_step", nvarchar_type(400)}}};
    return columns;
}

std::vector<StoredDefinition> chosen_definitions(Session& session, const Arguments& call) {
    return call.has("Dimension") ? std::vector{require_definition(session, call.text("Dimension"))}
                                 : list_definitions(session);
}

std::string is_member(const Dimension& dimension, const std::string& typed) {
    // A key of one column may itself hold commas and quotes.
    const std::vector<Value> values = dimension.keys.size() == 1 ? std::vector<Value>{typed} : parse_constants(typed);
    if (values.size() != dimension.keys.size()) {
        fail("@Key needs one value for each of {}.", join(dimension.keys, ", ", &Input::name));
    }
    size_t next = 0;
    return join(dimension.keys, " AND ", [&](const Input& key) {
        const std::string text = to_text(values[next++]);
        const std::string value = key.type.is_temporal() ? sql::literal(parse_timestamp(text)) : sql::quote_text(text);
        return key.in("t") + " = " +
               (key.type.is_text() ? value : fmt::format("TRY_CAST({} AS {})", value, type_name(key.type)));
    });
}

}  // namespace

std::vector<Column> dimension_list_columns() {
    return {{"dimension", nvarchar_type(128)},  {"target", nvarchar_type(400)},
            {"source", nvarchar_type(400)},     {"source_kind", nvarchar_type(10)},
            {"last_load_time", datetime2_type}, {"awaits_backfill", nvarchar_type(4000)},
            {"definition", nvarchar_type()}};
}

Report show_dimensions(Session& session, const Arguments& call) {
    ResultSet list{dimension_list_columns()};
    for (const StoredDefinition& definition : chosen_definitions(session, call)) {
        Arguments arguments = definition.arguments;
        const std::string date_format = arguments.has(date_format_setting)
                                            ? fmt::format("SET DATEFORMAT {}; ", arguments.text(date_format_setting))
                                            : "";
        arguments.erase(zoned_source_setting);
        arguments.erase(date_format_setting);
        const std::optional<LogEntry> last = latest_entry(session, definition, "Kind = 'load'");
        const std::string awaited = join(columns_awaiting_backfill(session, definition), ", ");
        list.rows.push_back({definition.name, parse_table_name(arguments.text("Target")).shown(),
                             parse_table_name(arguments.text("Source")).shown(), arguments.text("SourceKind"),
                             last ? Timestamp{last->load_time} : Value(), awaited.empty() ? Value() : awaited,
                             fmt::format("{}EXEC scd.DefineDimension @Dimension = N'{}', {};", date_format,
                                         definition.name, write_arguments(arguments))});
    }
    return {.results = {list}};
}

std::vector<Column> load_list_columns() {
    std::vector<Column> columns;
    for (const auto& [sql, column] : log_columns()) {
        columns.push_back(column);
    }
    return columns;
}

Report show_loads(Session& session, const Arguments& call) {
    const std::string ids = join(chosen_definitions(session, call), ", ",
                                 [](const auto& definition) { return std::to_string(definition.id); });
    ResultSet list{load_list_columns()};
    if (!ids.empty()) {
        list.rows = session.rows(
            fmt::format("SELECT TOP ({}) {} FROM scd.Loads AS l JOIN scd.Dimensions AS d ON d.DimensionId = "
                        "l.DimensionId WHERE l.DimensionId IN ({}) ORDER BY {}l.LoadId DESC",
                        call.text("Top"), join(log_columns(), ", ", [](const auto& column) { return column.first; }),
                        ids, call.has("Dimension") ? "" : "l.RanAt DESC, "));
    }
    return {.results = {list}};
}

std::vector<Column> history_columns() {
    return {{"surrogate_key", bigint_type}, {"valid_from", datetime2_type}, {"valid_to", datetime2_type},
            {"state", nvarchar_type(10)},   {"changes", nvarchar_type()},   {"load_id", int_type}};
}

Report show_history(Session& session, const Arguments& call) {
    // A reader is shown what it may see, masks and all.
    Problems problems;
    const Dimension dimension = resolve_target(session, require_definition(session, call.text("Dimension")), problems);
    problems.throw_if_any();
    const std::vector<Row> loads =
        session.rows(fmt::format("SELECT LoadId, KeysAbove, LastKey FROM scd.Loads WHERE DimensionId = {} AND LastKey "
                                 "IS NOT NULL AND UndoneAt IS NULL ORDER BY LoadId DESC",
                                 dimension.stored.id));
    ResultSet history{history_columns()};
    bool is_first = true;
    Row pairs(2 * dimension.attributes.size());
    session.query(
        fmt::format("SELECT {} AS scd_key, {} AS scd_start, {}, CASE WHEN {} THEN 'withdrawn' WHEN {} THEN 'deleted' "
                    "WHEN {} THEN 'inferred' "
                    "WHEN {} THEN 'current' ELSE 'closed' END{} "
                    "FROM {} AS t WHERE {} ORDER BY scd_start, scd_key",
                    dimension.surrogate.in("t"), dimension.plain_time(dimension.valid_from, "t"),
                    dimension.plain_time(dimension.valid_to, "t"), is_withdrawn(dimension, "t"),
                    is_set(dimension.deleted_flag, "t"), is_set(dimension.inferred_flag, "t"),
                    dimension.is_current("t"),
                    join(dimension.attributes, "",
                         [](const Input& input) { return ", " + readable(input.in("t"), input.type); }),
                    dimension.versions(), is_member(dimension, call.text("Key"))),
        [&](const Row& row) {
            // A withdrawn row is no step in the history.
            const bool is_step = to_text(row[3]) != "withdrawn";
            for (size_t i = 0; is_step && i < dimension.attributes.size(); ++i) {
                pairs[2 * i] = std::exchange(pairs[2 * i + 1], row[4 + i]);
            }
            const std::optional<int64_t> key = to_integer(row[0]);
            const auto load = std::ranges::find_if(
                loads, [&](const Row& each) { return key > to_integer(each[1]) && key <= to_integer(each[2]); });
            history.rows.push_back({to_value(key), to_value(to_instant(row[1])), to_value(to_instant(row[2])), row[3],
                                    is_step ? describe_changes(dimension, pairs, std::exchange(is_first, false)) : "",
                                    load == loads.end() ? Value() : (*load)[0]});
        });
    if (history.rows.empty()) {
        return {{fmt::format("{} has no member with the key {}.", dimension.stored.name, shortened(call.text("Key")))},
                {history}};
    }
    return {.results = {history}};
}

}  // namespace scd
