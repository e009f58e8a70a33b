#pragma once

#include <map>
#include <string>

#include "base/files.hpp"

namespace krnopt::fix {

using Texts = std::map<fs::path, std::string>;

// Gives all the files their new texts, or none, even if this process is killed. Each keeps its permissions.
void replace_files(const Texts& texts);

}  // namespace krnopt::fix
