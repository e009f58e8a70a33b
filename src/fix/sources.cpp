#include "fix/sources.hpp"

#include <fmt/format.h>
#include <re2/re2.h>

#include <algorithm>

#include "base/demangle.hpp"
#include "base/text.hpp"
#include "code/inputs/nvcc_flags.hpp"
#include "code/source_lines.hpp"
#include "fix/patch/diff.hpp"
#include "fix/source_search.hpp"

namespace krnopt::fix {
namespace {

// Every edit walks the whole text.
constexpr std::size_t kMostFiles = 24;
constexpr std::size_t kLargestHeader = 100'000;
constexpr std::string_view kByteOrderMark = "\xEF\xBB\xBF";

std::string directive_for(const fs::path& header, const std::string& text) {
  if (!contains(text, header.filename().string())) return "";
  for (const Include& include : quoted_includes(text)) {
    if (include.name.filename() == header.filename()) return include.directive;
  }
  return "";
}

std::string with_inlined(const std::string& text, const fs::path& header, const std::string& code) {
  const std::string directive = directive_for(header, text);
  const std::size_t start = code.starts_with(kByteOrderMark) ? kByteOrderMark.size() : 0;
  return directive.empty() ? text : replace_all(text, directive, code.substr(start) + "\n");
}

bool has_word(const std::string& text, const std::string& word) {
  return contains(text, word) && RE2::PartialMatch(text, RE2{"\\b" + RE2::QuoteMeta(word) + "\\b", RE2::Latin1});
}

bool declares_kernel(const std::string& text, const std::string& name) {
  if (!contains(text, name) || !contains(text, "__global__")) return false;
  const Tree tree{text};
  return std::ranges::any_of(tree.root().find("function_declarator", name), [&](const Node* declarator) {
    const Node& whole = declarator->parent();
    return function_name(whole).text == name && std::ranges::count(whole.children, "__global__", &Node::text) > 0;
  });
}

// Those that the file includes from beside it.
std::vector<fs::path> headers_declaring(const std::string& kernel, const fs::path& file) {
  std::vector<fs::path> headers;
  for (const Include& include : quoted_includes(text_if_readable(file))) {
    const fs::path header = file.parent_path() / include.name;
    if (declares_kernel(text_if_readable(header), kernel)) headers.push_back(header);
  }
  return headers;
}

std::vector<std::string> parameter_types(const std::string& symbol) {
  static const RE2 kDecoration{R"( const|\*| ?restrict)"};
  std::string list = demangle(symbol);
  list = list.substr(list.rfind('(') + 1);
  RE2::GlobalReplace(&list, kDecoration, "");
  std::vector<std::string> types;
  for (const std::string_view type : split(std::string_view{list}.substr(0, list.find(')')), ','))
    types.emplace_back(trim(type));
  return types;
}

std::set<std::string> device_functions_in(const std::string& text) {
  const Tree tree{text};
  std::set<std::string> names;
  for (const Node* function : tree.root().find("function_definition", "__device__"))
    names.insert(function_name(*function).str());
  return names;
}

// The first that includes the file.
fs::path unit_among(const std::vector<fs::path>& files, const fs::path& path) {
  const auto includes_it = [&](const fs::path& file) {
    return file.extension() == ".cu" && file.filename() != path.filename() &&
           !directive_for(path, text_if_readable(file)).empty();
  };
  const auto found = std::ranges::find_if(files, includes_it);
  return found != files.end() ? *found : path;
}

}  // namespace

Sources::Sources(fs::path path, std::string kernel)
    : path_{std::move(path)}, kernel_{std::move(kernel)}, unit_{path_}, files_{path_} {
  if (path_.extension() != ".cu") unit_ = unit_among(sources_under(".").files, path_);
  is_declared_elsewhere_ = path_.extension() != ".cu" || !headers_declaring(kernel_, path_).empty();
}

// One outside the working folder is left alone, so that the patch applies there.
void Sources::add_headers(const code::Options& build) {
  std::vector<fs::path> folders{path_.parent_path()};
  folders.insert(folders.end(), build.include_dirs.begin(), build.include_dirs.end());
  const fs::path home = is_under(".", path_) ? "." : project_of(path_);
  for (const Include& include : quoted_includes(text_if_readable(path_))) {
    const auto folder =
        std::ranges::find_if(folders, [&](const fs::path& one) { return fs::exists(one / include.name); });
    if (folder == folders.end() || files_.size() == kMostFiles) continue;
    const fs::path header = (*folder / include.name).lexically_normal();
    const std::string text = text_if_readable(header);
    if (is_under(home, header) && !code::is_library_path(fs::absolute(header).string()) &&
        text.size() < kLargestHeader && std::ranges::count(files_, header) == 0 && !Tree{text}.root().is_broken)
      files_.insert(files_.end() - 1, header);
  }
}

// The project's other files that name the kernel. It notes the helpers that the rest name.
Sources::Users Sources::find_users(const std::vector<fs::path>& project, const std::set<std::string>& helpers) {
  Users users;
  for (const fs::path& file : project) {
    const auto is_it = [&](const fs::path& own) {
      return own.filename() == file.filename() && fs::equivalent(own, file);
    };
    const std::string text = std::ranges::any_of(files_, is_it) ? "" : text_if_readable(file);
    if (defines_kernel(text, kernel_)) {
      users.has_rival = true;
    } else if (has_word(text, kernel_)) {
      users.files.push_back(file);
      users.declare_it = users.declare_it || declares_kernel(text, kernel_);
    } else {
      std::ranges::copy_if(helpers, std::inserter(called_elsewhere_, called_elsewhere_.end()),
                           [&](const std::string& name) { return has_word(text, name); });
    }
  }
  return users;
}

// Where a second file defines a kernel of this name, a launch could be of either, so only its own file's are taken.
void Sources::add_users() {
  const fs::path project = project_of(path_);
  const SourceListing listing = sources_under(project);
  if (unit_ == path_) unit_ = unit_among(listing.files, path_);
  std::set<std::string> helpers;
  for (const fs::path& file : files_) {
    if (file.extension() != ".cu" || unit_ != path_) helpers.merge(device_functions_in(text_if_readable(file)));
  }
  const Users users = find_users(listing.files, helpers);
  is_declared_elsewhere_ = is_declared_elsewhere_ || unit_ != path_ || (users.declare_it && !users.has_rival);
  const auto is_in_project = [&](const fs::path& header) { return is_under(project, header); };
  if (is_declared_elsewhere_ && listing.is_whole && !users.has_rival &&
      files_.size() + users.files.size() <= kMostFiles &&
      std::ranges::all_of(headers_declaring(kernel_, path_), is_in_project)) {
    files_.insert(files_.end(), users.files.begin(), users.files.end());
    is_declared_elsewhere_ = false;
  } else if (!listing.is_whole || !users.files.empty()) {
    called_elsewhere_ = helpers;
  }
}

void Sources::gather(const code::Options& build) {
  add_headers(build);
  add_users();
}

std::string Sources::text_in(Workspace& files) const {
  std::vector<std::string> texts;
  for (const fs::path& file : files_) {
    const std::string& text = files.text(file);
    texts.push_back(text.substr(!texts.empty() && text.starts_with(kByteOrderMark) ? kByteOrderMark.size() : 0));
  }
  return join(texts, kNextFile);
}

Texts Sources::texts_of(const std::string& text) const {
  Texts texts;
  std::size_t start = 0;
  for (const fs::path& file : files_) {
    const std::size_t end = file == files_.back() ? text.size() : std::min(text.find(kNextFile, start), text.size());
    const bool lost_its_mark = start > 0 && read_file_start(file, kByteOrderMark.size()) == kByteOrderMark;
    texts[file] = std::string{lost_its_mark ? kByteOrderMark : ""} + text.substr(start, end - start);
    start = std::min(end + kNextFile.size(), text.size());
  }
  return texts;
}

// A header that is as it was stays a file, since another may include it too.
std::string Sources::unit_text(const std::string& text) const {
  const Texts texts = texts_of(text);
  std::string own = texts.at(path_);
  for (auto header = files_.begin(); *header != path_; ++header) {
    if (texts.at(*header) != text_if_readable(*header)) own = with_inlined(own, *header, texts.at(*header));
  }
  if (unit_ == path_) return own;
  const auto unit = std::ranges::find_if(texts, [&](const auto& entry) { return fs::equivalent(entry.first, unit_); });
  return with_inlined(unit != texts.end() ? unit->second : read_file(unit_), path_, own);
}

code::Options Sources::flags(code::Options build) const {
  build.nvcc_flags = code::choose_nvcc_flags(unit_, build).flags;
  build.include_dirs = {fs::absolute(path_).parent_path(), fs::absolute(unit_).parent_path()};
  for (auto header = files_.begin(); *header != path_; ++header)
    build.include_dirs.push_back(fs::absolute(*header).parent_path());
  build.defines.clear();
  build.compile_commands.reset();
  return build;
}

Setting Sources::setting(const std::string& symbol, const std::vector<Finding>& findings, const Target& target,
                         const std::string& text) const {
  Setting setting{.name = kernel_,
                  .multiprocessors = static_cast<int>(target.facts.number("sm_count").value_or(0)),
                  .parameter_types = parameter_types(symbol),
                  .is_declared_elsewhere = is_declared_elsewhere_,
                  .called_elsewhere = called_elsewhere_,
                  .is_in_header = path_.extension() != ".cu"};
  const Texts texts = texts_of(text);
  int lines_before = 0;
  for (const fs::path& file : files_) {
    for (const Finding& finding : findings) {
      if (!finding.location || fs::path{finding.location->file}.filename() != file.filename()) continue;
      setting.blamed_lines.insert(lines_before + finding.location->line);
      for (const Location& other : finding.also_at) setting.blamed_lines.insert(lines_before + other.line);
    }
    lines_before += static_cast<int>(std::ranges::count(texts.at(file), '\n') + std::ranges::count(kNextFile, '\n'));
  }
  return setting;
}

AppliedEdit Sources::record_of(const Change& change, const std::string& before,
                               const std::vector<Finding>& findings) const {
  const Texts old_texts = texts_of(before);
  const Texts new_texts = texts_of(change.source);
  const auto differs = [&](const fs::path& file) { return old_texts.at(file) != new_texts.at(file); };
  const auto other = std::ranges::find_if(files_, differs);
  const fs::path& file = differs(path_) || other == files_.end() ? path_ : *other;
  return fix::record_of(change, file, old_texts.at(file), new_texts.at(file), findings);
}

AppliedEdit record_of(const Change& change, const fs::path& file, const std::string& before, const std::string& after,
                      const std::vector<Finding>& findings) {
  const auto finding = std::ranges::find_if(findings, [&](const Finding& one) { return answers(change.edit, one); });
  const std::vector<Replacement> lines = differences(before, after);
  const auto replaces = std::ranges::find_if(lines, [](const Replacement& one) { return !one.old_lines.empty(); });
  const std::size_t first = replaces != lines.end() ? replaces->first : lines.empty() ? 0 : lines.back().first;
  return {change.edit,
          change.description,
          finding != findings.end() ? finding->rule : change.edit,
          {relative_name(file), static_cast<int>(first) + 1},
          change.effect,
          change.assumes};
}

}  // namespace krnopt::fix
