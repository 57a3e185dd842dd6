#pragma once

#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "scd_core/values/arguments.hpp"
#include "tds_gateway/catalog/call.hpp"

namespace scd::catalog {

// The one declaration of a procedure. Binding, scd.Help, result metadata, wrappers and the reference derive from it.
struct Procedure {
    std::string name;  // without the schema
    std::string summary;
    std::vector<Parameter> parameters;
    std::function<Report(const Arguments&, const CallContext&)> run;
    // The columns of the first result set.
    std::function<std::vector<Column>(const Arguments&, const CallContext&)> describe;
};

const std::vector<Procedure>& procedures();

// One of those, or a dimension's own load. Throws for any other name.
Procedure find_procedure(const std::string& called);

// scd.Load<dimension>: scd.LoadDimension with its first argument given.
Procedure load_procedure(const std::string& dimension);

// The names of the dimensions defined in the caller's database.
std::vector<std::string> dimension_names(Warehouse& warehouse);

}  // namespace scd::catalog
