#include <algorithm>

#include "scd_core/definition/binder.hpp"
#include "scd_core/procedures/load.hpp"
#include "scd_core/procedures/procedures.hpp"
#include "scd_core/sql/lexer.hpp"
#include "scd_core/values/text.hpp"

namespace scd {
namespace {

enum class OnError { Stop, Continue };

struct LoadAllCall : LoadCall {
    Names dimensions;
    OnError on_error = OnError::Stop;

    void declare(Parameters& parameters) {
        parameters.add("Dimensions", dimensions,
                       "The dimensions, in order. By default all, in the order they were defined. One that is followed "
                       "always comes before its followers.");
        add_time_and_execute(parameters);
        add_guards_and_labels(parameters);
        add_later(parameters);
        parameters.add("OnError", on_error, {"STOP", "CONTINUE"},
                       "CONTINUE commits each dimension alone, skips the followers of one that fails, and ends with "
                       "one error that names them.");
    }
};

std::vector<Registration> dimensions_to_load(Session& session, const LoadAllCall& call) {
    std::vector<Registration> dimensions;
    for (const std::string& name : *call.dimensions) {
        dimensions.push_back(require_registration(session, name));
    }
    if (dimensions.empty()) {
        // In the order of definition, so that one dimension may read another.
        dimensions = list_registrations(session);
        std::ranges::sort(dimensions, {}, &Registration::id);
    }
    if (dimensions.empty()) {
        fail("No dimension is defined in this database.");
    }
    return parents_first(std::move(dimensions));
}

// Through a view, a subquery or a function, it could be any table.
bool may_read_any_table(Session& session, const Definition& definition) {
    const auto reaches_out = [](const std::string& text) {
        return std::ranges::any_of(sql::tokenize(text),
                                   [](const sql::Token& token) { return token.is("SELECT") || token.is("."); });
    };
    const Table source = require_table(session, *definition.source);
    const std::array expressions{definition.map.text, definition.computed.text, definition.change_time.text,
                                 definition.delete_when.text};
    return std::ranges::any_of(expressions, reaches_out) || !source.name.database.empty() ||
           !session.warehouse().view_text(source).empty();
}

bool may_depend_on(Session& session, const Definition& later, const Definition& earlier) {
    const auto is_read = [&](const Spelled<TableName>* written) {
        return same_name(written->text, later.source.text) || same_name(written->text, later.target.text);
    };
    return later.follows || !earlier.after_load.empty() || std::ranges::any_of(earlier.written_tables(), is_read) ||
           may_read_any_table(session, later);
}

std::vector<Column> load_all_columns() {
    std::vector<Column> columns = summary_columns(Definition().noun);
    columns.insert(columns.begin(), {"dimension", nvarchar_type(128)});
    return columns;
}

Report load_together(Session& session, const LoadAllCall& call, std::span<const Registration> dimensions) {
    Violations violations;
    return violations.transact(session, call.executes(), [&] {
        Report all{.results = {{load_all_columns()}}};
        for (auto dimension = dimensions.begin(); dimension != dimensions.end(); ++dimension) {
            const auto needs_its_rows = [&](const Registration& later) {
                return may_depend_on(session, later.definition, dimension->definition);
            };
            LoadCall one = static_cast<const LoadCall&>(call);
            one.dimension = dimension->name();
            one.options.rehearses = !call.executes() && std::any_of(dimension + 1, dimensions.end(), needs_its_rows);
            session.begin_part(one.dimension);
            Report report = load_in_transaction(session, one, violations);
            session.drop_temporaries();
            report.outputs.insert(report.outputs.begin(), one.dimension);
            all.results[0].rows.push_back(report.outputs);
            for (const std::string& message : report.messages) {
                all.messages.push_back(one.dimension + ": " + message);
            }
            std::move(report.results.begin() + 1, report.results.end(), std::back_inserter(all.results));
        }
        return all;
    });
}

// Loads what can be loaded, and notes the rest.
class Perseverance {
public:
    Perseverance(Session& session, const LoadAllCall& call, std::vector<Registration> dimensions)
        : session_(session), call_(call), waiting_(std::move(dimensions)) {}

    Report run() {
        while (!waiting_.empty() && session_.can_try_again()) {
            // A preview keeps nothing, so its dimensions share a transaction to see each other's rows.
            load_next(call_.executes() ? 1 : waiting_.size());
        }
        if (errors_.empty()) {
            return all_;
        }
        std::ranges::transform(waiting_, std::back_inserter(skipped_), &Registration::name);
        session_.begin_part("");
        const std::string loaded = join(all_.results[0].rows, ", ", [](const Row& row) { return to_text(row[0]); });
        throw WarehouseError(error_with_values,
                             fmt::format("Failed: {}.{}{}\n{}", join(failed_, ", "),
                                         skipped_.empty() ? "" : " Skipped: " + join(skipped_, ", ") + ".",
                                         loaded.empty() || !session_.can_try_again()
                                             ? ""
                                             : (call_.executes() ? " Loaded: " : " Would load: ") + loaded + ".",
                                         join(errors_, "\n")));
    }

private:
    void load_next(size_t count) {
        try {
            const Report report = load_together(session_, call_, std::span(waiting_).first(count));
            std::ranges::copy(report.messages, std::back_inserter(all_.messages));
            std::ranges::copy(report.results[0].rows, std::back_inserter(all_.results[0].rows));
            all_.results.insert(all_.results.end(), report.results.begin() + 1, report.results.end());
            waiting_.erase(waiting_.begin(), waiting_.begin() + static_cast<std::ptrdiff_t>(count));
        } catch (const Error& error) {
            if (ends_the_call(error) || session_.part().empty()) {
                throw;
            }
            if (call_.executes()) {
                record_failure(session_, "LoadAll", session_.part(), error);
            }
            errors_.emplace_back(error.what());
            give_up(failed_.emplace_back(session_.part()));
        }
    }

    // Followers come after their parents, so one pass finds them to any depth.
    void give_up(const std::string& dimension) {
        std::vector<std::string> lost{dimension};
        for (const Registration& each : waiting_) {
            if (std::ranges::any_of(lost, [&](const std::string& parent) { return follows(each, parent); })) {
                lost.push_back(skipped_.emplace_back(each.name()));
            }
        }
        std::erase_if(waiting_, [&](const Registration& each) { return contains_name(lost, each.name()); });
    }

    Session& session_;
    const LoadAllCall& call_;
    std::vector<Registration> waiting_;
    Report all_{.results = {{load_all_columns()}}};
    std::vector<std::string> failed_, skipped_, errors_;
};

Report load_all(Session& session, const LoadAllCall& call) {
    std::vector<Registration> dimensions;
    session.transact(/*commits=*/false, [&] {
        dimensions = dimensions_to_load(session, call);
        return Report();
    });
    return call.on_error == OnError::Stop ? load_together(session, call, dimensions)
                                          : Perseverance(session, call, dimensions).run();
}

}  // namespace

CoreProcedure load_all_procedure() {
    return declare_procedure(
        "LoadAll", "Loads several dimensions, by default in one transaction, and returns a row of counts for each.",
        load_all, load_all_columns());
}

}  // namespace scd
