#pragma once

#include <string>
#include <string_view>

#include "cli/command.hpp"

namespace krnopt::cli {

// Lists the commands whose names start with `prefix`.
std::string overview_help(std::string_view prefix, const report::Style& style);
std::string option_help(const Option& option);
std::string command_help(const Command& command, const report::Style& style);

}  // namespace krnopt::cli
