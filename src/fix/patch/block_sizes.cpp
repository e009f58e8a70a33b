// The size and shape of a block.
#include <bit>
#include <numeric>
#include <utility>

#include "fix/patch/edits.hpp"

namespace krnopt::fix {
namespace {

using Sides = std::array<unsigned, 2>;

// Its loops step by the size of the grid as the launch gives it, and not by a constant.
bool suits_any_block(const Kernel& kernel) {
  const auto is_exact = [&](const Node* loop) {
    return is_grid_loop(*counted_loop(*loop), kernel) && depends_on((*loop)["update"], "blockDim.x") &&
           depends_on(*counter_of(*loop).value, "blockDim.x");
  };
  const Nodes loops = loops_over_any_grid(kernel);
  return !loops.empty() && std::ranges::all_of(loops, is_exact);
}

// Whether the block may grow or shrink along the axis, as the grid does the opposite. A larger one may reach past the
// end.
bool can_resize(const Kernel& kernel, std::size_t axis, Ratio ratio, Rewrite& rewrite) {
  if (ratio.times == ratio.over) return true;
  if (ratio.over > 1 && kernel.launches[0].block.constants[axis].value_or(1) % ratio.over != 0) return false;
  const auto element = element_kernel(kernel, axis);
  if (!element) return axis == 0 && suits_any_block(kernel);
  if (!depends_on(*element->index.value, along("blockDim", axis))) {
    rewrite.replace(*element->index.value,
                    as_wide_as(element->index, fmt::format("{} * {} + {}", along("blockIdx", axis),
                                                           along("blockDim", axis), along("threadIdx", axis))));
  }
  return ratio.times == 1 || element->has_ceiling || require_grid_multiple(kernel, rewrite, axis, ratio.times);
}

void offer_block(const Kernel& kernel, const Sides& wanted, Offers& offers) {
  const auto& block = kernel.setting.shape->block;
  Rewrite rewrite{*kernel.definition};
  Ratios ratios;
  for (std::size_t axis = 0; axis < 2; ++axis) {
    const bool grows = wanted[axis] >= block[axis];
    (grows ? ratios[axis].times : ratios[axis].over) = grows ? wanted[axis] / block[axis] : block[axis] / wanted[axis];
    if (!can_resize(kernel, axis, ratios[axis], rewrite)) return;
  }
  const Sides sides{ratios[0].of(block[0]), ratios[1].of(block[1])};
  const bool is_bounded = !kernel.definition->find("launch_bounds").empty();
  if (sides == Sides{block[0], block[1]} || (is_bounded && sides[0] * sides[1] > block[0] * block[1])) return;
  const bool may_reach_further = (ratios[0].times > 1 || ratios[1].times > 1) && !suits_any_block(kernel);
  Change change{.effect = Effect::none_if_tried, .assumes = may_reach_further ? kCoveredAll : ""};
  if (ratios[1].over > 1) require_short_grid(kernel, rewrite, 1, {.times = ratios[1].over});
  change.reshape = scale_launches(kernel, rewrite,
                                  {Ratio{ratios[0].over, ratios[0].times}, {ratios[1].over, ratios[1].times}}, ratios);
  change.description = sides[1] == 1 ? fmt::format("launch blocks of {} threads", sides[0])
                                     : fmt::format("launch blocks of {} by {} threads", sides[0], sides[1]);
  offers.add(rewrite, change);
}

// For a block whose size only the run shows. The new grid covers what the old one did, and the guards do the rest.
void offer_fixed_block(const Kernel& kernel, const Sides& wanted, Offers& offers) {
  const std::size_t axes = wanted[1] > 1 ? 2 : 1;
  for (std::size_t axis = 0; axis < axes; ++axis) {
    const auto element = element_kernel(kernel, axis);
    if (!element || !element->has_ceiling || !depends_on(*element->index.value, along("blockDim", axis))) return;
  }
  const auto& block = kernel.setting.shape->block;
  if (wanted == Sides{block[0], block[1]} || !kernel.definition->find("launch_bounds").empty()) return;
  Rewrite rewrite{*kernel.definition};
  for (const LaunchSite& site : kernel.launches) {
    if (site.block.constants[2] != 1 || (axes == 1 && !site.block.is_flat())) return;
    std::array<std::string, 3> grid = site.grid.axes;
    for (std::size_t axis = 0; axis < axes; ++axis)
      grid[axis] = Ratio{.over = wanted[axis]}.of(
          fmt::format("(size_t){} * {}", factor_text(grid[axis]), factor_text(site.block.axes[axis])));
    rewrite.replace(*site.grid.node, sizes_text(grid));
    rewrite.replace(*site.block.node, sizes_text({std::to_string(wanted[0]), std::to_string(wanted[1]), "1"}));
  }
  const auto reshape = [=](protocol::Shape shape) {
    for (std::size_t axis = 0; axis < axes; ++axis)
      shape.grid[axis] = Ratio{std::exchange(shape.block[axis], wanted[axis]), wanted[axis]}.of(shape.grid[axis]);
    return shape;
  };
  const std::string sides = axes == 1 ? std::to_string(wanted[0]) : fmt::format("{} by {}", wanted[0], wanted[1]);
  offers.add(rewrite, {"launch blocks of " + sides + " threads", Effect::none_if_tried,
                       std::string{kCoveredAll} + (axes == 1 ? "" : "; the grid's y stays under 65,536"), reshape});
}

// Whether each shared array that has an element for each thread is long enough.
bool has_room_for(const Kernel& kernel, unsigned threads) {
  const auto fits = [&](const Node* element) {
    const Variable array = variable_named((*element)["argument"]);
    return !is_builtin((*element)["indices"].part(0), "threadIdx.x") || !array.has("__shared__") ||
           (!array.extents.empty() && constant_of(*array.extents[0]) >= threads);
  };
  return std::ranges::all_of(
      kernel.reached, [&](const Node* one) { return std::ranges::all_of(one->find("subscript_expression"), fits); });
}

// As `if (threadIdx.x < n)` does, which needs a thread for each of the n.
bool counts_on_its_threads(const Kernel& kernel) {
  return std::ranges::any_of(kernel.find("condition_clause"), [](const Node* condition) {
    return std::ranges::any_of(condition->find("binary_expression"), [](const Node* test) {
      const Node& limit = (*test)["right"];
      return is_builtin((*test)["left"], "threadIdx.x") && !constant_of(limit) && !depends_on(limit, "blockDim.x");
    });
  });
}

}  // namespace

// The block goes through its work in steps of its own width, so the grid stays as it is.
void widen_blocks(const Kernel& kernel, Offers& offers) {
  const auto steps_by_width = [&](const Node* node) {
    const auto loop = counted_loop(*node);
    return loop && turn_in(*loop, kernel) == "threadIdx.x" && is_builtin(*loop->step, "blockDim.x");
  };
  const auto is_number = [&](const Node* sum) { return is_thread_number(*sum, kernel); };
  if (!kernel.block_threads() || !kernel.has_flat_blocks() || kernel.has_volatiles() ||
      !kernel.definition->find("launch_bounds").empty() ||
      std::ranges::none_of(kernel.find("for_statement"), steps_by_width) ||
      std::ranges::any_of(kernel.find("binary_expression"), is_number) ||
      (kernel.mentions("__shfl.*") && !kernel.has_barriers() && !kernel.mentions("atomic.*")))
    return;
  const long long old = *kernel.block_threads();
  for (const unsigned threads : {old >= 512 ? 128U : 256U, 1024U}) {
    if (threads == old || !has_room_for(kernel, threads) || (threads < old && counts_on_its_threads(kernel))) continue;
    Rewrite rewrite{*kernel.definition};
    set_blocks(kernel, rewrite, threads, 1);
    const auto reshape = [threads](protocol::Shape shape) {
      shape.block[0] = threads;
      return shape;
    };
    offers.add(rewrite, {fmt::format("give each block's work to {} threads", threads),
                         kernel.cooperates() || kernel.mentions("atomic.*") ? Effect::reorders : Effect::none_if_tried,
                         "", reshape});
  }
}

void resize_blocks(const Kernel& kernel, Offers& offers) {
  if (!kernel.setting.shape || !kernel.owns_launches || kernel.cooperates() || kernel.has_volatiles()) return;
  // A block that is 8 wide reads whole sectors along both axes, which suits a transposition.
  const std::vector<Sides> shapes =
      asks_for(kernel, "threadIdx.y") ? std::vector<Sides>{{32, 8}, {8, 32}} : std::vector<Sides>{{64, 1}, {256, 1}};
  for (const Sides& sides : shapes) (kernel.block_threads() ? offer_block : offer_fixed_block)(kernel, sides, offers);
}

// Where there are fewer blocks than SMs, each is cut into its warps, along an axis that is free.
void cut_blocks(const Kernel& kernel, Offers& offers) {
  const auto& shape = kernel.setting.shape;
  const auto axis = free_axis(kernel);
  if (!shape || !axis || !kernel.has_flat_blocks() || kernel.has_barriers() || !kernel.is_self_contained() ||
      shape->block[0] % 64 != 0 ||
      1.0 * shape->grid[0] * shape->grid[1] * shape->grid[2] >= kernel.setting.multiprocessors)
    return;
  Rewrite rewrite{*kernel.definition};
  const std::string thread = kernel.fresh("thread_in_whole");
  rewrite.surround(*statements_of(kernel.body()).front(),
                   fmt::format("const unsigned {} = {} * blockDim.x + threadIdx.x;", thread, along("blockIdx", *axis)),
                   "");
  for (const Node* use : uses_of_builtin(kernel.body(), "threadIdx.x")) rewrite.replace(*use, thread);
  for (const Node* use : uses_of_builtin(kernel.body(), "blockDim.x"))
    rewrite.replace(*use, "(" + along("gridDim", *axis) + " * blockDim.x)");
  for (const LaunchSite& site : kernel.launches) {
    const std::string width = factor_text(site.block.axes[0]);
    const bool has_whole_warps = site.block.constants[0].value_or(1) % 32 == 0;
    std::array<std::string, 3> grid = site.grid.axes;
    grid[*axis] = fmt::format(fmt::runtime(has_whole_warps ? "{0} / 32" : "{0} % 32 == 0 ? {0} / 32 : 1"), width);
    rewrite.replace(*site.grid.node, sizes_text(grid));
    rewrite.replace(*site.block.node, has_whole_warps ? "32" : fmt::format("{0} % 32 == 0 ? 32 : {0}", width));
  }
  const auto reshape = [axis = *axis](protocol::Shape launch) {
    if (launch.block[0] % 32 == 0) launch.grid[axis] = std::exchange(launch.block[0], 32) / 32;
    return launch;
  };
  offers.add(rewrite, {"make each warp a block of its own, so that more SMs get work", Effect::none, "", reshape});
}

// Small blocks become the rows of a larger one. As many are stacked as divide the grid, so no row is left over.
void stack_blocks(const Kernel& kernel, Offers& offers) {
  constexpr long long kSmallBlock = 64;
  constexpr unsigned kFullBlock = 256;
  const long long threads = kernel.block_threads().value_or(kFullBlock);
  if (threads > kSmallBlock || !kernel.has_flat_blocks() || kernel.has_barriers() ||
      (kernel.cooperates() && threads % 32 != 0) || !kernel.is_self_contained(kBlockNames) ||
      asks_for(kernel, "threadIdx.y") || asks_for(kernel, "blockDim.y"))
    return;
  const unsigned rows = std::bit_floor(kFullBlock / static_cast<unsigned>(threads));
  Rewrite rewrite{*kernel.definition};
  const std::string block = kernel.fresh("stacked");
  rewrite.surround(*statements_of(kernel.body()).front(),
                   fmt::format("const unsigned {} = blockIdx.x * blockDim.y + threadIdx.y;", block), "");
  for (const Node* use : uses_of_builtin(kernel.body(), "blockIdx.x")) rewrite.replace(*use, block);
  for (const Node* use : uses_of_builtin(kernel.body(), "gridDim.x")) rewrite.replace(*use, "(gridDim.x * blockDim.y)");
  for (const Node* bounds : kernel.definition->find("launch_bounds"))
    rewrite.replace(*bounds, fmt::format("__launch_bounds__({})", threads * rows));
  for (const LaunchSite& site : kernel.launches) {
    const std::string stacked = fmt::format("std::gcd<size_t>({}, {})", site.grid.axes[0], rows);
    rewrite.include("numeric", *site.call);
    rewrite.replace(*site.grid.node, sizes_text({factor_text(site.grid.axes[0]) + " / " + stacked, site.grid.axes[1],
                                                 site.grid.axes[2]}));
    rewrite.replace(*site.block.node, sizes_text({site.block.axes[0], stacked, "1"}));
  }
  const auto reshape = [rows](protocol::Shape shape) {
    shape.block[1] = std::gcd(shape.grid[0], rows);
    shape.grid[0] /= shape.block[1];
    return shape;
  };
  offers.add(rewrite, {fmt::format("stack up to {} of the small blocks into one", rows), Effect::none, "", reshape});
}

}  // namespace krnopt::fix
