#pragma once

#include "scd_core/embedded/session.hpp"
#include "scd_core/embedded/translation/expression.hpp"

// As much of SQL Server's catalog as a gateway in front of this one reads. Temporary tables are not in it.
namespace scd::embedded {

// A table, or a view with the columns that its query has now.
std::optional<StoredTable> find_with_columns(Batch& batch, const TableName& name);

// The rows of sys.columns or the like, as of now.
std::optional<ResultSet> catalog_view(Batch& batch, const TableName& name);

// OBJECT_NAME or the like, named in capitals.
std::optional<Expression> catalog_function(const std::string& name, const Expressions& arguments);

}  // namespace scd::embedded
