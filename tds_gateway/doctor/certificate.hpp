#pragma once

#include "tds_gateway/doctor/finding.hpp"
#include "tds_gateway/service/settings.hpp"

namespace scd::doctor {

// Whether the gateway's own certificate loads and is in date.
Finding check_certificate(const service::Settings& settings);

// Whether the certificate is for this host name or IP address.
bool certificate_covers(const std::string& file, const std::string& host);

}  // namespace scd::doctor
