#include "fix/source_search.hpp"

#include <unistd.h>

#include <algorithm>

#include "base/text.hpp"
#include "code/names.hpp"
#include "code/source_lines.hpp"
#include "fix/syntax/kernel.hpp"
#include "fix/workspace.hpp"

namespace krnopt::fix {
namespace {

constexpr std::size_t kMostSearchedEntries = 20'000;  // About a second's worth.

}  // namespace

std::string text_if_readable(const fs::path& file) {
  std::error_code absent;
  const bool is_readable = fs::is_regular_file(file, absent) && ::access(file.c_str(), R_OK) == 0;
  return is_readable ? read_file_start(file, kLargestEditedFile) : "";
}

bool defines_kernel(const std::string& text, const std::string& name) {
  return contains(text, name) && contains(text, "__global__") && !kernels_named(Tree{text}.root(), name).empty();
}

bool is_under(const fs::path& folder, const fs::path& file) {
  const fs::path way = fs::relative(file, folder);
  return !way.empty() && *way.begin() != "..";
}

std::vector<Include> quoted_includes(const std::string& text) {
  const Tree tree{text};
  std::vector<Include> found;
  for (const Node* include : tree.root().find("preproc_include", "\"")) {
    const Node& path = (*include)["path"];
    if (path.is("string_literal"))
      found.push_back({text.substr(include->begin, path.end() - include->begin), path.part(0).text});
  }
  return found;
}

SourceListing sources_under(const fs::path& folder) {
  SourceListing listing;
  std::error_code unreadable;
  fs::recursive_directory_iterator entry{folder, fs::directory_options::skip_permission_denied, unreadable};
  for (std::size_t seen = 0; entry != fs::end(entry) && seen < kMostSearchedEntries;
       entry.increment(unreadable), ++seen) {
    const std::string name = entry->path().filename();
    if (name.starts_with('.') || name == "site-packages") entry.disable_recursion_pending();
    if (code::has_source_extension(entry->path())) listing.files.push_back(entry->path().lexically_normal());
  }
  listing.is_whole = entry == fs::end(entry) && !unreadable;
  std::ranges::sort(listing.files);
  return listing;
}

fs::path project_of(const fs::path& file) {
  const fs::path own = fs::weakly_canonical(file).parent_path();
  std::error_code absent;
  for (fs::path folder = own; folder != folder.root_path(); folder = folder.parent_path()) {
    if (fs::exists(folder / ".git", absent)) return folder;
  }
  return is_under(".", file) ? fs::current_path() : own;
}

std::optional<fs::path> find_source(const KernelEvidence& kernel, const std::vector<fs::path>& named) {
  const std::string name = code::base_name(kernel.mangled_name);
  const auto defines_it = [&](const fs::path& file) { return defines_kernel(text_if_readable(file), name); };
  if (const auto given = std::ranges::find_if(named, defines_it); given != named.end()) return *given;
  if (kernel.location) {
    fs::path file = kernel.location->file;
    if (code::is_library_path(file.string()) || contains(file.string(), "/site-packages/")) return std::nullopt;
    if (file.extension() == ".py" ? fs::exists(file) : defines_it(file)) return file;
  }
  std::vector<fs::path> files = sources_under(".").files;
  std::erase_if(files, std::not_fn(defines_it));
  if (files.size() == 1) return files[0];
  return kernel.location && contains(text_if_readable(kernel.location->file), name)
             ? std::optional<fs::path>{kernel.location->file}
             : std::nullopt;
}

}  // namespace krnopt::fix
