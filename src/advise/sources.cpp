#include "advise/sources.hpp"

#include <re2/re2.h>

#include <algorithm>
#include <array>

#include "base/encoding.hpp"
#include "base/error.hpp"
#include "base/files.hpp"
#include "base/text.hpp"

namespace krnopt::advise {
namespace {

// A binary or capture from someone else chooses these paths, and reports get shared: quote source files only.
std::string read_source(const fs::path& path) {
  constexpr std::array kExtensions{".cu",  ".cuh", ".h",  ".hh",  ".hpp", ".hxx", ".inl",
                                   ".inc", ".c",   ".cc", ".cpp", ".cxx", ".py",  ".ptx"};
  const std::string extension = to_lower(path.extension().string());
  std::error_code unreadable;
  if (std::ranges::find(kExtensions, extension) == kExtensions.end() || !fs::is_regular_file(path, unreadable))
    return {};
  try {
    return read_text_file(path, 16 * kMiB);
  } catch (const InputError&) {
    return {};  // The finding stands without its quoted line.
  }
}

void add_ignored_names(const std::string& line, const RE2& comment, std::vector<std::string>& names) {
  static const RE2 word{R"([\s,]*([\w-]+))"};
  std::string list;
  if (!RE2::PartialMatch(line, comment, &list)) return;
  re2::StringPiece rest{list};
  for (std::string name; RE2::Consume(&rest, word, &name);) names.push_back(name);
}

}  // namespace

const std::vector<std::string>& Sources::lines(const std::string& file) const {
  const auto [entry, is_new] = lines_.try_emplace(file);
  if (is_new) {
    const auto carried = carried_.find(file);
    const std::string text = carried != carried_.end() ? decode_text(carried->second) : read_source(file);
    for (const auto line : split_lines(text)) entry->second.emplace_back(line);
  }
  return entry->second;
}

std::optional<std::string> Sources::line(const Location& location) const {
  const auto& all = lines(location.file);
  if (location.line < 1 || static_cast<std::size_t>(location.line) > all.size()) return std::nullopt;
  return all[location.line - 1];
}

std::vector<std::string> Sources::ignored_at(const Location& location) const {
  static const RE2 trailing{R"((?://|/\*|#)\s*krnopt:\s*ignore\s+([\w-]+(?:\s*,\s*[\w-]+)*))"};
  static const RE2 alone{R"(^\s*)" + trailing.pattern()};
  std::vector<std::string> names;
  add_ignored_names(line(location).value_or(""), trailing, names);
  if (location.line > 1) add_ignored_names(line({location.file, location.line - 1}).value_or(""), alone, names);
  return names;
}

}  // namespace krnopt::advise
