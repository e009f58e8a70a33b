// Gives each thread the work of several, so that they share what they load.
#include "base/text.hpp"
#include "fix/patch/edits.hpp"
#include "fix/patch/jam.hpp"
#include "fix/syntax/dependence.hpp"

namespace krnopt::fix {
namespace {

bool calls_only_what_may_repeat(const Kernel& kernel) {
  return std::ranges::all_of(kernel.body().find("call_expression"), [](const Node* call) {
    const std::string_view name = callee_of(*call).text;
    return is_plain_function(*call) || is_blind_atomic(*call) || name.starts_with("__shfl") || name == "__syncthreads";
  });
}

// The work for `count` indices, which lie `spacing` apart. One past the bound repeats the first, and stores nothing.
std::optional<std::string> work_for_indices(const Kernel& kernel, const ElementKernel& element, const Nodes& work,
                                            unsigned count, const std::string& spacing) {
  constexpr auto kPattern = R"(
$type $indices[$count];
#pragma unroll
for (int $copy = 0; $copy < $count; ++$copy) $own = $value;
$work)";
  const Variable& index = element.index;
  const std::string copy = kernel.fresh("copy");
  const std::string indices = kernel.fresh(index.name + "_of");
  const std::string own = indices + "[" + copy + "]";
  const std::string next = index.name + " + " + copy + spacing;
  std::map<const Node*, std::string> uses;
  for (const Node* use : index.uses()) {
    if (lies_in(*use, work)) uses[use] = own;
  }
  Jam jam{kernel, work, copy, count, uses};
  if (!jam.shares_a_loop()) return std::nullopt;
  const auto code = jam.code(*element.bound ? fmt::format("{} == 0 || {} != {}", copy, own, index.name) : "");
  if (!code) return std::nullopt;
  return filled(
      kPattern,
      {{"type", index.type == "auto" ? "size_t" : index.type},
       {"indices", indices},
       {"count", std::to_string(count)},
       {"copy", copy},
       {"own", own},
       {"value", *element.bound ? fmt::format("{0} < {1} ? {0} : {2}", next, element.bound->text, index.name) : next},
       {"work", *code}});
}

// With no guard, what stands between the index and its first use may come to vary too.
Nodes work_behind(const ElementKernel& element, const Kernel& kernel) {
  Nodes statements = statements_of(kernel.body());
  std::erase_if(statements, [&](const Node* one) { return one->begin <= element.index.declaration->begin; });
  return *element.guard ? element.work : statements;
}

void offer_copies(const Kernel& kernel, std::size_t axis, bool by_block, unsigned count, Offers& offers) {
  const auto element = element_kernel(kernel, axis, by_block);
  if (!element || kernel.setting.shape->grid[axis] < count || (kernel.cooperates() && !by_block)) return;
  const Nodes work = work_behind(*element, kernel);
  const auto code = work_for_indices(kernel, *element, work, count, by_block ? "" : " * " + along("blockDim", axis));
  Rewrite rewrite{*kernel.definition};
  if (!code || !(*element->bound || require_grid_multiple(kernel, rewrite, axis, count))) return;
  const std::string block = as_wide_as(element->index, along("blockIdx", axis));
  rewrite.replace(*element->index.value, by_block ? fmt::format("{} * {}", block, count)
                                                  : fmt::format("{} * {} * {} + {}", block, count,
                                                                along("blockDim", axis), along("threadIdx", axis)));
  rewrite.replace_statements(work, *code);
  Ratios grid;
  grid[axis].over = count;
  const Reshape reshape = scale_launches(kernel, rewrite, grid);
  offers.add(rewrite,
             {fmt::format("give each thread {} values of {}, which share what they load", count, element->index.name),
              Effect::none_if_tried, *element->bound ? kCoveredAll : "", reshape});
}

// The threads, along x and y, whose work one takes over.
struct ThreadTile {
  std::array<unsigned, 2> sides;
  bool has_neighbours = false;  // Along x they lie side by side, and not a block's width apart.

  // What threadIdx was along the axis, for one copy.
  [[nodiscard]] std::string position(std::size_t axis, const std::string& copy, long long threads) const {
    const std::string part = sides[1 - axis] == 1 ? copy : fmt::format("{} {} {}", copy, "%/"[axis], sides[0]);
    return axis == 0 && has_neighbours
               ? fmt::format("threadIdx.x * {} + {}", sides[0], part)
               : fmt::format("{} + {} * {}", along("threadIdx", axis), part, threads / sides[axis]);
  }
};

void offer_thread_tile(const Kernel& kernel, ThreadTile tile, Offers& offers) {
  constexpr unsigned kFewestThreads = 64;  // An SM holds 32 blocks, which must fill it.
  const auto& block = kernel.launches[0].block.constants;
  const unsigned count = tile.sides[0] * tile.sides[1];
  const bool keeps_lanes = !tile.has_neighbours && *block[0] / tile.sides[0] % 32 == 0;
  if (*block[0] % tile.sides[0] != 0 || *block[1] % tile.sides[1] != 0 ||
      *kernel.block_threads() < count * kFewestThreads || (kernel.mentions("__shfl.*") && !keeps_lanes))
    return;
  const std::string copy = kernel.fresh("copy");
  std::map<const Node*, std::string> uses;
  for (std::size_t axis = 0; axis < 2; ++axis) {
    if (tile.sides[axis] == 1) continue;
    for (const Node* use : uses_of_builtin(kernel.body(), along("threadIdx", axis))) {
      const std::string position = tile.position(axis, copy, *block[axis]);
      uses[use] =
          use->field == "value" || use->parent().is("subscript_argument_list") ? position : "(" + position + ")";
    }
  }
  const Nodes work = statements_of(kernel.body());
  const auto code = Jam{kernel, work, copy, count, uses}.code();
  if (!code) return;
  std::string text = replace_all(*code, fmt::format("assert({});\n", block_is(block)), "");
  for (std::size_t axis = 0; axis < 2; ++axis) {
    if (tile.sides[axis] > 1) text = replace_all(text, along("blockDim", axis), fmt::format("{}u", *block[axis]));
  }
  Rewrite rewrite{*kernel.definition};
  const std::string assertion = block_is({*block[0] / tile.sides[0], *block[1] / tile.sides[1], block[2]});
  rewrite.include("cassert");
  rewrite.replace_statements(work, fmt::format("assert({});\n{}", assertion, text));
  const Reshape reshape = scale_launches(kernel, rewrite, {}, {Ratio{.over = tile.sides[0]}, {.over = tile.sides[1]}});
  offers.add(rewrite, {fmt::format("let each thread do the work of {} by {}{} threads, and share what they load",
                                   tile.sides[0], tile.sides[1], tile.has_neighbours ? " neighbouring" : ""),
                       Effect::none_if_tried, "", reshape});
}

}  // namespace

// The block does the same work with fewer threads, so its barriers and its shared memory stay as they are.
void merge_threads(const Kernel& kernel, Offers& offers) {
  if (!kernel.block_threads() || !kernel.has_barriers() || !kernel.is_self_contained() ||
      !calls_only_what_may_repeat(kernel) || kernel.has_volatiles())
    return;
  const std::vector<ThreadTile> tiles =
      kernel.has_flat_blocks()
          ? std::vector<ThreadTile>{{{2, 1}}, {{4, 1}}, {{8, 1}}}
          : std::vector<ThreadTile>{{{1, 4}}, {{2, 2}, true}, {{2, 4}, true}, {{1, 8}}, {{2, 8}, true}, {{4, 4}, true}};
  for (const ThreadTile& tile : tiles) offer_thread_tile(kernel, tile, offers);
}

void coarsen(const Kernel& kernel, Offers& offers) {
  if (!kernel.owns_launches || !kernel.setting.shape || kernel.has_barriers() || !calls_only_what_may_repeat(kernel))
    return;
  for (const std::size_t axis : {1, 0}) {
    const unsigned blocks = kernel.setting.shape->grid[axis];
    const bool is_short = blocks > 2 && blocks <= 16 && blocks % 8 != 0 && blocks != 4;
    for (const unsigned count : {blocks % 4 == 0 || blocks > 16 ? 4U : 2U, is_short ? blocks : 8U}) {
      for (const bool by_block : {false, true}) offer_copies(kernel, axis, by_block, count, offers);
    }
  }
}

}  // namespace krnopt::fix
