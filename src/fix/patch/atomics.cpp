// Atomics on which many threads meet. Each way is applied to all that it fits, since the slowest of them sets the time.
#include <cctype>
#include <map>

#include "base/text.hpp"
#include "fix/patch/edits.hpp"
#include "fix/syntax/dependence.hpp"

namespace krnopt::fix {
namespace {

// atomicAdd(address, value), or a minimum or maximum, whose result is not used.
struct BlindAtomic {
  const Node* call = nullptr;
  Variable element;

  [[nodiscard]] const Node& statement() const { return call->parent(); }
  [[nodiscard]] const Node& address() const { return (*call)["arguments"].part(0); }
  [[nodiscard]] const Node& value() const { return (*call)["arguments"].part(1); }
  [[nodiscard]] std::string function() const { return callee_of(*call).str(); }
};

// Nothing in the kernel may look at a sum that is still on its way, but shared memory is read behind a barrier.
bool is_only_added_to(const Variable& array, const Kernel& kernel) {
  return array.has("__shared__") || std::ranges::all_of(array.uses(), [&](const Node* use) {
           return !lies_in(*use, kernel.reached) ||
                  callee_of(use->enclosing("call_expression")).text.starts_with("atomic");
         });
}

std::vector<BlindAtomic> blind_atomics(const Kernel& kernel) {
  std::vector<BlindAtomic> atomics;
  for (const Node* call : kernel.find("call_expression")) {
    if (!is_blind_atomic(*call)) continue;
    const Node& address = (*call)["arguments"].part(0);
    const Variable element = element_named(address);
    const bool is_number =
        size_of_type(element.plain) >= 4 &&
        (element.plain.starts_with("bytes") || std::isdigit(static_cast<unsigned char>(element.plain.back())) == 0);
    const bool is_combined = contains(call->enclosing("if_statement")["condition"].text, "thread_rank() == 0");
    if (is_number && is_pure(address) && !contains(address.text, "_cast") && !address.is("cast_expression") &&
        !is_combined && is_only_added_to(variable_named(base_of(address)), kernel))
      atomics.push_back({call, element});
  }
  return atomics;
}

// Those whose sums may be put off to the end of a loop or of the kernel.
std::vector<BlindAtomic> sums_that_may_wait(const Kernel& kernel) {
  std::vector<BlindAtomic> sums = blind_atomics(kernel);
  std::erase_if(sums, [&](const BlindAtomic& one) {
    return one.function() != "atomicAdd" || kernel.mentions("__threadfence.*");
  });
  return sums;
}

Effect effect_of(const std::vector<BlindAtomic>& atomics) {
  const auto counts = [](const BlindAtomic& one) {
    return contains(one.element.plain, "int") || contains(one.element.plain, "unsigned");
  };
  return std::ranges::all_of(atomics, counts) ? Effect::none_if_tried : Effect::reorders;
}

// Whichever lanes arrive together are combined, so it is right under any branch.
std::string warp_code(const Kernel& kernel, const BlindAtomic& atomic, const std::string& address, bool by_address,
                      Rewrite& rewrite) {
  constexpr auto kPattern = R"(
{
  namespace cg = cooperative_groups;
  const auto $lanes = $group;
  const $type $combined = cg::reduce($lanes, static_cast<$type>($value), cg::$operation<$type>());
  if ($lanes.thread_rank() == 0) $function($address, $combined);
})";
  rewrite.include("cooperative_groups/reduce.h", *atomic.call);
  rewrite.include("cooperative_groups.h", *atomic.call);
  const std::string function = atomic.function();
  return filled(kPattern, {{"lanes", kernel.fresh("lanes")},
                           {"group", by_address ? "cg::labeled_partition(cg::coalesced_threads(), " + address + ")"
                                                : "cg::coalesced_threads()"},
                           {"type", atomic.element.type},
                           {"combined", kernel.fresh("combined")},
                           {"value", atomic.value().str()},
                           {"operation", function == "atomicAdd"   ? "plus"
                                         : function == "atomicMin" ? "less"
                                                                   : "greater"},
                           {"function", function},
                           {"address", address}});
}

// The statements from `first` on, with each guard that returns turned into a branch.
std::string without_returns(Nodes::const_iterator first, Nodes::const_iterator end, const Rewrite& rewrite) {
  const auto guard = std::find_if(first, end, [](const Node* one) { return is_early_return(*one); });
  std::string before = guard == first ? "" : rewrite.code_of(**first, *guard[-1]);
  if (guard == end || guard + 1 == end) return before;
  return filled("$before\nif ($test) {\n  $rest\n}", {{"before", before},
                                                      {"test", negation_of(condition_of(**guard))},
                                                      {"rest", without_returns(guard + 1, end, rewrite)}});
}

// Code for both ends of the kernel, where every thread must pass, and for the atomics between them.
struct Bracket {
  std::vector<std::string> start;
  std::vector<std::string> finish;
  std::map<const Node*, std::string> statements;

  bool put_around(const Kernel& kernel, Rewrite& rewrite) const {
    const Nodes all = statements_of(kernel.body());
    const auto returns = [](const Node* one) { return is_early_return(*one); };
    const auto guard = std::ranges::find_if(all, returns);
    if (statements.empty() || std::ssize(kernel.body().find("return_statement")) != std::ranges::count_if(all, returns))
      return false;
    // The threads that returned would now wait at the end, and no longer be left out of barriers and shuffles.
    const auto waits = [](const Node* code) { return mentions(*code, R"(__sync\w+|__\w+_sync|sync)"); };
    if (guard != all.end() && !is_reached_by_all(*all.back(), kernel) &&
        (std::any_of(guard, all.end(), waits) || std::any_of(kernel.reached.begin() + 1, kernel.reached.end(), waits)))
      return false;
    rewrite.surround(*all.front(), join(start, "\n") + "\n__syncthreads();", "");
    Rewrite guarded{*kernel.definition};
    for (const auto& [statement, code] : statements)
      (guard != all.end() && statement->begin > (*guard)->begin ? guarded : rewrite).replace(*statement, code);
    if (guard != all.end()) rewrite.replace(**guard, *all.back(), without_returns(guard, all.end(), guarded));
    rewrite.surround(*all.back(), "", "__syncthreads();\n" + join(finish, "\n"));
    return true;
  }
};

// Whether every thread of the block can name the same place at the kernel's end, and it is not the block's own memory.
bool is_known_at_the_end(const Node& address, const Kernel& kernel) {
  const Nodes returns = kernel.body().find("return_statement");
  const auto is_in_scope = [&](const Node* name) {
    const Node& declaration = *variable_named(*name).declaration;
    return !kernel.body().holds(declaration) ||
           (declaration.above == &kernel.body() && (returns.empty() || declaration.begin < returns[0]->begin));
  };
  return kernel.body().holds(address) && is_same_in_block(address) && !is_shared(address) &&
         std::ranges::all_of(address.find("identifier"), is_in_scope);
}

std::string numbered(const Kernel& kernel, const std::string& name, std::size_t others) {
  return kernel.fresh(others == 0 ? name : fmt::format("{}_{}", name, others + 1));
}

void offer_block_sums(const Kernel& kernel, Offers& offers) {
  std::vector<BlindAtomic> sums = sums_that_may_wait(kernel);
  std::erase_if(sums, [&](const BlindAtomic& one) { return !is_known_at_the_end(one.address(), kernel); });
  Rewrite rewrite{*kernel.definition};
  Bracket bracket;
  const std::string is_first =
      kernel.has_flat_blocks() ? "threadIdx.x == 0" : "threadIdx.x + threadIdx.y + threadIdx.z == 0";
  for (const BlindAtomic& sum : sums) {
    const std::string total = numbered(kernel, "block_total", bracket.start.size());
    bracket.start.push_back(fmt::format("__shared__ {0} {1};\nif ({2}) {1} = 0;", sum.element.type, total, is_first));
    bracket.finish.push_back(
        fmt::format("if ({0} && {1} != 0) atomicAdd({2}, {1});", is_first, total, sum.address().text));
    bracket.statements[&sum.statement()] = warp_code(kernel, sum, "&" + total, false, rewrite);
  }
  if (bracket.put_around(kernel, rewrite))
    offers.add(rewrite, {"add up each block's values, and make one atomic for the block", effect_of(sums)});
}

// The outermost loop in which the address stays the same.
const Node& loop_with_one_address(const Node& address) {
  const Node* found = &Node::none();
  const Variable array = variable_named(base_of(address));
  for (const Node* loop = &address.enclosing("for_statement"); *loop; loop = &loop->enclosing("for_statement")) {
    const auto is_steady = [&](const Node* name) { return name == &base_of(address) || is_invariant(*name, *loop); };
    if (!loop->find("return_statement").empty() || mentions(*loop, "__sync.*") || loop->holds(*array.identifier) ||
        (array.pointers > 0 && array.changes()) || !std::ranges::all_of(address.find("identifier"), is_steady))
      break;
    found = loop;
  }
  return *found;
}

void offer_thread_sums(const Kernel& kernel, Offers& offers) {
  std::vector<BlindAtomic> sums = sums_that_may_wait(kernel);
  std::erase_if(sums, [](const BlindAtomic& one) { return !loop_with_one_address(one.address()); });
  std::map<const Node*, Bracket> loops;
  Rewrite rewrite{*kernel.definition};
  for (const BlindAtomic& sum : sums) {
    const std::string total = numbered(kernel, "own_total", &sum - sums.data());
    Bracket& around = loops[&loop_with_one_address(sum.address())];
    around.start.push_back(fmt::format("{} {} = 0;", sum.element.type, total));
    around.finish.push_back(fmt::format("if ({1} != 0) atomicAdd({0}, {1});", sum.address().text, total));
    rewrite.replace(*sum.call, fmt::format("{} += {}", total, sum.value().text));
  }
  for (const auto& [loop, around] : loops) rewrite.surround(*loop, join(around.start, "\n"), join(around.finish, "\n"));
  offers.add(rewrite,
             {"add up each thread's values in a register, and make one atomic after the loop", effect_of(sums)});
}

void offer_warp_sums(const Kernel& kernel, Offers& offers) {
  const std::vector<BlindAtomic> atomics = blind_atomics(kernel);
  Rewrite rewrite{*kernel.definition};
  for (const BlindAtomic& atomic : atomics) {
    const bool by_address = !is_same_in_block(atomic.address());
    rewrite.replace(atomic.statement(), warp_code(kernel, atomic, atomic.address().str(), by_address, rewrite));
  }
  offers.add(rewrite, {"combine the values of a warp, and make one atomic for each address", effect_of(atomics)});
}

// Of `&array[offset + bin]` or `array + offset + bin`, where the whole block has the same offset.
struct Bin {
  const Node* array = &Node::none();
  std::string offset;  // With its plus sign; it may be empty.
  std::string bin;
};

// With their casts.
Nodes written_terms(const Node& sum) {
  if (sum["operator"].text != "+" || !sum.is("binary_expression")) return {&sum};
  Nodes terms = written_terms(sum["left"]);
  terms.push_back(&sum["right"]);
  return terms;
}

Bin bin_of(const Node& address, const Kernel& kernel) {
  Nodes terms = written_terms(address);
  Bin found{terms[0]};
  terms.erase(terms.begin());
  if (terms.empty()) {
    found.array = &address["argument"]["argument"];
    terms = written_terms(address["argument"]["indices"].part(0));
  }
  for (const Node* term : terms) {
    if (is_known_at_the_end(*term, kernel) && !constant_of(*term)) {
      found.offset += factor_text(*term) + " + ";
    } else if (*term) {
      found.bin += (found.bin.empty() ? "" : " + ") + (terms.size() == 1 ? term->str() : factor_text(*term));
    }
  }
  return found;
}

// Only the first bins are private and only those that were hit are passed on, so the array may have any length.
void offer_private_bins(const Kernel& kernel, const std::vector<BlindAtomic>& sums, int bins, Offers& offers) {
  constexpr auto kPattern = R"(
if (static_cast<size_t>($bin) < $bins) {
  atomicAdd(&$copy[$bin], $value);
} else {
  $statement
})";
  const std::string entry = kernel.fresh("entry");
  const std::string each = loop_over_block(kernel, entry, std::to_string(bins));
  Bracket bracket;
  std::vector<std::string> arrays;
  std::map<std::string, std::string> offsets;  // By the private copy.
  for (const BlindAtomic& sum : sums) {
    const auto [array, offset, bin] = bin_of(sum.address(), kernel);
    const std::string copy = kernel.fresh("block_" + base_of(*array).str());
    if (offsets.try_emplace(copy, offset).first->second != offset) continue;
    const std::string code = filled(kPattern, {{"bin", bin},
                                               {"bins", std::to_string(bins)},
                                               {"copy", copy},
                                               {"value", sum.value().str()},
                                               {"statement", sum.statement().str()}});
    bracket.statements[&sum.statement()] =
        sum.statement().parent().is("compound_statement") ? code : "{\n" + indented(code) + "\n}";
    if (std::ranges::count(arrays, array->str()) > 0) continue;
    arrays.push_back(array->str());
    bracket.start.push_back(
        fmt::format("__shared__ {0} {1}[{2}];\n{3} {1}[{4}] = 0;", sum.element.type, copy, bins, each, entry));
    bracket.finish.push_back(fmt::format("{0} {{\n\tif ({1}[{2}] != 0) atomicAdd(&{3}[{4}{2}], {1}[{2}]);\n}}", each,
                                         copy, entry, array->text, offset));
  }
  Rewrite rewrite{*kernel.definition};
  if (!bracket.put_around(kernel, rewrite)) return;
  offers.add(rewrite, {fmt::format("count the first {} entries of {} in shared memory, and add them once a block", bins,
                                   join(arrays, " and ")),
                       effect_of(sums)});
}

}  // namespace

void combine_atomics(const Kernel& kernel, Offers& offers) {
  offer_thread_sums(kernel, offers);
  offer_block_sums(kernel, offers);
  offer_warp_sums(kernel, offers);
}

void count_in_private_bins(const Kernel& kernel, Offers& offers) {
  std::vector<BlindAtomic> sums = sums_that_may_wait(kernel);
  std::erase_if(sums, [&](const BlindAtomic& sum) {
    const auto [array, offset, bin] = bin_of(sum.address(), kernel);
    return bin.empty() || !array->is("identifier") || is_same_in_block(sum.address()) ||
           !is_known_at_the_end(*array, kernel);
  });
  for (const int bins : {256, 4096}) offer_private_bins(kernel, sums, bins, offers);
}

}  // namespace krnopt::fix
