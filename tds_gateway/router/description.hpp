#pragma once

#include "scd_core/values/value.hpp"
#include "tds_gateway/tds/collation.hpp"

namespace scd::router {

// What sp_describe_first_result_set returns for these columns, in the types in which the gateway sends them.
ResultSet description_of(const std::vector<Column>& columns, const tds::Collation& collation,
                         const Value& collation_name);

}  // namespace scd::router
