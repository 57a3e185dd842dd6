#include "scd_core/session/session.hpp"

#include <algorithm>

#include "scd_core/base/text.hpp"
#include "scd_core/session/transaction_control.hpp"

namespace scd {
namespace {

constexpr int longest_label = 250;
constexpr std::string_view nothing_written = " Nothing was written.";

// The wait is over by now, so the holder is among the sessions that still have a transaction open.
std::string name_blockers(Session& session) {
    if (session.engine() == Engine::Embedded) {
        return " Another session of the embedded warehouse has a transaction open.";
    }
    const bool lists_locks = !is_null(session.value("SELECT OBJECT_ID('sys.dm_tran_locks')")) &&
                             session.count("SELECT HAS_PERMS_BY_NAME(NULL, NULL, 'VIEW SERVER STATE')") == 1;
    const std::vector<Row> holders = session.rows(fmt::format(
        "SELECT TOP (5) session_id, login_name, host_name, program_name FROM sys.dm_exec_sessions "
        "WHERE session_id <> @@SPID AND {} ORDER BY last_request_start_time",
        lists_locks ? "session_id IN (SELECT request_session_id FROM sys.dm_tran_locks WHERE resource_database_id = "
                      "DB_ID() AND request_status = 'GRANT' AND resource_type IN ('APPLICATION', 'OBJECT'))"
                    : "database_id = DB_ID() AND open_transaction_count > 0"));
    if (holders.empty()) {
        return " The blocker has finished, or this login needs VIEW SERVER STATE to see it.";
    }
    return " The blocker is " +
           join(holders, " or ",
                [](const Row& row) {
                    return fmt::format("session {} (login {}, host {}, program {})", to_text(row[0]), to_text(row[1]),
                                       to_text(row[2]), to_text(row[3]));
                }) +
           ".";
}

std::string explain(Session& session, const WarehouseError& error) {
    const std::string text = std::string(error.what()) + (std::string_view(error.what()).ends_with('.') ? "" : ".");
    if (error.number == lock_timeout_error) {
        return fmt::format("Gave up waiting for a lock. {}{} Try again, or raise @LockTimeoutSeconds.", text,
                           name_blockers(session));
    }
    return error.number == deadlock_error ? "The call was a deadlock victim; run it again. " + text : text;
}

}  // namespace

Session::Session(Warehouse& warehouse, StepListener on_step, const Arguments& call)
    : warehouse_(warehouse), on_step_(std::move(on_step)), patience_(call.integer("LockTimeoutSeconds").value_or(0)) {
    for (const std::string name : {"RunID", "TaskID"}) {
        if (call.text(name).size() > longest_label) {
            fail("@{} is longer than {} bytes.", name, longest_label);
        }
        declare("@" + name, nvarchar_type(longest_label), call.value(name));
    }
}

void Session::run_users_sql(std::string_view parameter, std::string_view sql) {
    begin_step("after load");
    try {
        refuse_transaction_control(sql);
    } catch (const Error& error) {
        fail("{}: {}{}", parameter, error.what(), nothing_written);
    }
    const Witness witness(*this, began_.time_since_epoch().count());
    users_sql_ = UsersSql{std::string(parameter), witness, temporaries_};
    // Inside one more level, a stray COMMIT in a procedure commits nothing.
    const bool nests = engine() != Engine::Fabric;
    if (nests) {
        warehouse_.run_in_session("BEGIN TRANSACTION");
    }
    const int64_t depth = count("SELECT @@TRANCOUNT");
    try {
        execute(sql);
    } catch (const WarehouseError& error) {
        users_sql_->rolled_back = !witness.is_there(*this);
        throw WarehouseError(error.number, fmt::format("{} failed: {}", parameter, error.what()));
    }
    users_sql_->rolled_back = !witness.is_there(*this);
    if (users_sql_->rolled_back || count("SELECT @@TRANCOUNT") != depth) {
        constexpr int unbalanced_transaction = 266;
        throw WarehouseError(
            unbalanced_transaction,
            fmt::format("{} failed: it rolled back, or its BEGIN TRANSACTION and COMMIT statements do not pair up.",
                        parameter));
    }
    if (nests) {
        warehouse_.run_in_session("COMMIT TRANSACTION");
    }
}

void Session::begin_part(std::string name) {
    part_ = name.empty() ? "" : std::move(name) + ": ";
    started_ = Clock::now();
    steps_.clear();
}

void Session::declare(std::string name, SqlType type, Value value) {
    std::erase_if(variables_, [&](const Variable& variable) { return variable.name == name; });
    variables_.push_back({std::move(name), type, std::move(value)});
}

std::vector<Variable> Session::used_by(std::string_view sql) const {
    std::vector<Variable> used;
    if (sql.find('@') != std::string_view::npos) {
        const std::string lower = to_lower(sql);
        std::copy_if(variables_.begin(), variables_.end(), std::back_inserter(used),
                     [&](const Variable& each) { return lower.find(to_lower(each.name)) != std::string::npos; });
    }
    return used;
}

std::vector<Row> Session::rows(std::string_view sql) {
    std::vector<Row> all;
    query(sql, [&](const Row& row) { all.push_back(row); });
    return all;
}

Value Session::value(std::string_view sql) {
    const std::vector<Row> all = rows(sql);
    return all.empty() ? Value() : all[0].at(0);
}

int64_t Session::count(std::string_view sql) { return to_integer(value(sql)).value_or(0); }

void Session::create_temporary(const std::string& name, std::string_view columns) {
    warehouse_.run_in_session(fmt::format("CREATE TABLE {} ({}){}", name, columns,
                                          engine() == Engine::Fabric ? " WITH (DISTRIBUTION = ROUND_ROBIN)" : ""));
    temporaries_.push_back(name);
}

void Session::drop_temporaries() {
    if (!temporaries_.empty()) {
        warehouse_.run_in_session(
            join(std::exchange(temporaries_, {}), "; ", [](const std::string& name) { return "DROP TABLE " + name; }));
    }
}

void Session::begin_step(std::string_view name) {
    steps_.emplace_back(name, Clock::now());
    if (on_step_) {
        on_step_(name);
    }
}

std::string Session::step_times() const {
    std::vector<std::string> times;
    for (size_t i = 0; i < steps_.size(); ++i) {
        const auto taken = (i + 1 < steps_.size() ? steps_[i + 1].second : Clock::now()) - steps_[i].second;
        times.push_back(
            fmt::format("{} {}", steps_[i].first, std::chrono::round<std::chrono::milliseconds>(taken).count()));
    }
    return join(times, ", ");
}

int64_t Session::elapsed_milliseconds() const {
    return std::chrono::round<std::chrono::milliseconds>(Clock::now() - started_).count();
}

std::string Session::abandon(std::string_view if_undone) {
    const bool callers_survived = warehouse_.rollback();
    if (users_sql_ && users_sql_->witness.is_there(*this)) {
        for (const std::string& name : users_sql_->temporaries) {
            warehouse_.run_in_session("DROP TABLE IF EXISTS " + name);
        }
        return fmt::format(" {} committed, so what the call had written until then is kept.{}", users_sql_->parameter,
                           callers_survived ? "" : " Your own transaction was committed as well.");
    }
    const std::string outcome =
        users_sql_ && users_sql_->rolled_back
            ? fmt::format(" The load was rolled back. If {} wrote anything after a ROLLBACK, that is kept.",
                          users_sql_->parameter)
            : std::string(if_undone);
    return outcome + (callers_survived ? "" : " Your own transaction was rolled back as well.");
}

Report Session::transact(Ending ending, const std::function<Report()>& work) {
    begin_part("");
    temporaries_.clear();
    users_sql_.reset();
    began_ = Clock::now();
    warehouse_.begin(patience_);
    bool committing = false;
    try {
        Report report = work();
        drop_temporaries();
        committing = ending == Ending::Commit;
        if (committing) {
            warehouse_.commit();
        } else {
            warehouse_.rollback();
        }
        return report;
    } catch (const ConnectionLost& error) {
        if (committing) {
            throw ConnectionLost(
                fmt::format("{} That was during COMMIT, so the outcome is unknown: EXEC "
                            "scd.ShowLoads lists the load if it was kept. Running it again is safe.",
                            error.what()));
        }
        throw ConnectionLost(
            fmt::format("{} Nothing was written{}.", error.what(),
                        users_sql_ ? ", unless " + users_sql_->parameter + " ended the transaction" : ""));
    } catch (const Cancelled&) {
        warehouse_.rollback();
        throw;
    } catch (const WarehouseError& error) {
        const std::string outcome = abandon(nothing_written);
        throw WarehouseError(error.number, part_ + explain(*this, error) + outcome);
    } catch (const std::exception& error) {
        fail("{}{}{}", part_, error.what(), abandon(""));
    }
}

std::optional<int64_t> to_integer(const Value& value) {
    if (const auto* exact = std::get_if<Decimal>(&value)) {
        return std::stoll(exact->digits);
    }
    return is_null(value) ? std::nullopt : std::optional(std::get<int64_t>(value));
}

std::optional<Instant> to_instant(const Value& value) {
    if (const auto* text = std::get_if<std::string>(&value)) {
        return parse_timestamp(*text).utc();
    }
    return is_null(value) ? std::nullopt : std::optional(std::get<Timestamp>(value).utc());
}

}  // namespace scd
