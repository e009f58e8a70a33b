#include "fix/patch/edits.hpp"

#include <set>
#include <utility>

#include "base/text.hpp"
#include "fix/patch/plain_form.hpp"
#include "fix/syntax/macros.hpp"

namespace krnopt::fix {
namespace {

// How much of a kernel an edit must see.
enum class Scope {
  lines,  // Only what it changes.
  whole,  // All of it. It may be put into plain form first.
};

using Offer = void (*)(const Kernel&, Offers&);

struct Edit {
  std::string name;
  Offer offer;
  Scope scope;
};

// The changes that `offer` makes to the kernel as `first` leaves it.
std::vector<Change> offers_after(const Change& first, const Kernel& kernel, Offer offer) {
  Setting setting = kernel.setting;
  if (setting.shape && first.reshape) setting.shape = first.reshape(*setting.shape);
  setting.blamed_lines.clear();
  Tree tree{first.source};
  std::string reason;
  Offers offers;
  if (const auto changed = find_kernel(tree, setting, reason)) offer(*changed, offers);
  return std::move(offers.changes);
}

void offer_both(const Change& first, Change second, Offers& offers) {
  second.description = first.description + "; " + second.description;
  second.effect = std::max(first.effect, second.effect);
  second.assume(first.assumes);
  second.reshape = first.reshape;
  offers.changes.push_back(std::move(second));
}

// A block's private bins pay only if it counts many elements, and fewer blocks alone gain nothing.
void count_in_fewer_blocks(const Kernel& kernel, Offers& offers) {
  Offers fewer;
  loop_over_grid(kernel, fewer);
  for (const Change& first : fewer.changes) {
    for (Change& second : offers_after(first, kernel, count_in_private_bins))
      offer_both(first, std::move(second), offers);
  }
}

// The largest tile of threads spreads a warp over several rows of shared memory, which the widest padding parts.
void merge_threads_and_pad(const Kernel& kernel, Offers& offers) {
  Offers merged;
  merge_threads(kernel, merged);
  if (merged.changes.empty()) return;
  std::vector<Change> padded = offers_after(merged.changes.back(), kernel, pad_shared_arrays);
  if (!padded.empty()) offer_both(merged.changes.back(), std::move(padded.back()), offers);
}

const std::vector<Edit>& all_edits() {
  using enum Scope;
  static const std::vector<Edit> kEdits{{"float-maths", use_floats, lines},
                                        {"cheaper-maths", use_cheaper_maths, lines},
                                        {"integer-division", divide_by_multiplying, lines},
                                        {"pad-shared", pad_shared_arrays, lines},
                                        {"pad-flat", pad_flat_arrays, whole},
                                        {"swizzle-shared", swizzle_shared_arrays, whole},
                                        {"grid-constant", make_grid_constant, lines},
                                        {"static-table", share_local_table, lines},
                                        {"recompute-table", recompute_local_table, whole},
                                        {"unroll-array", unroll_over_local_array, whole},
                                        {"inline", inline_functions, lines},
                                        {"direct-calls", call_directly, whole},
                                        {"launch-bounds", set_launch_bounds, lines},
                                        {"dynamic-shared", size_shared_array_at_launch, whole},
                                        {"stage-constants", stage_constant_tables, whole},
                                        {"unroll-less", unroll_less, lines},
                                        {"array-to-shared", move_array_to_shared, whole},
                                        {"register-sum", accumulate_in_register, whole},
                                        {"restrict", restrict_pointers, lines},
                                        {"loads-in-flight", keep_loads_in_flight, lines},
                                        {"accumulators", split_accumulator, whole},
                                        {"polynomial", split_polynomial, whole},
                                        {"unroll", unroll_more, lines},
                                        {"align-structure", align_structures, lines},
                                        {"native-atomics", use_native_atomics, whole},
                                        {"pair-atomics", pair_half_atomics, whole},
                                        {"combine-atomics", combine_atomics, whole},
                                        {"private-bins", count_in_private_bins, whole},
                                        {"private-bins-in-loop", count_in_fewer_blocks, whole},
                                        {"weaker-ordering", weaken_ordering, whole},
                                        {"shuffle-reduction", reduce_by_shuffles, whole},
                                        {"shuffle-scan", scan_by_shuffles, whole},
                                        {"serial-to-warp", give_serial_part_to_warp, whole},
                                        {"serial-scan", give_serial_scan_to_warp, whole},
                                        {"swap-axes", swap_axes, whole},
                                        {"swap-digits", swap_digits, whole},
                                        {"transpose-tile", transpose_through_tile, whole},
                                        {"interleave", interleave_chunks, whole},
                                        {"interleave-range", interleave_ranges, whole},
                                        {"share-loop", share_common_loops, whole},
                                        {"block-width", widen_blocks, whole},
                                        {"block-constant", raise_block_constant, whole},
                                        {"warp-per-row", give_rows_to_warps, whole},
                                        {"vectorise", vectorise, whole},
                                        {"coarsen", coarsen, whole},
                                        {"merge-threads", merge_threads, whole},
                                        {"merge-threads-padded", merge_threads_and_pad, whole},
                                        {"tensor-cores", multiply_on_tensor_cores, whole},
                                        {"binary-search", search_by_halves, whole},
                                        {"group-branches", group_threads_by_branch, whole},
                                        {"sort-threads", sort_threads_by_branch, whole},
                                        {"wider-grid", widen_grid, whole},
                                        {"split-loop", split_loop_over_grid, whole},
                                        {"block-size", resize_blocks, whole},
                                        {"cut-blocks", cut_blocks, whole},
                                        {"stack-blocks", stack_blocks, whole},
                                        {"grid-loop", loop_over_grid, whole},
                                        {"usual-arguments", fix_usual_arguments, lines}};
  return kEdits;
}

// The plain form is used only for what the code as it stands does not allow, since it makes the patch longer.
void add_offers(const Edit& edit, const Kernel& kernel, const Unfolded& plain, Offers& offers) {
  if (edit.scope == Scope::whole && !kernel.hidden.empty()) return;
  edit.offer(kernel, offers);
  if (edit.scope == Scope::lines || plain.text == kernel.file().text) return;
  for (Change& change : offers_after({.source = plain.text}, kernel, edit.offer)) {
    change.source = plain.folded(change.source);
    if (std::ranges::count(offers.changes, change.description, &Change::description) == 0)
      offers.changes.push_back(std::move(change));
  }
}

Unfolded plainest_form(const Kernel& kernel) {
  Unfolded form = with_indices_unfolded(*kernel.definition);
  Tree tree{form.text};
  std::string reason;
  const auto unfolded = find_kernel(tree, kernel.setting, reason);
  if (!unfolded) return {plain_form(kernel).value_or(kernel.file().str())};
  form.text = plain_form(*unfolded).value_or(form.text);
  return form;
}

// The compiler checks a kernel's fixed shared memory against the limit, but not what a launch adds to it.
void mind_shared_limit(const Kernel& kernel, Change& change) {
  const auto shared_words = [](std::string_view text) {
    return text.size() - replace_all(text, "__shared__", "").size();
  };
  const bool takes_more = change.grows_shared_arrays || shared_words(change.source) > shared_words(kernel.file().text);
  if (!takes_more || kernel.dynamic_arrays().empty()) return;
  change.effect = std::max(change.effect, Effect::none_if_tried);
  change.assume("every launch has room for more shared memory");
}

// Such a name is often there so that a build can switch to doubles, which float functions would then round.
void mind_named_reals(const Kernel& kernel, Change& change) {
  const std::vector<Variable> parameters = parameters_of(*kernel.definition);
  const auto named = std::ranges::find_if(
      parameters, [](const Variable& one) { return one.plain == "float" && one.type != one.plain; });
  if (change.effect == Effect::less_precise && named != parameters.end()) change.assume(named->type + " stays float");
}

}  // namespace

void Offers::add(const Rewrite& rewrite, Change change) {
  auto source = rewrite.result();
  if (!source || std::ranges::count(changes, *source, &Change::source) > 0) return;
  change.source = std::move(*source);
  for (const std::string& assumption : rewrite.assumptions()) change.assume(assumption);
  changes.push_back(std::move(change));
}

std::vector<Change> propose_changes(const Kernel& kernel, const std::vector<std::string>& rules) {
  const Unfolded plain = plainest_form(kernel);
  Offers offers;
  std::set<std::string> asked;
  for (const std::string& rule : rules) {
    for (const std::string& name : edits_answering(rule)) {
      const auto edit = std::ranges::find(all_edits(), name, &Edit::name);
      if (edit == all_edits().end() || !asked.insert(name).second) continue;
      std::size_t next = offers.changes.size();
      add_offers(*edit, kernel, plain, offers);
      for (; next < offers.changes.size(); ++next) {
        Change& change = offers.changes[next];
        change.edit = name;
        mind_shared_limit(kernel, change);
        mind_named_reals(kernel, change);
        if (!kernel.hidden.empty()) change.effect = std::max(change.effect, Effect::none_if_tried);
      }
    }
  }
  return std::move(offers.changes);
}

std::vector<Change> propose_under_usual_path(const Kernel& general, const std::vector<std::string>& rules) {
  std::vector<Change> changes;
  for (Change& change : propose_changes(general, rules)) {
    if (!change.general_source.empty()) continue;
    for (Change& over : offers_after(change, general, fix_usual_arguments)) {
      change.general_source = std::exchange(change.source, std::move(over.source));
      changes.push_back(change);
    }
  }
  return changes;
}

std::vector<std::string> edit_names() {
  std::vector<std::string> names;
  std::ranges::transform(all_edits(), std::back_inserter(names), &Edit::name);
  return names;
}

}  // namespace krnopt::fix
