#include "tds_gateway/catalog/help.hpp"

#include <fmt/core.h>
#include <map>

#include "scd_core/sql/lexer.hpp"
#include "scd_core/values/text.hpp"
#include "tds_gateway/catalog/help_topics.hpp"

namespace scd::catalog {
namespace {

std::vector<Column> help_columns(const Arguments& arguments, const CallContext& /*context*/) {
    if (arguments.has("Procedure")) {
        return {{"parameter", nvarchar_type(30)}, {"accepts", nvarchar_type(40)}, {"default_value", nvarchar_type(20)},
                {"meaning", nvarchar_type(300)},  {"topic", nvarchar_type(12)},   {"position", int_type}};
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
            "For a procedure's parameters: EXEC scd.Help 'CreateDimension'. Start with that for a new table, or with "
            "scd.SuggestDefinition for one that you have.");
        for (const Procedure& procedure : procedures()) {
            rows.push_back({"scd." + procedure.name, procedure.summary});
        }
        return report;
    }
    const std::string typed = arguments.text("Procedure");
    const std::vector<sql::Token> tokens = sql::tokenize(typed);
    const Procedure procedure = find_procedure(tokens.empty() ? typed : tokens.back().unquoted());
    report.messages.push_back(fmt::format("scd.{}: {}", procedure.name, procedure.summary));
    report.messages.push_back("For example: " + example_of(procedure.name));
    std::multimap<size_t, Row> by_topic;
    for (const Parameter& parameter : procedure.parameters) {
        const auto [place, topic] = parameter.output ? std::pair(SIZE_MAX, "Counts") : topic_of(parameter.name);
        by_topic.emplace(place, Row{"@" + parameter.name, accepts(parameter), default_of(parameter), parameter.help,
                                    topic, std::ssize(by_topic) + 1});
    }
    for (const auto& [place, row] : by_topic) {
        rows.push_back(row);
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
