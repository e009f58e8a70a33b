#pragma once

#include <algorithm>
#include <cstdint>
#include <string>

// What rules/libraries.yaml knows of other people's kernels and frames.
namespace krnopt::advise {

enum class Role : std::uint8_t {
  other,
  communication,
  layout,
  padding,
  attention,
  convolution,
  product,
  foreach,
  planar_norm,
  softmax,
  row_fusion,
  index_backward,
  select,
  index,
  concatenation,
  cast,
  strided_copy,
  fill,
  reduction,
  elementwise,
};

inline bool is_one_of(Role role, std::initializer_list<Role> roles) { return std::ranges::count(roles, role) > 0; }

struct KernelKind {
  std::string name;     // Demangled.
  std::string library;  // Empty for the user's own.
  Role role = Role::other;
  std::string label;  // "GELU (PyTorch)", or the short name of the user's own.
};

KernelKind kind_of_kernel(const std::string& symbol);

bool may_rearrange(const std::string& kernel);
bool is_library_file(const std::string& python_file);
bool is_library_function(const std::string& demangled);
bool is_wrapper(const std::string& python_function);
// A key of the file's `activities` or `frameworks`; empty where none fits.
std::string activity_of(const std::string& file, const std::string& function);
std::string framework_of(const std::string& file);
// A pattern for the functions of Thrust and CUB that may have launched this kernel of theirs.
std::string algorithms_of(const std::string& demangled);

}  // namespace krnopt::advise
