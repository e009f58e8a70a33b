#pragma once

#include <functional>
#include <string>
#include <vector>

#include "fix/patch/answers.hpp"
#include "fix/syntax/kernel.hpp"

namespace krnopt::fix {

// What a change does to the kernel's results.
enum class Effect {
  none,           // They are the same, as the code shows.
  none_if_tried,  // They should be the same, but only a trial can show it.
  reorders,       // Floating-point sums are made in another order.
  less_precise,
};

using Reshape = std::function<protocol::Shape(protocol::Shape)>;

// One edit of one kernel.
struct Change {
  std::string description;
  Effect effect = Effect::none;
  std::string assumes;         // What it needs of later callers, and cannot guard.
  Reshape reshape;             // What it does to a launch; empty for nothing.
  std::string source;          // The whole file afterwards.
  std::string general_source;  // That, without its path for the usual arguments, where it has one.
  std::string edit;
  bool grows_shared_arrays = false;

  void assume(const std::string& more) { assumes += (assumes.empty() || more.empty() ? "" : "; ") + more; }
};

// The changes of every edit that answers one of the rules and fits the code, the likeliest first.
std::vector<Change> propose_changes(const Kernel& kernel, const std::vector<std::string>& rules);
// The path for the usual arguments hides a kernel from other edits. So they are made to the `general` kernel, and that
// path is laid over each.
std::vector<Change> propose_under_usual_path(const Kernel& general, const std::vector<std::string>& rules);
std::vector<std::string> edit_names();

}  // namespace krnopt::fix
