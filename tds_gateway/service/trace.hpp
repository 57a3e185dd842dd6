#pragma once

#include "tds_gateway/tds/login.hpp"
#include "tds_gateway/tds/prelogin.hpp"
#include "tds_gateway/tds/requests.hpp"

// The shape of what clients send, without any value that could be a secret.
namespace scd::service {

void trace_login(uint64_t connection, const tds::Prelogin& prelogin, bool strict, const tds::Login& login);
void trace_request(uint64_t connection, const tds::Request& request);

// The statement without its comments, and with each string, number and binary constant emptied.
std::string without_constants(std::string_view sql);

}  // namespace scd::service
