#include "tds_gateway/router/call_runner.hpp"

#include "scd_core/sql/quoting.hpp"
#include "scd_core/values/text.hpp"
#include "tds_gateway/catalog/call.hpp"
#include "tds_gateway/tds/values.hpp"

namespace scd::router {
namespace {

constexpr std::string_view inside_openquery =
    "A linked server rolls back whatever OPENQUERY does, so a call that writes is refused there. "
    "Use EXEC [server].[database].scd.<procedure> instead.";

catalog::Call call_of(const ProcedureName& name, std::span<const Actual> arguments) {
    catalog::Call call{.procedure = name.procedure};
    for (const Actual& argument : arguments) {
        call.arguments.push_back({argument.name, argument.value, argument.output});
    }
    return call;
}

catalog::CallContext context_of(const Caller& caller) {
    const auto sees_all = [&caller] {
        return evaluate(caller.backend,
                        "CASE WHEN IS_SRVROLEMEMBER('sysadmin') = 1 THEN 1 "
                        "ELSE HAS_PERMS_BY_NAME(NULL, NULL, 'VIEW SERVER STATE') END") == Value("1");
    };
    return {.warehouse = [&caller]() -> Warehouse& { return caller.backend.warehouse(); },
            .on_step = [](std::string_view /*step*/, const std::string& /*dimension*/) {},
            .status = [&caller, sees_all] { return caller.observer.status(sees_all); }};
}

// Before the call, so that it never succeeds and then fails on a type that no count fits.
void require_room_for_counts(std::span<const Actual> arguments) {
    for (const Actual& argument : arguments) {
        if (argument.output && argument.type.kind != TypeKind::Unknown) {
            tds::fit(int64_t{0}, argument.type);
        }
    }
}

void return_outputs(const std::vector<Value>& outputs, std::span<Actual> arguments) {
    auto next = outputs.begin();
    for (Actual& argument : arguments) {
        if (!argument.output || next == outputs.end()) {
            continue;
        }
        try {
            argument.value = argument.type.kind == TypeKind::Unknown ? *next++ : tds::fit(*next++, argument.type);
        } catch (const Error& error) {
            fail("The call succeeded, but an OUTPUT parameter is too small for its value: {}", error.what());
        }
    }
}

}  // namespace

bool CallRunner::is_foreign(const ProcedureName& name) {
    if (!name.is_call() || !caller_.backend.relays() || catalog::is_built_in(name.procedure)) {
        return false;
    }
    Fragment probe{.sql = fmt::format("DECLARE @database nvarchar(128) = DB_NAME(), @object int = OBJECT_ID({})",
                                      sql::quote_text(name.quoted())),
                   .outputs = {{"@database", nvarchar_type(128)}, {"@object", int_type}}};
    bool foreign = false;
    if (caller_.backend.run(probe, nullptr) == Execution::DescribedOnly) {
        without_format_only(true, [&] { foreign = is_foreign(name); });
    } else if (const auto* object = std::get_if<int64_t>(&probe.outputs[1].value)) {
        in_database(name.database, to_text(probe.outputs[0].value),
                    [&] { foreign = catalog::is_sites_own(name.procedure, *object, context_of(caller_)); });
    }
    return foreign;
}

void CallRunner::run(const ProcedureName& name, std::span<Actual> arguments, const std::string& options) {
    // SSMS's Parse and Estimated Plan buttons, and SET FMTONLY, leave the session in a mode in which nothing runs.
    // Only the warehouse knows that for certain.
    Fragment probe{.sql = options + "DECLARE @database nvarchar(128) = DB_NAME()",
                   .outputs = {{"@database", nvarchar_type(128)}},
                   .scoped = !options.empty()};
    const Execution execution = caller_.backend.run(probe, nullptr);
    if (execution == Execution::Ran) {
        execute(name, arguments, to_text(probe.outputs[0].value));
    } else if (execution == Execution::NotRun) {
        reply_.message(fmt::format("scd.{} was not run, because NOEXEC, PARSEONLY or SHOWPLAN is on.", name.procedure));
    } else {
        const bool is_session_wide = !probe.scoped || is_null(evaluate(caller_.backend, "1"));
        std::vector<Column> columns;
        without_format_only(is_session_wide, [&] { columns = describe(name, arguments); });
        if (!columns.empty()) {
            reply_.result({columns});
        }
    }
}

std::vector<Column> CallRunner::describe(const ProcedureName& name, std::span<const Actual> arguments) {
    std::vector<Column> columns;
    const std::string current = name.database.empty() ? "" : to_text(evaluate(caller_.backend, "DB_NAME()"));
    in_database(name.database, current,
                [&] { columns = catalog::describe_call(call_of(name, arguments), context_of(caller_)); });
    return columns;
}

void CallRunner::execute(const ProcedureName& name, std::span<Actual> arguments, const std::string& current_database) {
    require_room_for_counts(arguments);
    const auto start = std::chrono::steady_clock::now();
    catalog::CallContext context = context_of(caller_);
    auto last_heard = start;
    context.on_run_id = [&](const std::string& run_id) { caller_.observer.run_named(run_id); };
    context.on_step = [&](std::string_view step, const std::string& dimension) {
        caller_.observer.step_began(step);
        if (const auto now = std::chrono::steady_clock::now(); now - last_heard >= caller_.quiet_time) {
            last_heard = now;
            const bool is_named = dimension.empty() || same_name(name.procedure, "Load" + dimension);
            reply_.progress(fmt::format("scd.{}: {}{} (after {} s)", name.procedure, is_named ? "" : dimension + ", ",
                                        step, (now - start) / std::chrono::seconds(1)));
        }
    };
    if (caller_.is_linked_server && tds::split_headers(request_.payload).transaction != 0) {
        context.refuse_writes = inside_openquery;
    }

    catalog::CallResult result;
    caller_.observer.call_began(name.database.empty() ? current_database : name.database, name.procedure);
    try {
        in_database(name.database, current_database,
                    [&] { result = catalog::run_call(call_of(name, arguments), context); });
    } catch (const WarehouseError& failure) {
        caller_.observer.call_ended(&failure);
        // Callers retry on these two numbers.
        if (failure.number == deadlock_error || failure.number == lock_timeout_error) {
            throw;
        }
        throw Error(failure.what());
    } catch (const std::exception& failure) {
        caller_.observer.call_ended(&failure);
        throw;
    }
    caller_.observer.call_ended(nullptr);
    caller_.backend.announce_transaction(reply_);

    return_outputs(result.outputs, arguments);
    for (const std::string& message : result.report.messages) {
        reply_.message(message);
    }
    for (const ResultSet& rows : result.report.results) {
        reply_.result(rows);
    }
}

void CallRunner::without_format_only(bool is_session_wide, const std::function<void()>& work) {
    const auto set_format_only = [&](bool on) {
        Fragment setting{on ? "SET FMTONLY ON" : "SET FMTONLY OFF"};
        caller_.backend.run(setting, nullptr);
    };
    set_format_only(false);
    try {
        work();
    } catch (const Error&) {
        set_format_only(is_session_wide);
        throw;
    }
    set_format_only(is_session_wide);
}

void CallRunner::in_database(const std::string& wanted, const std::string& current, const std::function<void()>& work) {
    if (wanted.empty() || same_name(wanted, current)) {
        work();
        return;
    }
    const auto use = [&](const std::string& database) {
        Fragment statement{"USE " + sql::quote_name(database)};
        caller_.backend.run(statement, nullptr);
    };
    use(wanted);
    try {
        work();
    } catch (const ConnectionLost&) {
        throw;
    } catch (const std::exception&) {
        use(current);
        throw;
    }
    use(current);
}

}  // namespace scd::router
