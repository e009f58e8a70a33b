#pragma once

#include <array>
#include <numeric>
#include <string>

#include "fix/patch/change.hpp"
#include "fix/syntax/rewrite.hpp"
#include "fix/syntax/threads.hpp"

// What a kernel's launches show, and the edits of them.
namespace krnopt::fix {

// Enough to fill an SM with small blocks, and to even out the tail with large ones.
constexpr unsigned kBlocksPerSm = 16;
constexpr unsigned kTallestGrid = 65535;  // Along y and z.
constexpr auto kCoveredAll = "the old grid reached as far as the kernel's guard";

// Multiplies a size by `times`, and divides it by `over`, rounding up.
struct Ratio {
  unsigned times = 1;
  unsigned over = 1;

  static Ratio reduced(unsigned times, unsigned over) {
    return {times / std::gcd(times, over), over / std::gcd(times, over)};
  }
  [[nodiscard]] std::uint32_t of(std::uint64_t size) const { return (size * times + over - 1) / over; }
  [[nodiscard]] std::string of(const std::string& size) const;
};

using Ratios = std::array<Ratio, 3>;

// Edits every launch along x, y and z.
Reshape scale_launches(const Kernel& kernel, Rewrite& rewrite, const Ratios& grid, const Ratios& block = {});
// Gives every launch blocks of that width and height.
void set_blocks(const Kernel& kernel, Rewrite& rewrite, unsigned width, unsigned height);
// Keeps the grid's x at or above `blocks`, or at or below.
Reshape limit_launches(const Kernel& kernel, Rewrite& rewrite, unsigned blocks, bool is_floor);
// Asserts before each launch that the grid is a multiple of `factor` along the axis. False where it is not known to be.
bool require_grid_multiple(const Kernel& kernel, Rewrite& rewrite, std::size_t axis, unsigned factor);
// Asserts before each launch that the grid's size along the axis, once scaled, can be a grid's y.
void require_short_grid(const Kernel& kernel, Rewrite& rewrite, std::size_t axis, Ratio ratio = {});

// An axis of the grid that neither the kernel nor a launch uses.
std::optional<std::size_t> free_axis(const Kernel& kernel);
// The whole number that all launches pass for one of the kernel's parameters.
std::optional<long long> value_at_launches(const Variable& parameter, const Kernel& kernel);
// That, or else what it was in the run, where the host's code gives no sign of varying it. Only for a guarded path.
std::optional<long long> usual_value(const Variable& parameter, const Kernel& kernel);
// Whether every launch works its size along the axis out from the guard's bound. One that takes a chunk at a time does
// not, and a grid that is rounded up would then do some elements twice.
bool grid_follows_bound(const Kernel& kernel, const ElementKernel& element, std::size_t axis);

}  // namespace krnopt::fix
