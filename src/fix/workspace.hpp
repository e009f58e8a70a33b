#pragma once

#include <map>
#include <optional>
#include <string>
#include <vector>

#include "fix/replace_files.hpp"

namespace krnopt::fix {

constexpr std::size_t kLargestEditedFile = 4 * kMiB;

// The user's files as they were read, and as they have been edited in memory.
class Workspace {
 public:
  const std::string& text(const fs::path& file);
  void edit(const Texts& texts);

  // Where `patch -p1` applies it: the working folder, or the nearest above it that holds every file that it changes.
  [[nodiscard]] fs::path patch_folder() const;
  [[nodiscard]] std::string patch() const;
  // What the patch would be with these texts too.
  [[nodiscard]] std::string patch_with(const Texts& texts) const;
  // Writes each edited file whole. Throws InputError, before writing any, if one has changed since it was read, or if
  // the working folder is in a copy of its project.
  void apply() const;

 private:
  struct Versions {
    std::string read;
    std::string edited;
  };

  std::map<fs::path, Versions> files_;
};

// From the working folder.
std::string relative_name(const fs::path& file);

}  // namespace krnopt::fix
