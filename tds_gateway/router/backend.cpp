#include "tds_gateway/router/backend.hpp"

#include "scd_core/base/text.hpp"

namespace scd::router {

std::string select_outputs(const Fragment& fragment) {
    return fmt::format("SELECT 0 AS {}, {}", outputs_marker, join(fragment.outputs, ", ", &Variable::name));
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
