#include "scd_core/procedures/procedures.hpp"

#include <algorithm>

#include "tds_gateway/catalog/help.hpp"
#include "tds_gateway/catalog/wrappers.hpp"

namespace scd::catalog {
namespace {

Procedure offered(const CoreProcedure& core) {
    return {core.name, core.summary, core.parameters,
            [run = core.run](const Arguments& arguments, const CallContext& context) {
                return run(arguments, context.warehouse(), context.on_step);
            },
            [describe = core.describe](const Arguments& arguments, const CallContext& context) {
                return describe(arguments, context.warehouse);
            }};
}

Procedure status_procedure() {
    return {
        "Status",
        "Shows this gateway's version, connections and running calls.",
        {},
        [](const Arguments& /*arguments*/, const CallContext& context) { return Report{.results = context.status()}; },
        [](const Arguments& /*arguments*/, const CallContext& context) { return context.status().at(0).columns; }};
}

}  // namespace

const std::vector<Procedure>& procedures() {
    static const std::vector<Procedure> all = [] {
        std::vector<Procedure> list;
        std::ranges::transform(core_procedures(), std::back_inserter(list), offered);
        list.insert(list.end(), {status_procedure(), script_wrappers_procedure(), help_procedure()});
        return list;
    }();
    return all;
}

Procedure load_procedure(const std::string& dimension) {
    Procedure procedure = offered(scd::load_procedure());
    const std::string first = procedure.parameters.front().name;
    const auto for_dimension = [&](const auto& function) {
        return [function, first, dimension](Arguments arguments, const CallContext& context) {
            arguments.set(first, dimension);
            return function(arguments, context);
        };
    };
    procedure.name = "Load" + dimension;
    procedure.summary = "Loads the dimension " + dimension + " from its source.";
    procedure.parameters.erase(procedure.parameters.begin());
    procedure.run = for_dimension(procedure.run);
    procedure.describe = for_dimension(procedure.describe);
    return procedure;
}

std::vector<std::string> dimension_names(Warehouse& warehouse) {
    Session session(warehouse, {});
    return list_names(session);
}

}  // namespace scd::catalog
