#pragma once

#include <chrono>

#include "scd_core/base/arguments.hpp"
#include "scd_core/base/error.hpp"
#include "scd_core/base/report.hpp"
#include "scd_core/session/witness.hpp"
#include "scd_core/warehouse/warehouse.hpp"

namespace scd {

// One call's use of a warehouse: its variables, its temporary tables and the time that its steps take.
class Session {
public:
    // Takes @RunID, @TaskID and @LockTimeoutSeconds from the call's arguments.
    Session(Warehouse& warehouse, StepListener on_step, const Arguments& call);

    [[nodiscard]] Warehouse& warehouse() const { return warehouse_; }
    [[nodiscard]] Engine engine() const { return warehouse_.engine(); }

    // Later SQL may use the variable.
    void declare(std::string name, SqlType type, Value value);

    int64_t execute(std::string_view sql) { return warehouse_.execute(sql, used_by(sql)); }
    void query(std::string_view sql, const RowConsumer& consume) { warehouse_.query(sql, used_by(sql), consume); }
    std::vector<Column> describe(std::string_view sql) { return warehouse_.describe(sql, used_by(sql)); }
    std::vector<Row> rows(std::string_view sql);
    // The first value of the first row, or NULL.
    Value value(std::string_view sql);
    int64_t count(std::string_view sql);

    // Runs SQL from a definition or an argument, and names the parameter if it fails or ends the transaction.
    void run_users_sql(std::string_view parameter, std::string_view sql);

    // The table is dropped when the transaction ends.
    void create_temporary(const std::string& name, std::string_view columns);
    void drop_temporaries();

    // Starts the timing afresh for one part of a call. An error will name the part.
    void begin_part(std::string name);
    void begin_step(std::string_view name);
    // "narrow 120, capture 15", in milliseconds.
    [[nodiscard]] std::string step_times() const;
    [[nodiscard]] int64_t elapsed_milliseconds() const;

    enum class Ending { Commit, RollBack };
    // All that `work` does is kept or none of it. An error says what became of the transaction. One that quotes the
    // warehouse stays a WarehouseError.
    Report transact(Ending ending, const std::function<Report()>& work);

private:
    using Clock = std::chrono::steady_clock;

    // What is known of the users' SQL that has run in this transaction.
    struct UsersSql {
        std::string parameter;
        Witness witness;
        std::vector<std::string> temporaries;  // which would outlast the call if it committed
        bool rolled_back = false;
    };

    [[nodiscard]] std::vector<Variable> used_by(std::string_view sql) const;
    // Rolls back after a failure, and returns the sentences that say what is left. `if_undone` is the usual one.
    std::string abandon(std::string_view if_undone);

    Warehouse& warehouse_;
    StepListener on_step_;
    std::chrono::seconds patience_;
    std::vector<Variable> variables_;
    std::vector<std::string> temporaries_;
    Clock::time_point began_;  // the transaction
    std::optional<UsersSql> users_sql_;
    std::string part_;
    Clock::time_point started_ = Clock::now();
    std::vector<std::pair<std::string, Clock::time_point>> steps_;
};

inline Session::Ending ending_of(const Arguments& arguments) {
    return arguments.yes("Execute") ? Session::Ending::Commit : Session::Ending::RollBack;
}

std::optional<int64_t> to_integer(const Value& value);
std::optional<Instant> to_instant(const Value& value);

template <typename Type>
Value to_value(const std::optional<Type>& maybe) {
    if constexpr (std::is_same_v<Type, Instant>) {
        return maybe ? Value(Timestamp{*maybe}) : Value();
    } else {
        return maybe ? Value(*maybe) : Value();
    }
}

}  // namespace scd
