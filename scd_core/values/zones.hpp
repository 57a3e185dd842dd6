#pragma once

#include <optional>
#include <string>

#include "scd_core/values/time.hpp"

// Time zones, by the Windows names that SQL Server uses, such as Pacific Standard Time.
namespace scd {

// Of a Windows name in any letter case, or of a name such as Europe/Oslo.
std::optional<std::string> windows_zone_name(const std::string& name);
// Empty if this machine's zone has none.
std::string own_zone_name();

// As AT TIME ZONE: a time with an offset keeps its instant, and one without keeps its wall clock. In autumn's repeated
// hour that is the first of the two; in spring's missing hour it moves forward. Empty for an unknown zone.
std::optional<Timestamp> in_zone(const Timestamp& time, const std::string& windows_name);

}  // namespace scd
