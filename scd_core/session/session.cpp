#include "scd_core/session/session.hpp"

#include <algorithm>

#include "scd_core/session/transaction_control.hpp"
#include "scd_core/sql/writes.hpp"
#include "scd_core/values/text.hpp"

namespace scd {
namespace {

constexpr std::string_view nothing_written = " Nothing was written.";

// The wait is over by now, so the holder is among the sessions that still have a transaction open.
std::string name_blockers(Session& session) {
    if (!session.dialect().has_logins) {
        return " Another session of the embedded warehouse has a transaction open.";
    }
    const bool lists_locks = !session.dialect().babelfish.hides_open_transactions &&
                             session.number("SELECT HAS_PERMS_BY_NAME(NULL, NULL, 'VIEW SERVER STATE')") == 1;
    const Sql holds_lock = R"(
        session_id IN (SELECT request_session_id FROM sys.dm_tran_locks
            WHERE resource_database_id = DB_ID() AND request_status = 'GRANT'
                AND resource_type IN ('APPLICATION', 'OBJECT')))";
    Value id;
    Value login;
    Value host;
    Value program;
    std::vector<std::string> holders;
    session.each(
        SelectList{{"session_id", &id}, {"login_name", &login}, {"host_name", &host}, {"program_name", &program}}.top(
            5),
        Sql(R"(
            sys.dm_exec_sessions
            WHERE session_id <> @@SPID AND {may_block}
            ORDER BY last_request_start_time)",
            {{"may_block", lists_locks ? holds_lock : "database_id = DB_ID() AND open_transaction_count > 0"}}),
        [&] {
            holders.push_back(fmt::format("session {} (login {}, host {}, program {})", to_text(id), to_text(login),
                                          to_text(host), to_text(program)));
        });
    return holders.empty() ? " The blocker has finished, or this login needs VIEW SERVER STATE to see it."
                           : " The blocker is " + join(holders, " or ") + ".";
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

Sql select(const Sql& columns, const Sql& from) {
    return Sql("SELECT {columns}", {{"columns", columns}}).add_line("FROM " + from);
}

Session::Session(Warehouse& warehouse, StepListener on_step, const SessionSettings& settings)
    : warehouse_(warehouse),
      on_step_(std::move(on_step)),
      patience_(settings.lock_timeout_seconds),
      subject_(settings.subject) {
    for (const auto& [name, label] : {std::pair("@RunID", settings.run_id), std::pair("@TaskID", settings.task_id)}) {
        if (label.size() > longest_label) {
            fail("{} is longer than {} bytes.", name, longest_label);
        }
        declare(name, nvarchar_type(longest_label), label.empty() ? Value() : label);
    }
    if (settings.lists_statements) {
        listed_ = {statement_columns()};
    }
}

std::vector<Column> Session::statement_columns() {
    return {{"step", nvarchar_type(100)},
            {"milliseconds", bigint_type},
            {"rows", bigint_type},
            {"statement", nvarchar_type()}};
}

void Session::run_users_sql(std::string_view parameter, const std::string& sql) {
    begin_step("after load");
    try {
        refuse_transaction_control(sql);
    } catch (const Error& error) {
        fail("{}: {}{}", parameter, error.what(), nothing_written);
    }
    const Witness witness(*this, began_.time_since_epoch().count());
    users_sql_ = UsersSql{std::string(parameter), witness, temporaries_};
    // Inside one more level, a stray COMMIT in a procedure commits nothing.
    const bool nests = dialect().has_savepoints;
    if (nests) {
        warehouse_.run_in_session("BEGIN TRANSACTION");
    }
    const int64_t depth = number("SELECT @@TRANCOUNT");
    try {
        execute(Sql::trusted(sql));
    } catch (const WarehouseError& error) {
        users_sql_->rolled_back = !witness.is_there(*this);
        throw WarehouseError(error.number, fmt::format("{} failed: {}", parameter, error.what()));
    }
    users_sql_->rolled_back = !witness.is_there(*this);
    if (users_sql_->rolled_back || number("SELECT @@TRANCOUNT") != depth) {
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
    part_ = std::move(name);
    started_ = Clock::now();
    steps_.clear();
}

void Session::declare(std::string name, SqlType type, Value value) {
    std::erase_if(variables_, [&](const Variable& variable) { return variable.name == name; });
    variables_.push_back({std::move(name), type, std::move(value)});
}

std::vector<Variable> Session::used_by(std::string_view sql) const {
    std::vector<Variable> used;
    if (sql.contains('@')) {
        const std::string lower = to_lower(sql);
        std::copy_if(variables_.begin(), variables_.end(), std::back_inserter(used),
                     [&](const Variable& each) { return lower.contains(to_lower(each.name)); });
    }
    return used;
}

int64_t Session::run(const Sql& statement, const std::function<int64_t(const std::string& text)>& send) {
    const std::string text = statement.text();
    const Clock::time_point start = Clock::now();
    const int64_t rows = send(text);
    if (listed_) {
        const int64_t taken = std::chrono::round<std::chrono::milliseconds>(Clock::now() - start).count();
        listed_->rows.push_back(
            {part_prefix() + (steps_.empty() ? "prepare" : steps_.back().first), taken, rows, text});
    }
    return rows;
}

int64_t Session::execute(const Sql& statements) {
    return run(statements, [&](const std::string& text) { return warehouse_.execute(text, used_by(text)); });
}

void Session::query(const Sql& query, const RowConsumer& consume) {
    run(query, [&](const std::string& text) {
        int64_t rows = 0;
        warehouse_.query(text, used_by(text), [&](const Row& row) {
            ++rows;
            consume(row);
        });
        return rows;
    });
}

std::vector<Column> Session::describe(const Sql& query) {
    std::vector<Column> columns;
    run(sql::lines({"-- Compiled for its types, and not run.", query}), [&](const std::string& /*listed*/) {
        columns = warehouse_.describe(query.text(), used_by(query.text()));
        return 0;
    });
    return columns;
}

void Session::run_in_session(const Sql& statements) {
    run(statements, [&](const std::string& text) {
        warehouse_.run_in_session(text);
        return 0;
    });
}

Value Session::value(const Sql& query) {
    std::optional<Value> first;
    this->query(query, [&](const Row& row) { first = first.value_or(row.at(0)); });
    return first.value_or(Null());
}

int64_t Session::number(const Sql& query) { return to_integer(value(query)).value_or(0); }

void Session::each(const SelectList& columns, const Sql& from, const std::function<void()>& on_row) {
    query(select(columns.sql(), from), [&](const Row& row) {
        columns.read(row);
        on_row();
    });
}

bool Session::read(const SelectList& columns, const Sql& from) {
    bool is_found = false;
    each(columns, from, [&] { is_found = true; });
    return is_found;
}

int64_t Session::count(const Sql& from) { return number(select("COUNT_BIG(*)", from)); }
bool Session::exists(const Sql& from) { return number(select("TOP (1) 1", from)) == 1; }
std::string Session::database() { return to_text(value("SELECT DB_NAME()")); }

bool Session::is_in_this_database(const TableName& table) {
    return table.database.empty() || same_name(table.database, database());
}

void Session::create_temporary(const Sql& name, const Sql& columns, const Sql& indexed_columns) {
    run_in_session(sql::statements(sql::create_table(name, columns, {"scd_index", indexed_columns}, dialect())) +
                   sql::only_if(dialect().distributes_temporary_tables, " WITH (DISTRIBUTION = ROUND_ROBIN)"));
    temporaries_.push_back(name);
}

void Session::index_temporary(const Sql& name, const Sql& columns) {
    run_in_session(sql::create_index(name, {"scd_index", columns}));
}

void Session::bulk_insert(const Sql& name, std::span<const Column> columns, const RowProducer& produce) {
    run("-- The gateway fills " + name + (dialect().has_bulk_copy ? " by bulk copy." : " by INSERT ... VALUES."),
        [&](const std::string& /*listed*/) {
            int64_t rows = 0;
            const RowProducer counted = [&](Row& row) { return produce(row) && ++rows > 0; };
            if (dialect().has_bulk_copy) {
                warehouse_.bulk_insert(name.text(), columns, counted);
            } else {
                insert_as_constants(warehouse_, name.text(), columns, counted);
            }
            return rows;
        });
}

void Session::drop_temporaries() {
    if (!temporaries_.empty()) {
        run_in_session(sql::statements(
            sql::each(std::exchange(temporaries_, {}), [](const Sql& name) { return "DROP TABLE " + name; })));
    }
}

void Session::drop_temporary(const Sql& name) {
    std::erase(temporaries_, name);
    run_in_session("DROP TABLE " + name);
}

Session Session::impatient() const {
    Session other(warehouse_, {}, {.lock_timeout_seconds = std::min<int64_t>(patience_.count(), 1)});
    other.variables_ = variables_;
    return other;
}

void Session::begin_step(std::string_view name) {
    steps_.emplace_back(name, Clock::now());
    if (on_step_) {
        on_step_(name, part_.empty() ? subject_ : part_);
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
    can_try_again_ = can_try_again_ && callers_survived;
    if (users_sql_ && users_sql_->witness.is_there(*this)) {
        can_try_again_ = false;
        for (const Sql& name : users_sql_->temporaries) {
            run_in_session("DROP TABLE IF EXISTS " + name);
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

Report Session::transact(bool commits, const std::function<Report()>& work) {
    begin_part("");
    temporaries_.clear();
    users_sql_.reset();
    began_ = Clock::now();
    warehouse_.begin(patience_);
    bool committing = false;
    try {
        Report report = work();
        drop_temporaries();
        committing = commits;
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
        throw WarehouseError(error.number, part_prefix() + explain(*this, error) + outcome);
    } catch (const std::exception& error) {
        fail("{}{}{}", part_prefix(), error.what(), abandon(""));
    }
}

}  // namespace scd
