#pragma once

#include "scd_core/definition/parameters.hpp"
#include "scd_core/pipeline/run.hpp"
#include "scd_core/store/incidents.hpp"

namespace scd {

// The arguments that several procedures share. Each procedure's call adds its own, and a `declare` that lists them
// all in order.
struct Call {
    std::string dimension;
    RunOptions options;
    SessionSettings session;
    bool is_confirmed = false;
    Arguments given;
    Problems unreadable;  // of the arguments that could not be read

    // If so, the procedure reports `unreadable` together with what else it finds wrong.
    static constexpr bool gathers_problems = false;

    [[nodiscard]] bool executes() const { return options.executes; }

    void add_dimension(Parameters& parameters);
    void add_execute(Parameters& parameters);
    void add_lock_timeout(Parameters& parameters);
    void add_preview_rows(Parameters& parameters);
    void add_allow_future(Parameters& parameters);
    void add_run_and_task(Parameters& parameters);
    void add_confirm(Parameters& parameters, std::string help);
};

// The one declaration of a procedure of the scd schema. Its arguments have been checked against its parameters.
struct CoreProcedure {
    std::string name;  // without the schema
    std::string summary;
    std::vector<Parameter> parameters;
    std::function<Report(const Arguments&, Warehouse&, const StepListener&)> run;
    // The columns of the first result set. Some arguments may be missing. The warehouse is asked for only if needed.
    std::function<std::vector<Column>(const Arguments&, const std::function<Warehouse&()>&)> describe;
};

template <typename OwnCall>
OwnCall read_call(const Arguments& arguments) {
    OwnCall call;
    call.given = arguments;
    Parameters parameters;
    call.declare(parameters);
    parameters.read(arguments, call.unreadable);
    return call;
}

// `columns` is those of the first result set, or a function of the session and the call that gives them.
template <typename OwnCall, typename Columns = std::vector<Column>>
CoreProcedure declare_procedure(std::string name, std::string summary, Report (*work)(Session&, const OwnCall&),
                                Columns columns = {}) {
    const auto run = [work, name](const Arguments& arguments, Warehouse& warehouse, const StepListener& on_step) {
        auto call = read_call<OwnCall>(arguments);
        if (!OwnCall::gathers_problems) {
            call.unreadable.throw_if_any();
        }
        call.session.subject = call.dimension;
        Session session(warehouse, on_step, call.session);
        const auto run_work = [&] { return work(session, call); };
        Report report =
            arguments.text("Execute") == "Y" ? recording_failure(session, name, call.dimension, run_work) : run_work();
        if (const auto& statements = session.listed_statements()) {
            report.results.push_back(*statements);
        }
        return report;
    };
    const auto describe = [columns = std::move(columns)](const Arguments& arguments,
                                                         const std::function<Warehouse&()>& warehouse) {
        if constexpr (std::is_pointer_v<Columns>) {
            Session session(warehouse(), {});
            return columns(session, read_call<OwnCall>(arguments));
        } else {
            return columns;
        }
    };
    OwnCall defaults;
    Parameters parameters;
    defaults.declare(parameters);
    return {std::move(name), std::move(summary), parameters.declared(), run, describe};
}

}  // namespace scd
