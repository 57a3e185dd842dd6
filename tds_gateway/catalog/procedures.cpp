#include "scd_core/base/error.hpp"
#include "tds_gateway/catalog/help.hpp"

namespace scd::catalog {

const std::vector<Procedure>& procedures() {
    static const std::vector<Procedure> all{help_procedure()};
    return all;
}

Procedure load_procedure(const std::string& dimension) { fail("There is no procedure scd.Load{}.", dimension); }

}  // namespace scd::catalog
