#pragma once

#include <string>

#include "tds_gateway/service/settings.hpp"

namespace scd::doctor {

struct Login {
    std::string user;
    std::string password;
    std::string database;  // empty: the login's default
};

// Checks a site's set-up and prints a line for each finding. Leaves nothing behind. False if a check failed.
bool examine(const service::Settings& settings, const Login& login);

}  // namespace scd::doctor
