// The procedures that show what has happened: loads, rejects and failures.
#include "scd_core/definition/binder.hpp"
#include "scd_core/pipeline/undo.hpp"
#include "scd_core/procedures/procedures.hpp"
#include "scd_core/store/facts.hpp"
#include "scd_core/store/side_tables.hpp"
#include "scd_core/store/store_format.hpp"

namespace scd {
namespace {

struct ShowLatestCall : Call {
    int64_t top = 20;

    void declare(Parameters& parameters) {
        parameters.add("Dimension", dimension, "One dimension. By default, all.");
        parameters.add("Top", top, "How many.");
    }
};

struct ShowRejectsCall : Call {
    std::optional<int64_t> load_id;

    void declare(Parameters& parameters) {
        add_dimension(parameters);
        parameters.add("LoadID", load_id, "The load. By default, the latest.");
    }
};

struct ShownColumn {
    const char* name;
    SqlType type;
    const char* value;
    const char* in_format_1 = value;
};

constexpr const char* state_of_load = R"(
    CASE WHEN l.UndoneAt IS NOT NULL THEN 'undone' WHEN l.Kind IN ('erase', 'rename', 'merge') THEN 'final'
        WHEN l.Changed = 0 THEN 'no change' WHEN l.JournalLayout IS NULL THEN 'final' ELSE 'journaled' END)";
constexpr size_t place_of_state = 8;

constexpr ShownColumn log_columns[] = {
    {"dimension", nvarchar_type(128), "d.Name"},
    {"load_id", int_type, "l.LoadId"},
    {"kind", nvarchar_type(10), "CASE WHEN l.Restates = 1 THEN 'restate' ELSE l.Kind END", "l.Kind"},
    {"load_time", datetime2_type, "l.LoadTime"},
    {"new_members", bigint_type, "l.NewMembers"},
    {"new_versions", bigint_type, "l.NewVersions"},
    {"expired_versions", bigint_type, "l.ExpiredVersions"},
    {"type1_updates", bigint_type, "l.Type1Updates"},
    {"state", nvarchar_type(10), state_of_load},
    {"ran_at", datetime2_type, "l.RanAt"},
    {"login_name", nvarchar_type(128), "l.LoginName"},
    {"run_id", nvarchar_type(250), "l.RunID"},
    {"task_id", nvarchar_type(250), "l.TaskID"},
    {"milliseconds", bigint_type, "l.Milliseconds"},
    {"milliseconds_by_step", nvarchar_type(400), "l.Steps"},
    {"rejected_rows", bigint_type, "COALESCE(l.RejectedRows, 0)", "0"},
    {"undone_at", datetime2_type, "l.UndoneAt"},
    {"undone_by", nvarchar_type(128), "l.UndoneBy", "NULL"}};
static_assert(log_columns[place_of_state].value == state_of_load);

constexpr ShownColumn reject_columns[] = {{"load_id", int_type, "l.LoadId"},
                                          {"member", nvarchar_type(), "l.Member"},
                                          {"column_name", nvarchar_type(128), "l.ColumnName"},
                                          {"value", nvarchar_type(), "l.SourceValue"},
                                          {"reason", nvarchar_type(), "l.Reason"}};

constexpr ShownColumn failure_columns[] = {
    {"dimension", nvarchar_type(128), "d.Name"}, {"procedure_name", nvarchar_type(128), "l.ProcedureName"},
    {"failed_at", datetime2_type, "l.FailedAt"}, {"login", nvarchar_type(128), "l.LoginName"},
    {"run_id", nvarchar_type(250), "l.RunID"},   {"error", nvarchar_type(), "l.ErrorText"}};

std::vector<Column> columns_of(std::span<const ShownColumn> shown) {
    std::vector<Column> columns;
    for (const ShownColumn& column : shown) {
        columns.push_back({column.name, column.type});
    }
    return columns;
}

// One of the scd tables, whose rows are aliased l.
struct Listing {
    std::span<const ShownColumn> columns;
    Sql table;
    Sql order;
    int64_t top = std::numeric_limits<int32_t>::max();
    Sql condition;
    int64_t since_format = format_version;
};

ResultSet list_rows(Session& session, const std::vector<Registration>& dimensions, const Listing& listing) {
    ResultSet list{columns_of(listing.columns)};
    if (!dimensions.empty() && dimensions[0].format >= listing.since_format) {
        session.query(Sql(R"(
            SELECT TOP ({top}) {columns}
            FROM {table} AS l
            JOIN scd.Dimensions AS d ON d.DimensionId = l.DimensionId
            WHERE {is_wanted}
            ORDER BY {order})",
                          {{"top", listing.top},
                           {"columns", sql::list(listing.columns, dimensions[0].format == 1 ? &ShownColumn::in_format_1
                                                                                            : &ShownColumn::value)},
                           {"table", listing.table},
                           {"is_wanted",
                            sql::all_of({"l.DimensionId IN " + sql::subquery(sql::list(dimensions, &Registration::id)),
                                         listing.condition})},
                           {"order", listing.order}}),
                      [&](const Row& row) { list.rows.push_back(row); });
    }
    return list;
}

// Runs an undo's own checks. The state stays as it is if they cannot run: a load has the lock, or a right is missing.
void check_undo(Session& session, const Registration& registration, const LogEntry& entry, Value& state) {
    Session aside = session.impatient();
    try {
        aside.transact(/*commits=*/false, [&] {
            const Binding present = bind_visible(aside, registration.definition);
            const auto is_readable = [&](const ColumnReference& fact) { return may_read(aside, fact.table); };
            if (may_use(aside, "Loads", registration.definition) &&
                std::ranges::all_of(known_facts(aside, registration.id, present), is_readable)) {
                const Binding then = binding_for_undo(aside, registration, present, entry);
                const Undo unwritten(aside, registration, then, entry, /*is_confirmed=*/false);
                state = "undoable";
            }
            return Report();
        });
    } catch (const WarehouseError&) {
        return;
    } catch (const Error& error) {
        if (ends_the_call(error)) {
            throw;
        }
        state = "blocked";
    }
}

Report show_loads(Session& session, const ShowLatestCall& call) {
    const std::vector<Registration> dimensions = chosen_registrations(session, call.dimension);
    ResultSet list = list_rows(session, dimensions,
                               {.columns = log_columns,
                                .table = "scd.Loads",
                                .order = call.dimension.empty() ? "l.RanAt DESC, l.LoadId DESC" : "l.LoadId DESC",
                                .top = call.top,
                                .since_format = 1});
    for (const Registration& registration : dimensions) {
        const auto is_journaled = [&](const Row& row) {
            return row[0] == Value(registration.name()) && row[place_of_state] == Value("journaled");
        };
        const auto row = std::ranges::find_if(list.rows, is_journaled);
        if (row == list.rows.end() || registration.format < format_version) {
            continue;
        }
        if (const auto latest = Log(session, registration).latest("Changed = 1");
            latest && to_integer((*row)[1]) == latest->id) {
            check_undo(session, registration, *latest, (*row)[place_of_state]);
        }
    }
    return {.results = {list}};
}

// Their views would show such a login nothing, which would pass for a good night.
void require_rights(Session& session, const char* table, const std::vector<Registration>& dimensions) {
    const auto is_open = [&](const Registration& each) {
        return each.format == 1 || may_use(session, table, each.definition);
    };
    if (!dimensions.empty() && std::ranges::none_of(dimensions, is_open)) {
        fail(
            "{} quote values, so they are shown only to a member of scd_loader that may read and update the "
            "dimension's table.",
            table);
    }
}

Report show_rejects(Session& session, const ShowRejectsCall& call) {
    const Registration registration = require_registration(session, call.dimension);
    require_rights(session, "Rejects", {registration});
    const int64_t load_id =
        call.load_id ? *call.load_id : Log(session, registration).latest("Kind = 'load'").value_or(LogEntry()).id;
    return {.results = {list_rows(session, {registration},
                                  {.columns = reject_columns,
                                   .table = guarded("Rejects", session.dialect()),
                                   .order = "l.Place",
                                   .condition = "l.LoadId = " + Sql(load_id)})}};
}

Report show_failures(Session& session, const ShowLatestCall& call) {
    const std::vector<Registration> dimensions = chosen_registrations(session, call.dimension);
    require_rights(session, "Failures", dimensions);
    return {
        .results = {list_rows(session, dimensions,
                              {failure_columns, guarded("Failures", session.dialect()), "l.FailedAt DESC", call.top})}};
}

}  // namespace

CoreProcedure show_loads_procedure() {
    return declare_procedure("ShowLoads", "Lists the latest loads, with their counts and their time by step.",
                             show_loads, columns_of(log_columns));
}

CoreProcedure show_rejects_procedure() {
    return declare_procedure("ShowRejects", "Lists the rows that a load set aside, by member.", show_rejects,
                             columns_of(reject_columns));
}

CoreProcedure show_failures_procedure() {
    return declare_procedure("ShowFailures", "Lists the latest calls that failed, with their errors.", show_failures,
                             columns_of(failure_columns));
}

}  // namespace scd
