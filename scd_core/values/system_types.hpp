#pragma once

#include <cstdint>
#include <span>

#include "scd_core/values/sql_type.hpp"

namespace scd::values {

// A type as SQL Server's catalog gives it, in sys.columns for one.
struct SystemType {
    TypeKind kind = TypeKind::Unknown;
    int64_t id = 0;
    int64_t size = 0;  // in bytes; -1 for max
    int64_t precision = 0;
    int64_t scale = 0;
};

// Each at its least length, precision and scale. The CLR types and sql_variant are not among them.
std::span<const SystemType> system_types();

SystemType system_type(const SqlType& type);

}  // namespace scd::values
