#include <algorithm>

#include "scd_core/embedded/statements/statements.hpp"
#include "scd_core/values/text.hpp"

// The few procedures that a gateway in front of this one calls, and the one that SqlBulkCopy does.
namespace scd::embedded {
namespace {

// The arguments, in the order of the procedure's parameters. One that was left out is NULL.
using Arguments = Row;

int64_t execute_sql(Batch& batch, const Arguments& arguments) {
    constexpr int deepest = 32;  // as on SQL Server
    if (batch.nesting == deepest) {
        reject(217, "Dynamic SQL is nested more than {} levels deep.", deepest);
    }
    Batch callee{batch.session, batch.options, {}, batch.listener, batch.nesting + 1};
    batch.is_in_callee = true;
    in_own_scope(batch.session, batch.options,
                 [&] { run_statements(callee, is_null(arguments[0]) ? "" : to_text(arguments[0])); });
    batch.is_in_callee = false;
    return 0;
}

// The file's one write lock stands for every name.
int64_t get_application_lock(Batch& batch, const Arguments& arguments) {
    constexpr int64_t timed_out = -1;
    constexpr int64_t bad_call = -999;
    const Value& owner = arguments[2];
    if (!same_name(to_text(arguments[1]), "Exclusive") ||
        !(is_null(owner) || same_name(to_text(owner), "Transaction"))) {
        unsupported("an application lock that is not exclusive, or not owned by the transaction");
    }
    if (batch.only_describes() || is_null(arguments[0]) || batch.session.transactions.depth() == 0) {
        return bad_call;
    }
    int64_t outcome = 0;
    in_own_scope(batch.session, batch.options, [&] {
        if (!is_null(arguments[3])) {
            batch.options["LOCK_TIMEOUT"] = to_text(convert(to_text(arguments[3]), varchar_type(), int_type));
            batch.session.database.patience = lock_patience(batch.options);
        }
        try {
            batch.session.transactions.take_write_lock();
        } catch (const WarehouseError& error) {
            if (error.number != lock_timeout) {
                throw;
            }
            outcome = timed_out;
        }
    });
    return outcome;
}

// On the wire, all text has the database's collation.
int64_t list_collations(Batch& batch, const Arguments& arguments) {
    const Bytes wire_collation{0x09, 0x04, 0xD0, 0x00, 0x34};
    const std::string name = to_text(arguments[0]);
    const std::vector<sql::Token> tokens = sql::tokenize(name);
    Cursor cursor(tokens);
    cursor.accept(".");  // before a table that has no schema
    const StoredTable table = batch.session.catalog.table(cursor.table_name());
    batch.listener.columns({{"colid", int_type},
                            {"name", nvarchar_type(128)},
                            {"tds_collation", {TypeKind::Binary, 5}},
                            {"collation", nvarchar_type(128)}});
    int64_t position = 0;
    for (const TableColumn& column : table.columns) {
        const auto if_text = [&](const Value& value) { return column.type.is_text() ? value : Value(); };
        batch.listener.row({++position, column.name, if_text(wire_collation), if_text(column.collation)});
    }
    batch.listener.done(StatementKind::Select, std::nullopt);
    return 0;
}

struct Procedure {
    std::string_view name;
    std::vector<std::string_view> parameters;
    int64_t (*run)(Batch&, const Arguments&);
};

// Takes a name such as sys.sp_executesql or ..sp_executesql.
const Procedure* take_procedure(Cursor& cursor) {
    static const Procedure procedures[] = {
        {"sp_executesql", {"@stmt"}, execute_sql},
        {"sp_getapplock", {"@Resource", "@LockMode", "@LockOwner", "@LockTimeout"}, get_application_lock},
        {"sp_tablecollations_100", {"@object"}, list_collations},
    };
    while (cursor.accept(".")) {
    }
    const std::vector<std::string> parts = sql::take_name(cursor.rest);
    if (parts.empty() || parts.size() > 3 ||
        (parts.size() > 1 && !contains_name({"", "sys", "dbo"}, parts.end()[-2]))) {
        return nullptr;
    }
    const auto* found =
        std::ranges::find_if(procedures, [&](const Procedure& each) { return same_name(each.name, parts.back()); });
    return found == std::end(procedures) ? nullptr : found;
}

// Takes "@name =", if that is next.
std::string_view take_assigned_name(Cursor& cursor) {
    if (cursor.peek().kind != sql::TokenKind::Variable || !cursor.peek(1).is("=")) {
        return "";
    }
    const std::string_view name = cursor.take().text;
    cursor.expect("=");
    return name;
}

Arguments take_arguments(Batch& batch, Cursor& cursor, const Procedure& procedure) {
    const auto& parameters = procedure.parameters;
    Arguments arguments(parameters.size());
    size_t position = 0;
    do {
        if (const std::string_view name = take_assigned_name(cursor); !name.empty()) {
            const auto named = std::ranges::find_if(parameters, [&](auto each) { return same_name(each, name); });
            position = static_cast<size_t>(named - parameters.begin());
        }
        if (position >= parameters.size()) {
            unsupported("{} in a batch with other arguments than {}", procedure.name, join(parameters, ", "));
        }
        arguments[position++] = evaluate(batch, Translator(batch).value(cursor));
    } while (cursor.accept(","));
    cursor.expect_end();
    return arguments;
}

}  // namespace

bool calls_system_procedure(Cursor cursor) {
    take_assigned_name(cursor);
    return take_procedure(cursor) != nullptr;
}

void execute(Batch& batch, Cursor& cursor) {
    const std::string_view status_name = take_assigned_name(cursor);
    Variable* status = status_name.empty() ? nullptr : &batch.variable(status_name);
    const Procedure* procedure = take_procedure(cursor);
    if (procedure == nullptr) {
        unsupported("EXEC statements");
    }
    const int64_t outcome = procedure->run(batch, take_arguments(batch, cursor, *procedure));
    if (status != nullptr) {
        assign(*status, outcome, int_type);
    }
}

void in_own_scope(Session& session, Options& options, const std::function<void()>& work) {
    const Options outer_options = options;
    const auto outer_patience = session.database.patience;
    const int64_t outer_tables = session.catalog.last_temporary_id();
    const auto leave = [&] {
        options = outer_options;
        session.database.patience = outer_patience;
        const std::stop_token watched = std::exchange(session.database.stop, {});
        session.catalog.drop_temporary_tables(outer_tables);
        session.database.stop = watched;
    };
    try {
        work();
    } catch (const Error&) {
        leave();
        throw;
    }
    leave();
}

}  // namespace scd::embedded
