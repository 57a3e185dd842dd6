#pragma once

#include "scd_core/base/arguments.hpp"

// Short ways to declare a parameter, and the parameters that several procedures share.
namespace scd::catalog {

using Parameters = std::vector<Parameter>;

Parameter required(std::string name, std::string help);
Parameter text(std::string name, std::string help, std::string default_value = "");
Parameter time(std::string name, std::string help, std::string default_value = "");
Parameter integer(std::string name, std::string help, std::string default_value = "");
// The first choice is the default.
Parameter choice(std::string name, std::vector<std::string> choices, std::string help);
Parameter count(std::string name, std::string help);

Parameter dimension();
Parameter execute();
Parameter lock_timeout();
Parameter preview_rows();
Parameter allow_future();
Parameter confirm(std::string help);
Parameter run_id();
Parameter task_id();

Parameters definition_parameters();

}  // namespace scd::catalog
