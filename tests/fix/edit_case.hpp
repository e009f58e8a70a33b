// A kernel `k` from a few lines, and what one edit makes of it.
#pragma once

#include <fmt/format.h>

#include "fix/variants.hpp"

namespace krnopt::fix {

constexpr auto kIndex = "const int i = blockIdx.x * blockDim.x + threadIdx.x;\n  ";
constexpr protocol::Shape kShape{{8192, 2, 1}, {256, 1, 1}};

struct EditCase {
  std::string edit;
  std::string body;
  std::string expected;  // Empty where the edit must decline.
  std::string above;
  std::string launch = "k<<<dim3(n / 256, 2), 256>>>(in, out, 512);";
  protocol::Shape shape = kShape;
};

inline std::string file_of(const EditCase& one) {
  return fmt::format(
      "{}\n__global__ void k(const float* in, float* out, int n) {{\n  {}\n}}\n\nvoid run(float* in, float* out, int "
      "n) {{\n  {}\n}}\n",
      one.above, one.body, one.launch);
}

inline std::vector<Change> changes_of(const EditCase& one) {
  std::string reason;
  std::vector<Change> changes = changes_for(file_of(one), {"k", one.shape, 132}, answered_rules(), reason);
  std::erase_if(changes, [&](const Change& change) { return change.edit != one.edit; });
  return changes;
}

}  // namespace krnopt::fix
