// The command reference, made from the commands themselves so that it cannot fall behind them.
#pragma once

#include <string>

#include "base/json.hpp"
#include "report/style.hpp"

namespace krnopt::cli {

std::string reference_text(const report::Style& style);
// docs/commands.md.
std::string reference_markdown();
// The man page.
std::string reference_roff();
Json reference_json();

}  // namespace krnopt::cli
