#pragma once

#include <fmt/format.h>

#include <algorithm>

#include "fix/patch/change.hpp"
#include "fix/patch/guards.hpp"
#include "fix/patch/launches.hpp"
#include "fix/syntax/rewrite.hpp"
#include "fix/syntax/threads.hpp"

// An edit looks at a kernel and offers the changes that fit it. It declines by offering none.
namespace krnopt::fix {

class Offers {
 public:
  // A rewrite that changes nothing is no offer.
  void add(const Rewrite& rewrite, Change change);
  std::vector<Change> changes;
};

void use_floats(const Kernel& kernel, Offers& offers);
void use_cheaper_maths(const Kernel& kernel, Offers& offers);
void divide_by_multiplying(const Kernel& kernel, Offers& offers);
void pad_shared_arrays(const Kernel& kernel, Offers& offers);
void pad_flat_arrays(const Kernel& kernel, Offers& offers);
void swizzle_shared_arrays(const Kernel& kernel, Offers& offers);
void size_shared_array_at_launch(const Kernel& kernel, Offers& offers);
void stage_constant_tables(const Kernel& kernel, Offers& offers);
void set_launch_bounds(const Kernel& kernel, Offers& offers);
void unroll_more(const Kernel& kernel, Offers& offers);
void unroll_less(const Kernel& kernel, Offers& offers);
void restrict_pointers(const Kernel& kernel, Offers& offers);
void keep_loads_in_flight(const Kernel& kernel, Offers& offers);
void make_grid_constant(const Kernel& kernel, Offers& offers);
void align_structures(const Kernel& kernel, Offers& offers);
void inline_functions(const Kernel& kernel, Offers& offers);
void call_directly(const Kernel& kernel, Offers& offers);
void share_local_table(const Kernel& kernel, Offers& offers);
void recompute_local_table(const Kernel& kernel, Offers& offers);
void unroll_over_local_array(const Kernel& kernel, Offers& offers);
void move_array_to_shared(const Kernel& kernel, Offers& offers);
void accumulate_in_register(const Kernel& kernel, Offers& offers);
void split_accumulator(const Kernel& kernel, Offers& offers);
void split_polynomial(const Kernel& kernel, Offers& offers);
void vectorise(const Kernel& kernel, Offers& offers);
void coarsen(const Kernel& kernel, Offers& offers);
void merge_threads(const Kernel& kernel, Offers& offers);
void multiply_on_tensor_cores(const Kernel& kernel, Offers& offers);
void search_by_halves(const Kernel& kernel, Offers& offers);
void use_native_atomics(const Kernel& kernel, Offers& offers);
void pair_half_atomics(const Kernel& kernel, Offers& offers);
void combine_atomics(const Kernel& kernel, Offers& offers);
void count_in_private_bins(const Kernel& kernel, Offers& offers);
void weaken_ordering(const Kernel& kernel, Offers& offers);
void reduce_by_shuffles(const Kernel& kernel, Offers& offers);
void scan_by_shuffles(const Kernel& kernel, Offers& offers);
void swap_axes(const Kernel& kernel, Offers& offers);
void transpose_through_tile(const Kernel& kernel, Offers& offers);
void swap_digits(const Kernel& kernel, Offers& offers);
void interleave_chunks(const Kernel& kernel, Offers& offers);
void interleave_ranges(const Kernel& kernel, Offers& offers);
void share_common_loops(const Kernel& kernel, Offers& offers);
void widen_blocks(const Kernel& kernel, Offers& offers);
void raise_block_constant(const Kernel& kernel, Offers& offers);
void group_threads_by_branch(const Kernel& kernel, Offers& offers);
void sort_threads_by_branch(const Kernel& kernel, Offers& offers);
void give_rows_to_warps(const Kernel& kernel, Offers& offers);
void give_serial_part_to_warp(const Kernel& kernel, Offers& offers);
void give_serial_scan_to_warp(const Kernel& kernel, Offers& offers);
void resize_blocks(const Kernel& kernel, Offers& offers);
void cut_blocks(const Kernel& kernel, Offers& offers);
void stack_blocks(const Kernel& kernel, Offers& offers);
void widen_grid(const Kernel& kernel, Offers& offers);
void split_loop_over_grid(const Kernel& kernel, Offers& offers);
void loop_over_grid(const Kernel& kernel, Offers& offers);
void fix_usual_arguments(const Kernel& kernel, Offers& offers);

}  // namespace krnopt::fix
