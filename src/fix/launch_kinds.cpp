#include "fix/launch_kinds.hpp"

#include <algorithm>
#include <map>

#include "base/text.hpp"
#include "code/names.hpp"

namespace krnopt::fix {
namespace {

std::optional<long long> as_integer(const std::vector<std::uint32_t>& words) {
  if (words.size() == 2) return static_cast<long long>(std::uint64_t{words[1]} << 32 | words[0]);
  return words.size() == 1 ? std::optional<long long>{static_cast<std::int32_t>(words[0])} : std::nullopt;
}

// A program may use hundreds of grids. Of each instance and block, the heaviest, the smallest and the largest must be
// tried.
void put_telling_kinds_first(std::vector<LaunchKind>& kinds) {
  std::map<std::pair<std::string, std::array<std::uint32_t, 3>>, std::vector<LaunchKind*>> alike;
  for (LaunchKind& kind : kinds) alike[{kind.symbol, kind.shape.block}].push_back(&kind);
  for (const auto& [key, group] : alike) {
    const auto [smallest, largest] = std::ranges::minmax(group, {}, [](const LaunchKind* kind) {
      return std::uint64_t{kind->shape.grid[0]} * kind->shape.grid[1] * kind->shape.grid[2];
    });
    group.front()->must_be_tried = smallest->must_be_tried = largest->must_be_tried = true;
  }
  std::ranges::stable_partition(kinds, &LaunchKind::must_be_tried);
}

}  // namespace

std::vector<LaunchKind> launch_kinds(const profile::Capture& capture, const std::string& name) {
  std::vector<LaunchKind> kinds;
  for (const protocol::Process& process : capture.processes) {
    for (const protocol::Kernel& kernel : process.kernels) {
      if (kernel.autotuning || !contains(kernel.name, name) || code::base_name(kernel.name) != name) continue;
      const auto known = std::ranges::find_if(kinds, [&](const LaunchKind& kind) {
        return kind.symbol == kernel.name && kind.shape.grid == kernel.shape.grid &&
               kind.shape.block == kernel.shape.block;
      });
      LaunchKind& kind = known != kinds.end() ? *known : kinds.emplace_back(LaunchKind{kernel.name, kernel.shape});
      kind.launches = std::max(kind.launches, kernel.launches);
      if (kind.arguments.empty())
        std::ranges::transform(kernel.measurement.arguments, std::back_inserter(kind.arguments), as_integer);
      kind.total_us += kernel.total_us();
    }
  }
  std::ranges::stable_sort(kinds, std::greater{}, &LaunchKind::total_us);
  put_telling_kinds_first(kinds);
  return kinds;
}

}  // namespace krnopt::fix
