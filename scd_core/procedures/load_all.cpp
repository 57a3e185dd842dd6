#include <algorithm>

#include "scd_core/definition/binder.hpp"
#include "scd_core/procedures/load.hpp"
#include "scd_core/procedures/procedures.hpp"
#include "scd_core/sql/lexer.hpp"
#include "scd_core/values/text.hpp"

namespace scd {
namespace {

struct LoadAllCall : LoadCall {
    Names dimensions;

    void declare(Parameters& parameters) {
        parameters.add("Dimensions", dimensions,
                       "The dimensions, in order. By default all, in the order they were defined.");
        add_time_and_execute(parameters);
        add_guards_and_labels(parameters);
        add_show_sql(parameters);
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
    return dimensions;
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

Report load_all(Session& session, const LoadAllCall& call) {
    return session.transact(call.executes(), [&] {
        const std::vector<Registration> dimensions = dimensions_to_load(session, call);
        Report all{.results = {{load_all_columns()}}};
        for (auto dimension = dimensions.begin(); dimension != dimensions.end(); ++dimension) {
            const auto needs_its_rows = [&](const Registration& later) {
                return may_depend_on(session, later.definition, dimension->definition);
            };
            LoadCall one = static_cast<const LoadCall&>(call);
            one.dimension = dimension->name();
            one.options.rehearses = !call.executes() && std::any_of(dimension + 1, dimensions.end(), needs_its_rows);
            session.begin_part(one.dimension);
            Report report = load_in_transaction(session, one);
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

}  // namespace

CoreProcedure load_all_procedure() {
    return declare_procedure("LoadAll",
                             "Loads several dimensions in one transaction, and returns a row of counts for each.",
                             load_all, load_all_columns());
}

}  // namespace scd
