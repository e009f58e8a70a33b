#include "advise/program/libraries.hpp"

#include <fmt/format.h>
#include <re2/re2.h>

#include <algorithm>
#include <array>
#include <deque>

#include "base/demangle.hpp"
#include "base/paths.hpp"
#include "base/yaml.hpp"
#include "code/names.hpp"

namespace krnopt::advise {
namespace {

// In the order of Role.
constexpr std::array kRoleNames{"other",       "communication",  "layout",  "padding",     "attention",
                                "convolution", "product",        "foreach", "planar-norm", "softmax",
                                "row-fusion",  "index-backward", "select",  "index",       "concatenation",
                                "cast",        "strided-copy",   "fill",    "reduction",   "elementwise"};

struct Named {
  Named(std::string its_name, const Yaml& source, Role its_role = Role::other)
      : name{std::move(its_name)}, pattern{source.text(), RE2::Quiet}, role{its_role} {
    if (!pattern.ok()) source.fail(pattern.error());
  }

  [[nodiscard]] bool matches(const std::string& text) const { return RE2::PartialMatch(text, pattern); }

  std::string name;
  RE2 pattern;
  Role role;
};

using NamedList = std::deque<Named>;

NamedList named_list(const Yaml& map) {
  NamedList list;
  for (const auto& [name, pattern] : map.entries()) list.emplace_back(name, pattern);
  return list;
}

NamedList role_list(const Yaml& rows) {
  NamedList list;
  for (const Yaml& row : rows.items()) {
    const std::vector<Yaml> cells = row.items();
    const auto* role = std::ranges::find(kRoleNames, cells.at(0).text());
    if (role == kRoleNames.end()) row.fail("there is no such role");
    list.emplace_back(cells.at(1).text(), cells.at(2), static_cast<Role>(role - kRoleNames.begin()));
  }
  return list;
}

struct LibraryPatterns {
  Yaml file = Yaml::load(data_dir() / "rules/libraries.yaml");
  NamedList libraries = named_list(file["libraries"]);
  NamedList roles = role_list(file["roles"]);
  NamedList activities = named_list(file["activities"]);
  NamedList frameworks = named_list(file["frameworks"]);
  NamedList algorithms = named_list(file["algorithms"]);
  Named rearranging{"", file["rearranging"]};
  Named files{"", file["library_files"]};
  Named functions{"", file["library_functions"]};
  Named wrappers{"", file["wrappers"]};
};

const LibraryPatterns& library_patterns() {
  static const LibraryPatterns loaded;
  return loaded;
}

std::string first_name(const NamedList& list, const std::string& text) {
  const auto found = std::ranges::find_if(list, [&](const Named& one) { return one.matches(text); });
  return found != list.end() ? found->name : "";
}

// The last group that took part, or else the role's own name.
std::string shown_role(const Named& role, const std::string& name) {
  std::vector<re2::StringPiece> groups(role.pattern.NumberOfCapturingGroups() + 1);
  role.pattern.Match(name, 0, name.size(), RE2::UNANCHORED, groups.data(), static_cast<int>(groups.size()));
  const auto last = std::find_if(groups.rbegin(), groups.rend() - 1, [](const auto& group) { return !group.empty(); });
  return last != groups.rend() - 1 ? std::string{last->data(), last->size()} : role.name;
}

}  // namespace

KernelKind kind_of_kernel(const std::string& symbol) {
  KernelKind kind{.name = demangle(symbol)};
  kind.library = first_name(library_patterns().libraries, kind.name);
  if (kind.library.empty()) {
    kind.label = code::short_name(symbol);
    return kind;
  }
  const NamedList& roles = library_patterns().roles;
  const auto role = std::ranges::find_if(roles, [&](const Named& one) { return one.matches(kind.name); });
  if (role != roles.end()) kind.role = role->role;
  kind.label = fmt::format("{:.48} ({})", role != roles.end() ? shown_role(*role, kind.name) : code::base_name(symbol),
                           kind.library);
  return kind;
}

bool may_rearrange(const std::string& kernel) { return library_patterns().rearranging.matches(kernel); }

bool is_library_file(const std::string& python_file) { return library_patterns().files.matches(python_file); }

bool is_library_function(const std::string& demangled) { return library_patterns().functions.matches(demangled); }

bool is_wrapper(const std::string& python_function) { return library_patterns().wrappers.matches(python_function); }

std::string activity_of(const std::string& file, const std::string& function) {
  return first_name(library_patterns().activities, file + ":" + function);
}

std::string framework_of(const std::string& file) { return first_name(library_patterns().frameworks, file); }

std::string algorithms_of(const std::string& demangled) { return first_name(library_patterns().algorithms, demangled); }

}  // namespace krnopt::advise
