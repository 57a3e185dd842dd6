#include "tds_gateway/router/backend.hpp"

#include "scd_core/values/text.hpp"

namespace scd::router {

std::string select_outputs(const Fragment& fragment) {
    std::string columns;
    for (size_t at = 0; at < fragment.outputs.size(); ++at) {
        const Variable& output = fragment.outputs[at];
        // SQL Server sends xml to a .NET client in a binary form.
        columns += fmt::format(
            ", {} AS v{}",
            output.type.kind == TypeKind::Xml ? fmt::format("CAST({} AS nvarchar(max))", output.name) : output.name,
            at);
    }
    // SELECT * is the one form that every T-SQL server empties under FMTONLY.
    return fmt::format("SELECT * FROM (SELECT 0 AS {}{}) AS outputs", outputs_marker, columns);
}

std::string declarations_of(Variables variables) {
    return join(variables, ", ",
                [](const Variable& variable) { return variable.name + " " + type_name(variable.type); });
}

Value evaluate(Backend& backend, std::string_view expression) {
    Fragment fragment{.sql = fmt::format("DECLARE @value nvarchar(128) = CAST({} AS nvarchar(128))", expression),
                      .outputs = {{"@value", nvarchar_type(128)}}};
    backend.run(fragment, nullptr);
    return fragment.outputs[0].value;
}

}  // namespace scd::router
