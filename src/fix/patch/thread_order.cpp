// Changes which thread does what.
#include <set>

#include "base/text.hpp"
#include "fix/patch/edits.hpp"

namespace krnopt::fix {
namespace {

// In the kernel and at its launches.
void swap_builtins(const Kernel& kernel, std::size_t axis, bool of_grid, Rewrite& rewrite) {
  for (const auto* name : {of_grid ? "blockIdx" : "threadIdx", of_grid ? "gridDim" : "blockDim"}) {
    for (const Node* use : uses_of_builtin(kernel.body(), along(name, 0))) rewrite.replace(*use, along(name, axis));
    for (const Node* use : uses_of_builtin(kernel.body(), along(name, axis))) rewrite.replace(*use, along(name, 0));
  }
  for (const LaunchSite& site : kernel.launches) {
    const Sizes& sizes = of_grid ? site.grid : site.block;
    std::array<std::string, 3> axes = sizes.axes;
    std::swap(axes[0], axes[axis]);
    if (!sizes.constants[0] || sizes.constants[0] != sizes.constants[axis])
      rewrite.replace(*sizes.node, sizes_text(axes));
  }
}

// Of x with another axis.
void offer_swap(const Kernel& kernel, std::size_t axis, bool threads, bool blocks, Offers& offers) {
  const auto& shape = kernel.setting.shape;
  if (blocks &&
      (!shape || shape->grid[0] > kTallestGrid || uses_of_builtin(kernel.body(), along("blockIdx", axis)).empty()))
    return;
  Rewrite rewrite{*kernel.definition};
  if (threads) swap_builtins(kernel, axis, false, rewrite);
  if (blocks) swap_builtins(kernel, axis, true, rewrite);
  if (blocks) require_short_grid(kernel, rewrite, 0);
  const auto reshape = [=](protocol::Shape launch) {
    if (threads) std::swap(launch.block[0], launch.block[axis]);
    if (blocks) std::swap(launch.grid[0], launch.grid[axis]);
    return launch;
  };
  const char* whose = threads && blocks ? "threads and the blocks" : threads ? "threads" : "blocks";
  offers.add(rewrite, {fmt::format("swap x and {} of the {}", "xyz"[axis], whose), Effect::none, "", reshape});
}

// Each index moves to the other axis, and the grid is counted again for blocks that are a warp wide or more.
void offer_new_grid(const Kernel& kernel, Offers& offers) {
  const auto across = element_kernel(kernel);
  const bool is_tall = kernel.block_threads() && kernel.launches[0].block.constants[1] > 1;
  const auto down = element_kernel(kernel, 1) ? element_kernel(kernel, 1)
                    : is_tall                 ? std::nullopt
                                              : element_kernel(kernel, 1, true);
  const auto& shape = kernel.setting.shape;
  if (!across || !down || !shape || kernel.cooperates() || kernel.block_threads().value_or(1) % 32 != 0) return;
  if (is_builtin(*down->index.value, "blockIdx.y") &&
      (asks_for(kernel, "threadIdx.y") || asks_for(kernel, "blockDim.y")))
    return;
  const unsigned threads = shape->block[0] * shape->block[1];
  const unsigned width = is_tall && shape->block[0] % 32 == 0 ? shape->block[0] : 32;
  const unsigned height = threads / width;
  const Ratio columns = Ratio::reduced(shape->block[1], width);
  const Ratio rows = Ratio::reduced(shape->block[0], std::max(height, 1U));
  Rewrite rewrite{*kernel.definition};
  if (height == 0 || rows.of(shape->grid[0]) > kTallestGrid ||
      !(down->has_ceiling || require_grid_multiple(kernel, rewrite, 1, columns.over)) ||
      !(across->has_ceiling || require_grid_multiple(kernel, rewrite, 0, rows.over)))
    return;
  rewrite.replace(*across->index.value, as_wide_as(across->index, "blockIdx.y * blockDim.y + threadIdx.y"));
  rewrite.replace(*down->index.value, as_wide_as(down->index, "blockIdx.x * blockDim.x + threadIdx.x"));
  for (const LaunchSite& site : kernel.launches) {
    rewrite.replace(*site.grid.node,
                    sizes_text({columns.of(site.grid.axes[1]), rows.of(site.grid.axes[0]), site.grid.axes[2]}));
  }
  set_blocks(kernel, rewrite, width, height);
  const auto reshape = [=](protocol::Shape launch) {
    launch.grid = {columns.of(launch.grid[1]), rows.of(launch.grid[0]), launch.grid[2]};
    launch.block = {width, height, launch.block[2]};
    return launch;
  };
  Change change{
      fmt::format("let neighbouring threads differ in {}, and not in {}", down->index.name, across->index.name),
      Effect::none, "", reshape};
  require_short_grid(kernel, rewrite, 0, rows);
  const bool grows_down = columns.over > 1 && down->has_ceiling;
  const bool grows_across = rows.over > 1 && across->has_ceiling;
  if (grows_down || grows_across) change.assume(kCoveredAll);
  if ((grows_down && !grid_follows_bound(kernel, *down, 1)) ||
      (grows_across && !grid_follows_bound(kernel, *across, 0)))
    change.effect = Effect::none_if_tried;
  offers.add(rewrite, change);
}

// The bound that a guard or a loop puts on the variable.
const Node& bound_on(const Variable& index, const Kernel& kernel) {
  if (const auto loop = counted_loop(index.declaration->parent()); loop && is_grid_loop(*loop, kernel))
    return *loop->bound;
  const auto element = element_kernel(kernel);
  return element && element->index.identifier == index.identifier ? *element->bound : Node::none();
}

// The other size of the matrix in which `remainder` counts: from the bound on the index, or else from a row's pitch.
std::string other_size(const Node& remainder, const Kernel& kernel, std::string& assumes) {
  const std::string size = resolved(remainder["right"]).squeezed();
  const Node& bound = bound_on(variable_named(bare(remainder["left"])), kernel);
  const Nodes factors = operands_of(bound, "*");
  for (std::size_t i = 0; i < 2 && factors.size() == 2; ++i) {
    if (factors[i]->squeezed() == size) return factor_text(*factors[1 - i]);
  }
  for (const Node* product : kernel.body().find("binary_expression", "*")) {
    const Node& pitch = (*product)["right"];
    if ((*product)["operator"].text != "*" || &resolved((*product)["left"]) != &remainder ||
        !variable_named(bare(pitch)).is_parameter())
      continue;
    assumes = fmt::format("{} covers exactly {} times {}", remainder["left"].text, remainder["right"].text, pitch.text);
    return pitch.str();
  }
  return "";
}

bool knows_its_lanes(const Kernel& kernel) {
  return kernel.mentions(R"(__\w+_sync|__syncwarp|__shfl\w*|__activemask|warpSize)") || kernel.has_volatiles();
}

// The numbers whose remainder of a thread's position decides something.
std::set<long long> moduli_of_threads(const Kernel& kernel) {
  constexpr long long kMostBranches = 16;
  std::set<long long> moduli;
  for (const Node* remainder : kernel.body().find("binary_expression")) {
    const std::string_view operation = (*remainder)["operator"].text;
    const Node& position = (*remainder)["left"];
    if (operation != "%" && operation != "&") continue;
    const long long modulus = constant_of((*remainder)["right"]).value_or(0) + (operation == "&" ? 1 : 0);
    const auto loop = counted_loop(variable_named(bare(position)).declaration->parent());
    const bool is_position = is_builtin(position, "threadIdx.x") || is_thread_number(position, kernel) ||
                             (loop && turn_in(*loop, kernel)) ||
                             std::ranges::count(operands_of(position, "+"), "threadIdx.x", &Node::text) == 1;
    if (is_position && modulus > 1 && modulus <= kMostBranches) moduli.insert(modulus);
  }
  return moduli;
}

}  // namespace

// Each thread does what another did before, so the results are the same unless lanes talk to each other.
void swap_axes(const Kernel& kernel, Offers& offers) {
  if (!kernel.owns_launches || !kernel.is_self_contained()) return;
  offer_new_grid(kernel, offers);
  if (!uses_of_builtin(kernel.body(), "threadIdx.y").empty() && !knows_its_lanes(kernel)) {
    offer_swap(kernel, 1, true, true, offers);
    offer_swap(kernel, 1, true, false, offers);
  }
  if (!kernel.has_volatiles()) offer_swap(kernel, 1, false, true, offers);
  constexpr long long kDeepestBlock = 64;
  if (asks_for(kernel, "threadIdx.z") && !knows_its_lanes(kernel) && kernel.block_threads() &&
      kernel.launches[0].block.constants[0] <= kDeepestBlock)
    offer_swap(kernel, 2, true, asks_for(kernel, "blockIdx.z"), offers);
}

// For `row = i % rows, column = i / rows`, where the column is what lies side by side in memory.
void swap_digits(const Kernel& kernel, Offers& offers) {
  const Nodes operations = kernel.body().find("binary_expression");
  for (const Node* remainder : operations) {
    const Variable index = variable_named(bare((*remainder)["left"]));
    const auto is_its_quotient = [&](const Node* one) {
      return (*one)["operator"].text == "/" && (*one)["left"].text == (*remainder)["left"].text &&
             (*one)["right"].text == (*remainder)["right"].text;
    };
    const auto quotient = std::ranges::find_if(operations, is_its_quotient);
    if ((*remainder)["operator"].text != "%" || quotient == operations.end() || !depends_on(*index.value, "blockIdx.x"))
      continue;
    const auto is_left_out = [&](const Node* use) {
      return !lies_in(*use, {remainder, *quotient}) &&
             !(use == index.uses()[0] && use->enclosing("condition_clause")) &&
             !(index.declaration->parent().is("for_statement") && !index.declaration->parent()["body"].holds(*use));
    };
    std::string assumes;
    const std::string size = other_size(*remainder, kernel, assumes);
    if (size.empty() || kernel.cooperates() || std::ranges::any_of(index.uses(), is_left_out)) continue;
    Rewrite rewrite{*kernel.definition};
    rewrite.replace((*remainder)["operator"], (*remainder)["right"], "/ " + size);
    rewrite.replace((**quotient)["operator"], (**quotient)["right"], "% " + size);
    offers.add(rewrite, {fmt::format("split {} by {}, so that neighbouring threads stay in one row", index.name, size),
                         Effect::none_if_tried, assumes});
  }
}

// The threads that do not fill a last round of positions keep their own.
void group_threads_by_branch(const Kernel& kernel, Offers& offers) {
  constexpr auto kPattern = R"(
// The lanes of a warp take positions $modulus apart, so that they agree modulo $modulus.
const unsigned $group = blockDim.x / $modulus;
const unsigned $slot = threadIdx.x < $group * $modulus ? threadIdx.x % $group * $modulus + threadIdx.x / $group : threadIdx.x;)";
  if (!kernel.is_self_contained() || knows_its_lanes(kernel)) return;
  for (const long long modulus : moduli_of_threads(kernel)) {
    Rewrite rewrite{*kernel.definition};
    const std::string slot = kernel.fresh("slot");
    rewrite.surround(
        *statements_of(kernel.body()).front(),
        filled(kPattern, {{"modulus", std::to_string(modulus)}, {"group", kernel.fresh("group")}, {"slot", slot}}), "");
    for (const Node* use : uses_of_builtin(kernel.body(), "threadIdx.x")) rewrite.replace(*use, slot);
    offers.add(rewrite, {fmt::format("give each warp the positions that agree modulo {}", modulus)});
  }
}

}  // namespace krnopt::fix
