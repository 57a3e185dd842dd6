#include "tds_gateway/catalog/help.hpp"

#include <fmt/core.h>

#include "scd_core/sql/lexer.hpp"
#include "scd_core/values/text.hpp"

namespace scd::catalog {
namespace {

std::vector<Column> help_columns(const Arguments& arguments, const CallContext& /*context*/) {
    if (arguments.has("Procedure")) {
        return {{"parameter", nvarchar_type(30)},
                {"accepts", nvarchar_type(40)},
                {"default_value", nvarchar_type(20)},
                {"meaning", nvarchar_type(300)}};
    }
    return {{"procedure_name", nvarchar_type(30)}, {"purpose", nvarchar_type(300)}};
}

std::string accepts(const Parameter& parameter) {
    if (parameter.output) {
        return "bigint OUTPUT";
    }
    if (!parameter.choices.empty()) {
        return join(parameter.choices, ", ");
    }
    return parameter.kind == ParameterKind::Text ? "text" : parameter.kind == ParameterKind::Time ? "time" : "integer";
}

std::string default_of(const Parameter& parameter) { return parameter.required ? "required" : parameter.default_value; }

Report help(const Arguments& arguments, const CallContext& context) {
    Report report{.results = {{help_columns(arguments, context)}}};
    std::vector<Row>& rows = report.results[0].rows;
    if (!arguments.has("Procedure")) {
        report.messages.emplace_back(
            "For a procedure's parameters: EXEC scd.Help 'DefineDimension'. To adopt an existing table, start with "
            "scd.SuggestDefinition.");
        for (const Procedure& procedure : procedures()) {
            rows.push_back({"scd." + procedure.name, procedure.summary});
        }
        return report;
    }
    const std::string typed = arguments.text("Procedure");
    const std::vector<sql::Token> tokens = sql::tokenize(typed);
    const Procedure procedure = find_procedure(tokens.empty() ? typed : tokens.back().unquoted());
    report.messages.push_back(fmt::format("scd.{}: {}", procedure.name, procedure.summary));
    for (const Parameter& parameter : procedure.parameters) {
        rows.push_back({"@" + parameter.name, accepts(parameter), default_of(parameter), parameter.help});
    }
    return report;
}

}  // namespace

Procedure help_procedure() {
    return {"Help",
            "Lists the procedures, or one procedure's parameters.",
            {{"Procedure", "The procedure to explain."}},
            help,
            help_columns};
}

}  // namespace scd::catalog
