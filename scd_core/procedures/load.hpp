#pragma once

#include "scd_core/procedures/procedure.hpp"
#include "scd_core/procedures/violations.hpp"

namespace scd {

enum class Output { Summary, None };
enum class Compare { Auto, Full };

struct LoadCall : Call {
    std::optional<Timestamp> as_of;
    Output output = Output::Summary;
    Compare compare = Compare::Auto;
    bool allows_mass_delete = false;
    bool allows_mass_change = false;
    bool wants_row_counts = false;
    std::optional<int64_t> max_rejects;
    bool restates = false;

    void declare(Parameters& parameters);

    // These parts of it are scd.LoadAll's too.
    void add_time_and_execute(Parameters& parameters);
    void add_guards_and_labels(Parameters& parameters);
    void add_later(Parameters& parameters);
};

// One dimension's load, inside Violations::transact.
Report load_in_transaction(Session& session, const LoadCall& call, Violations& violations);

std::vector<Column> summary_columns(const std::string& noun);

}  // namespace scd
