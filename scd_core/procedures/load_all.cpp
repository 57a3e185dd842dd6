#include <algorithm>

#include "scd_core/base/text.hpp"
#include "scd_core/definition/resolve.hpp"
#include "scd_core/definition/syntax.hpp"
#include "scd_core/procedures/procedures.hpp"
#include "scd_core/sql/lexer.hpp"

namespace scd {
namespace {

std::vector<StoredDefinition> definitions_to_load(Session& session, const Arguments& call) {
    std::vector<StoredDefinition> definitions;
    for (const std::string& name : parse_names(call.text("Dimensions"))) {
        definitions.push_back(require_definition(session, name));
    }
    if (definitions.empty()) {
        // In the order of definition, so that one dimension may read another.
        definitions = list_definitions(session);
        std::ranges::sort(definitions, {}, &StoredDefinition::id);
    }
    if (definitions.empty()) {
        fail("No dimension is defined in this database.");
    }
    return definitions;
}

// Through a view, a subquery or a function, it could be any table.
bool may_read_any_table(Session& session, const Arguments& definition) {
    const auto reaches_out = [&](const char* parameter) {
        const std::string text = definition.text(parameter);
        return std::ranges::any_of(sql::tokenize(text),
                                   [](const sql::Token& token) { return token.is("SELECT") || token.is("."); });
    };
    const Table source = require_table(session, definition.text("Source"));
    return std::ranges::any_of(std::array{"Map", "Computed", "ChangeTime", "DeleteWhen"}, reaches_out) ||
           !source.name.database.empty() || !session.warehouse().view_text(source).empty();
}

bool may_depend_on(Session& session, const Arguments& later, const Arguments& earlier) {
    const auto is_read = [&](const char* written) {
        return earlier.has(written) && (same_name(earlier.text(written), later.text("Source")) ||
                                        same_name(earlier.text(written), later.text("Target")));
    };
    return earlier.has("AfterLoad") ||
           std::ranges::any_of(std::array{"Target", "ControlTable", "CurrentTable"}, is_read) ||
           may_read_any_table(session, later);
}

}  // namespace

std::vector<Column> load_all_columns() {
    std::vector<Column> columns = summary_columns("member");
    columns.insert(columns.begin(), {"dimension", nvarchar_type(128)});
    return columns;
}

Report load_all(Session& session, const Arguments& call) {
    return session.transact(ending_of(call), [&] {
        const std::vector<StoredDefinition> definitions = definitions_to_load(session, call);
        Report all{.results = {{load_all_columns()}}};
        for (auto definition = definitions.begin(); definition != definitions.end(); ++definition) {
            const auto needs_its_rows = [&](const StoredDefinition& later) {
                return may_depend_on(session, later.arguments, definition->arguments);
            };
            const bool rehearses =
                !call.yes("Execute") && std::any_of(definition + 1, definitions.end(), needs_its_rows);
            Arguments one = call;
            one.set("Dimension", definition->name);
            session.begin_part(definition->name);
            Report report = load_in_transaction(session, one, rehearses);
            session.drop_temporaries();
            report.outputs.insert(report.outputs.begin(), definition->name);
            all.results[0].rows.push_back(report.outputs);
            for (const std::string& message : report.messages) {
                all.messages.push_back(definition->name + ": " + message);
            }
            std::move(report.results.begin() + 1, report.results.end(), std::back_inserter(all.results));
        }
        return all;
    });
}

}  // namespace scd
