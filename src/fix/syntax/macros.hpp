#pragma once

#include <string>
#include <utility>
#include <vector>

#include "fix/syntax/parsed.hpp"

namespace krnopt::fix {

// A file with some uses of its macros written out, so that edits can see what they stand for.
struct Unfolded {
  std::string text;
  std::vector<std::pair<std::string, std::string>> uses;  // What each became, and what it was.

  // With the macros back wherever an edit has left their code as it was.
  [[nodiscard]] std::string folded(std::string edited) const;
  [[nodiscard]] bool is_whole_in(const std::string& edited) const;
};

// Those that stand for the head of a `for`. The code around them does not parse without that.
Unfolded with_loops_unfolded(const std::string& text);
// Those that work out an index, within the function.
Unfolded with_indices_unfolded(const Node& function);

}  // namespace krnopt::fix
