#include "gpu/toolkit.hpp"

#include <link.h>

#include <algorithm>
#include <cstdlib>
#include <sstream>
#include <string>

namespace krnopt::gpu {
namespace {

namespace fs = std::filesystem;
using Folders = std::vector<fs::path>;

std::string variable(const char* name) {
  const char* value = std::getenv(name);
  return value != nullptr ? value : "";
}

// Found from the file that holds this code, which may be a library in the user's program.
fs::path own_prefix() {
  static const char kInThisFile = 0;
  Dl_info symbol{};
  link_map* self = nullptr;
  dladdr1(&kInThisFile, &symbol, reinterpret_cast<void**>(&self), RTLD_DL_LINKMAP);
  const bool is_library = self != nullptr && *self->l_name != '\0';
  std::error_code unknown;
  const fs::path above =
      fs::canonical(is_library ? self->l_name : "/proc/self/exe", unknown).parent_path().parent_path();
  return unknown ? "/nonexistent" : above.filename() == "libexec" ? above.parent_path() : above;
}

void add_roots_on_path(Folders& roots) {
  for (const char* tool : {"nvcc", "ptxas", "nvdisasm", "cuobjdump"}) {
    std::istringstream folders{variable("PATH")};
    for (std::string folder; std::getline(folders, folder, ':');) {
      if (!folder.starts_with('/')) continue;
      std::error_code absent;
      const fs::path program = fs::canonical(fs::path{folder} / tool, absent);
      if (!absent) roots.push_back(program.parent_path().parent_path());
    }
  }
}

void add_wheel_roots(const fs::path& prefix, Folders& roots) {
  if (prefix.empty()) return;
  std::error_code absent;
  for (const fs::directory_entry& entry : fs::directory_iterator{prefix / "lib", absent}) {
    if (!entry.path().filename().string().starts_with("python3")) continue;
    for (const char* packages : {"site-packages", "dist-packages"}) {
      roots.push_back(entry.path() / packages / "nvidia/cu13");
    }
  }
}

}  // namespace

Folders named_toolkit_roots() {
  Folders roots;
  for (const char* name : {"KRNOPT_CUDA_HOME", "CUDA_HOME", "CUDA_PATH"}) {
    if (const std::string root = variable(name); !root.empty()) roots.emplace_back(root);
  }
  return roots;
}

fs::path setup_folder() {
  if (const fs::path data = variable("XDG_DATA_HOME"); data.is_absolute()) return data / "krnopt-tools";
  const fs::path home = variable("HOME");
  return (home.is_absolute() ? home : "/nonexistent") / ".local/share/krnopt-tools";
}

Folders toolkit_roots() {
  const fs::path prefix = own_prefix();
  Folders candidates = named_toolkit_roots();
  add_roots_on_path(candidates);
  candidates.insert(candidates.end(), {"/usr/local/cuda", prefix / "cuda", setup_folder() / "cuda"});
  for (const fs::path& python : Folders{prefix, variable("VIRTUAL_ENV"), variable("CONDA_PREFIX")}) {
    add_wheel_roots(python, candidates);
  }

  Folders roots;
  for (const fs::path& candidate : candidates) {
    std::error_code absent;
    fs::path root = fs::canonical(candidate, absent);
    if (!absent && std::ranges::find(roots, root) == roots.end()) roots.push_back(std::move(root));
  }
  return roots;
}

}  // namespace krnopt::gpu
