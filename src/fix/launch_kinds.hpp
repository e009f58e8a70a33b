#pragma once

#include <optional>
#include <string>
#include <vector>

#include "profile/capture/capture.hpp"

namespace krnopt::fix {

// The launches of one instance of a kernel with one grid and block.
struct LaunchKind {
  std::string symbol;
  protocol::Shape shape;
  std::uint64_t launches = 0;
  double total_us = 0;
  bool must_be_tried = false;                       // The others are, as far as the budget lasts.
  std::vector<std::optional<long long>> arguments;  // Of one of them, each read as an integer.
};

// Of every instance of the kernel, since an edit reaches them all. Those that must be tried come first, and within both
// parts the heaviest.
std::vector<LaunchKind> launch_kinds(const profile::Capture& capture, const std::string& name);

}  // namespace krnopt::fix
