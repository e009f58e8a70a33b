#include "fix/workspace.hpp"

#include "base/error.hpp"
#include "fix/patch/diff.hpp"
#include "fix/source_search.hpp"

namespace krnopt::fix {
namespace {

// A program names the sources that it was built from, also after its project has been copied. The user who works in
// the copy, or in its build folder, does not mean those.
std::optional<fs::path> copy_at_hand(const fs::path& file, const std::string& text) {
  if (is_under(".", file)) return std::nullopt;
  fs::path tail = file.filename();
  for (fs::path rest = file.parent_path(); rest.has_filename(); rest = rest.parent_path()) {
    for (const fs::path& copy : {tail, ".." / tail}) {
      if (fs::is_regular_file(copy) && !fs::equivalent(copy, file) && fs::file_size(copy) == text.size() &&
          read_file(copy) == text)
        return copy;
    }
    tail = rest.filename() / tail;
  }
  return std::nullopt;
}

}  // namespace

const std::string& Workspace::text(const fs::path& file) {
  const fs::path path = fs::weakly_canonical(file);
  if (!files_.contains(path)) {
    const std::string bytes = read_file(path, kLargestEditedFile);
    files_[path] = {bytes, bytes};
  }
  return files_[path].edited;
}

void Workspace::edit(const Texts& texts) {
  for (const auto& [file, text] : texts) files_.at(fs::weakly_canonical(file)).edited = text;
}

fs::path Workspace::patch_folder() const {
  fs::path folder = ".";
  for (const auto& [file, versions] : files_) {
    while (versions.edited != versions.read && !is_under(folder, file)) folder = (folder / "..").lexically_normal();
  }
  return folder;
}

std::string Workspace::patch() const {
  const fs::path folder = patch_folder();
  std::string patch;
  for (const auto& [file, versions] : files_)
    patch += unified_diff(fs::relative(file, folder), versions.read, versions.edited);
  return patch;
}

std::string Workspace::patch_with(const Texts& texts) const {
  Workspace other = *this;
  other.edit(texts);
  return other.patch();
}

void Workspace::apply() const {
  Texts edited;
  for (const auto& [file, versions] : files_) {
    if (versions.edited == versions.read) continue;
    if (read_file(file) != versions.read) {
      throw InputError{relative_name(file) + " has changed since it was read, so nothing was applied",
                       "build it, and run fix again"};
    }
    if (const auto copy = copy_at_hand(file, versions.read)) {
      throw InputError{
          "the patch is for " + file.string() + ", not its copy " + copy->string() + ", so nothing was applied",
          "build the copy and run fix on that, or run fix in the original's folder"};
    }
    edited[file] = versions.edited;
  }
  replace_files(edited);
}

std::string relative_name(const fs::path& file) { return fs::relative(file).string(); }

}  // namespace krnopt::fix
