#pragma once

#include <optional>
#include <set>
#include <string>

#include "fix/syntax/launch_site.hpp"
#include "fix/syntax/statements.hpp"
#include "protocol/shape.hpp"

namespace krnopt::fix {

constexpr auto kThreadNames = "threadIdx|blockIdx|blockDim|gridDim";
constexpr auto kBlockNames = "blockIdx|gridDim";

// What is known of a kernel from outside its file.
struct Setting {
  std::string name;  // Its identifier.
  std::optional<protocol::Shape> shape;
  int multiprocessors = 0;
  std::optional<double> registers;  // Of a thread, before any edit.
  std::set<int> blamed_lines;
  std::vector<std::string> parameter_types;         // As the compiler saw them, without qualifiers and stars.
  bool is_declared_elsewhere = false;               // So files that are not in the text may launch it.
  std::set<std::string> called_elsewhere;           // The functions that such files name.
  std::vector<std::optional<long long>> arguments;  // Of one launch that ran, each read as an integer.
  bool is_in_header = false;
};

// A kernel's definition, with the code that it calls and the places that launch it.
struct Kernel {
  Setting setting;
  const Node* definition = nullptr;
  Nodes reached;    // Itself, and the file's functions that it may call.
  Nodes functions;  // Those of them that no other code uses, which may be edited.
  std::vector<LaunchSite> launches;
  bool owns_launches = false;  // Nothing but these launches it, so they may be edited with it.
  std::string hidden;          // Why some of its code cannot be seen, if so.

  [[nodiscard]] const Node& body() const { return (*definition)["body"]; }
  [[nodiscard]] const Node& file() const { return definition->file(); }
  // In the functions that may be edited, and not under an #if.
  [[nodiscard]] Nodes find(std::string_view kind) const;
  [[nodiscard]] Nodes calls(const std::string& pattern) const;
  // In all that it reaches.
  [[nodiscard]] bool mentions(const std::string& pattern) const;
  // Those that cover a blamed line, or all if none does.
  [[nodiscard]] Nodes blamed(Nodes nodes) const;
  // The threads of a block, where every launch has the same number.
  [[nodiscard]] std::optional<long long> block_threads() const;
  // Whether every launch is known to have blocks of one row.
  [[nodiscard]] bool has_flat_blocks() const;
  // Whether all that it calls can be seen, and no code but its own body asks for these.
  [[nodiscard]] bool is_self_contained(const std::string& builtins = kThreadNames) const;
  // Whether its threads share memory or wait for each other.
  [[nodiscard]] bool has_barriers() const;
  // Its `extern __shared__` arrays, which all start at one address.
  [[nodiscard]] std::vector<Variable> dynamic_arrays() const;
  // They are how older code lets threads talk without a barrier.
  [[nodiscard]] bool has_volatiles() const;
  // Whether it has barriers, or the lanes of a warp exchange values.
  [[nodiscard]] bool cooperates() const;
  // Whether it stands in the kernel's own .cu file, where no other file sees it.
  [[nodiscard]] bool has_to_itself(const Node& node) const;
  // A name that none of its functions has yet.
  [[nodiscard]] std::string fresh(const std::string& wanted) const;
};

bool is_device_function(const Node& function);
const Node& with_template(const Node& function);
Nodes kernels_named(const Node& file, std::string_view name);

// Nothing, with the reason, where it is not there exactly once, or does not parse.
std::optional<Kernel> find_kernel(Tree& tree, const Setting& setting, std::string& reason);

}  // namespace krnopt::fix
