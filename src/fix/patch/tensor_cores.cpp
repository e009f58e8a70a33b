// Multiplies tiles of 16-bit numbers on the tensor cores.
//
// The warps share the whole product of the two tiles, and keep it in fragments while the outer loop stages tile after
// tile. Behind that loop it goes through shared memory to the threads, each of which adds its own entries to its own
// sums. So the staging and all that follows stay as they are, however the threads had divided the product.
#include "base/text.hpp"
#include "fix/patch/edits.hpp"
#include "fix/patch/tile_product.hpp"

namespace krnopt::fix {
namespace {

constexpr auto kFragments = R"(
namespace wmma = nvcuda::wmma;
const int $warp = ($thread) / 32;
const int $top = $warp / $warps_across * $warp_rows, $left = $warp % $warps_across * $warp_columns;
wmma::fragment<wmma::accumulator, 16, 16, 16, float> $part[$down][$across];
#pragma unroll
for (int $i = 0; $i < $down * $across; ++$i) wmma::fill_fragment($part[$i / $across][$i % $across], 0.0f);)";

constexpr auto kFragmentProduct = R"(
#pragma unroll
for (int $d = 0; $d < $depth; $d += 16) {
  $idle
  wmma::fragment<wmma::matrix_a, 16, 16, 16, $type, wmma::$a_layout> $a_part[$down];
  wmma::fragment<wmma::matrix_b, 16, 16, 16, $type, wmma::$b_layout> $b_part;
#pragma unroll
  for (int $i = 0; $i < $down; ++$i) wmma::load_matrix_sync($a_part[$i], $a_start, $a_pitch);
#pragma unroll
  for (int $j = 0; $j < $across; ++$j) {
    wmma::load_matrix_sync($b_part, $b_start, $b_pitch);
#pragma unroll
    for (int $i = 0; $i < $down; ++$i) wmma::mma_sync($part[$i][$j], $a_part[$i], $b_part, $part[$i][$j]);
  }
})";

// The tensor cores cut their sums off where an addition would round, which adds up over a long product.
constexpr auto kStageProduct = R"(
wmma::fragment<wmma::accumulator, 16, 16, 16, float> $stage[$down][$across];
#pragma unroll
for (int $i = 0; $i < $down * $across; ++$i) wmma::fill_fragment($stage[$i / $across][$i % $across], 0.0f);
$multiply
#pragma unroll
for (int $i = 0; $i < $down * $across; ++$i) {
#pragma unroll
  for (int $j = 0; $j < $stage[0][0].num_elements; ++$j)
    $part[$i / $across][$i % $across].x[$j] += $stage[$i / $across][$i % $across].x[$j];
})";

constexpr auto kHandOver = R"(
// Each thread collects its entries of the product, $slab_rows rows at a time.
__shared__ __align__(32) float $product[$slab_rows][$columns + 4];
for (int $slab = 0; $slab < $rows; $slab += $slab_rows) {
#pragma unroll
  for (int $i = 0; $i < $down * $across; ++$i) {
    const int $at = $top + $i / $across * 16 - $slab;
    if ($at < 0 || $at >= $slab_rows) continue;
    wmma::store_matrix_sync(&$product[$at][$left + $i % $across * 16], $part[$i / $across][$i % $across], $columns + 4,
        wmma::mem_row_major);
  }
  __syncthreads();
  $collect
  __syncthreads();
})";

// In fragments, down and across.
using WarpTile = std::pair<long long, long long>;

// The smallest with which the warps cover the product, and of those the squarest, which loads least.
WarpTile warp_tile(long long rows, long long columns, long long warps) {
  const auto cost = [](WarpTile tile) { return std::pair{tile.first * tile.second, tile.first + tile.second}; };
  WarpTile best{rows, columns};
  for (long long down = 1; down <= rows; ++down) {
    for (long long across = 1; across <= columns; ++across) {
      const bool covers = rows % down == 0 && columns % across == 0 && rows / down * (columns / across) <= warps;
      if (covers && cost({down, across}) < cost(best)) best = {down, across};
    }
  }
  return best;
}

// A row must be a multiple of 16 bytes. An odd multiple spreads a fragment's rows over all banks.
long long pitch_of(const ProductTile& tile) {
  return constant_of(*tile.array.extents[1]).value_or(0) / kFragmentSide * kFragmentSide + kFragmentSide / 2;
}

// With their new type and pitch. False where a declaration has other arrays too.
bool redeclare_tiles(const TileProduct& product, Rewrite& rewrite) {
  std::map<const Node*, std::map<std::string, std::string>> declarations;
  for (const ProductTile& tile : product.tiles) {
    const Variable& array = tile.array;
    const bool keeps_pitch = constant_of(*array.extents[1]) == pitch_of(tile);
    if (constant_of(*array.extents[1]) > pitch_of(tile)) return false;
    declarations[array.declaration][array.name] =
        fmt::format("__shared__ __align__(32) {} {}[{}][{}];", tile.type, array.name, array.extents[0]->text,
                    keeps_pitch ? array.extents[1]->str() : std::to_string(pitch_of(tile)));
  }
  for (const auto& [declaration, arrays] : declarations) {
    if (arrays.size() != variables_of(*declaration).size()) return false;
    std::vector<std::string> lines;
    for (const auto& [name, line] : arrays) lines.push_back(line);
    rewrite.replace(*declaration, join(lines, "\n"));
  }
  return true;
}

std::string collecting(const TileProduct& product, const std::map<std::string, std::string>& values) {
  const std::string row = factor_text(product.tiles[0].position);
  std::string code =
      fmt::format("if ({0} >= {1} && {0} < {1} + {2}) {3} += {4}[{0} - {1}][{5}];", row, values.at("slab"),
                  values.at("slab_rows"), product.sum->text, values.at("product"), product.tiles[1].position);
  for (auto loop = product.loops.rbegin(); loop != product.loops.rend(); ++loop) {
    const CountedLoop counted = *counted_loop(**loop);
    code = fmt::format("#pragma unroll\nfor (int {0} = 0; {0} < {1}; ++{0}) {{\n{2}\n}}", counted.counter.name,
                       counted.bound->text, indented(code));
  }
  return code;
}

std::map<std::string, std::string> words_for(const TileProduct& product, const Kernel& kernel) {
  constexpr long long kMostSlabEntries = 4096;  // 16 KB, which leaves room for the tiles.
  const long long rows = product.tiles[0].length;
  const long long columns = product.tiles[1].length;
  const long long warps = *kernel.block_threads() / 32;
  const auto [down, across] = warp_tile(rows / kFragmentSide, columns / kFragmentSide, warps);
  long long slab_rows = kFragmentSide;
  while (rows % (2 * slab_rows) == 0 && 2 * slab_rows * columns <= kMostSlabEntries) slab_rows *= 2;
  std::map<std::string, std::string> values{{"thread", thread_in_block(kernel)}, {"type", product.tiles[0].type}};
  for (const std::string name :
       {"warp", "top", "left", "part", "stage", "a_part", "b_part", "product", "slab", "at", "d", "i", "j"})
    values[name] = kernel.fresh(name);
  for (const auto& [name, number] : std::map<std::string, long long>{{"rows", rows},
                                                                     {"columns", columns},
                                                                     {"down", down},
                                                                     {"across", across},
                                                                     {"warp_rows", down * kFragmentSide},
                                                                     {"warp_columns", across * kFragmentSide},
                                                                     {"warps_across", columns / kFragmentSide / across},
                                                                     {"depth", product.depth},
                                                                     {"slab_rows", slab_rows}})
    values[name] = std::to_string(number);
  const bool has_idle_warps = rows * columns < warps * down * across * kFragmentSide * kFragmentSide;
  values["idle"] = has_idle_warps ? fmt::format("if ({} >= {}) break;", values["top"], rows) : "";
  for (const std::size_t side : {0, 1}) {
    const ProductTile& tile = product.tiles[side];
    const std::string name = side == 0 ? "a" : "b";
    const std::string start = filled(side == 0 ? "$top + 16 * $i" : "$left + 16 * $j", values);
    values[name + "_start"] = tile.depth_axis == 1 ? fmt::format("&{}[{}][{}]", tile.array.name, start, values["d"])
                                                   : fmt::format("&{}[{}][{}]", tile.array.name, values["d"], start);
    values[name + "_layout"] = tile.depth_axis != side ? "row_major" : "col_major";
    values[name + "_pitch"] = std::to_string(pitch_of(tile));
  }
  values["collect"] = collecting(product, values);
  return values;
}

}  // namespace

void multiply_on_tensor_cores(const Kernel& kernel, Offers& offers) {
  if (kernel.block_threads().value_or(1) % 32 != 0) return;
  for (const Node* assignment : kernel.body().find("assignment_expression")) {
    const auto product = tile_product(*assignment, kernel);
    Rewrite rewrite{*kernel.definition};
    if (!product || !redeclare_tiles(*product, rewrite)) continue;
    const std::map<std::string, std::string> values = words_for(*product, kernel);
    rewrite.include("mma.h");
    assert_in_kernel(kernel, rewrite, block_is(kernel.launches[0].block.constants));
    const std::string description = fmt::format("multiply {} and {} on the tensor cores", product->tiles[0].array.name,
                                                product->tiles[1].array.name);
    const std::string assumes = "the GPU has tensor cores for " + product->tiles[0].type;
    if (product->outer == product->nest) {
      rewrite.replace_statements({product->nest},
                                 filled(std::string{kFragments} + kFragmentProduct + kHandOver, values));
      offers.add(rewrite, {description, Effect::reorders, assumes});
      continue;
    }
    rewrite.surround(*product->outer, filled(kFragments, values), filled(kHandOver, values));
    Rewrite by_stage = rewrite;
    rewrite.replace_statements({product->nest}, filled(kFragmentProduct, values));
    offers.add(rewrite, {description, Effect::reorders, assumes});
    std::map<std::string, std::string> staged = values;
    staged["part"] = values.at("stage");
    staged["multiply"] = filled(kFragmentProduct, staged);
    staged["part"] = values.at("part");
    by_stage.replace_statements({product->nest}, filled(kStageProduct, staged));
    offers.add(by_stage, {description + ", and add up the stages with rounding", Effect::reorders, assumes});
  }
}

}  // namespace krnopt::fix
