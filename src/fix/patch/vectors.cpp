// Gives each thread several neighbouring elements, and moves them in one access.
//
// The work for one element is written twice. The first copy runs on registers that were loaded as vectors, where the
// thread's elements are all in range and aligned. The second is the user's own loop, for the tail and for any pointer
// that is not aligned, so the result holds for every launch.
#include <re2/re2.h>

#include <map>
#include <numeric>
#include <set>

#include "base/text.hpp"
#include "fix/patch/edits.hpp"
#include "fix/patch/streams.hpp"

namespace krnopt::fix {
namespace {

constexpr auto kPack = R"(
// Neighbours that move together, in the widest accesses that their size allows.
template <class Element, int kLength, int kBytes = sizeof(Element) * kLength>
struct alignas(kBytes % 16 == 0 ? 16 : kBytes & -kBytes) $pack {
  Element at[kLength];
  __device__ static bool fits(const Element* p) { return reinterpret_cast<size_t>(p) % alignof($pack) == 0; }
};)";

constexpr auto kPackedWork = R"(
if ($tests) {
  $loads
#pragma unroll
  for (int $step = 0; $step < $count; ++$step) {
    $own_index
    $packed
  }
  $stores
} else {
#pragma unroll 1
  for ($type $index = $first; $index < $first + $count$in_range; ++$index) {
    $plain
  }
})";

// The work with its streams in registers.
std::string work_on_packs(const Kernel& kernel, const ElementWork& work, const std::vector<Stream>& streams,
                          int count) {
  Rewrite packed{*kernel.definition};
  Nodes replaced;
  for (const Stream& stream : streams) {
    const std::string step = kernel.fresh("k") + (stream.width == 1 ? "" : fmt::format(" * {}", stream.width));
    for (const auto& [access, part] : stream.accesses) {
      packed.replace(*access, fmt::format("{}.at[{}{}]", kernel.fresh(stream.array.name + "_pack"), step,
                                          part.empty() ? "" : " + " + part));
      replaced.push_back(access);
    }
  }
  drop_unused_declarations(work.statements, replaced, packed);
  // All the neighbours fall into one group whose size is a multiple of their number, which the compiler does not see.
  for (const Node* use : work.index.uses()) {
    const Node& division = use->parent();
    const long long divisor = constant_of(division["right"]).value_or(1);
    const long long group = division["operator"].text == "/"    ? divisor
                            : division["operator"].text == ">>" ? 1LL << (divisor & 31)
                                                                : 1;
    if (use->field == "left" && work.starts_whole && work.holds(division) && !lies_in(*use, replaced) &&
        group % count == 0 && constant_of(division["right"]))
      packed.replace(*use, kernel.fresh("first"));
  }
  return without_empty_lines(packed.code_of(*work.statements.front(), *work.statements.back()));
}

// Loads move ahead of stores, which shows if a caller passes one array for both.
bool must_differ(const Stream& written, const Stream& other, const ElementWork& work) {
  const auto is_promised = [](const Stream& one) { return contains(one.array.declaration->text, "restrict"); };
  const auto comes_first = [&](const auto& store) {
    const Node& target = access_of(base_of(*store.first));
    return is_changed(target) && std::ranges::any_of(other.accesses, [&](const auto& access) {
             return may_precede(target, *access.first, work.statements);
           });
  };
  return &written != &other && !is_promised(written) && !is_promised(other) &&
         std::ranges::any_of(written.accesses, comes_first);
}

std::string address_of(const Stream& stream, const std::string& first) {
  return fmt::format("&{}[{}{}{}]", stream.array.name, stream.offset, first,
                     stream.width == 1 ? "" : fmt::format(" * {}", stream.width));
}

// The code for `count` elements from `first`: whole vectors where they are aligned and in range, else one by one.
std::string packed_code(const Kernel& kernel, const ElementWork& work, const std::vector<Stream>& streams, int count) {
  const std::string first = kernel.fresh("first");
  const std::string step = kernel.fresh("k");
  const std::string& index = work.index.name;
  std::vector<std::string> tests;
  std::vector<std::string> loads;
  std::vector<std::string> stores;
  if (!work.bound.empty()) tests.push_back(fmt::format("{} + {} <= {}", first, count, work.bound));
  for (const Stream& stream : streams) {
    const std::string name = kernel.fresh(stream.array.name + "_pack");
    const std::string type =
        fmt::format("{}<{}, {}>", fresh_name(kernel.file(), "Pack"), stream.array.type, count * stream.width);
    const std::string address = address_of(stream, first);
    tests.push_back(fmt::format("{}::fits({})", type, address));
    for (const Stream& other : streams) {
      // Two that are only written get their stores in the order of the list.
      const bool keeps_order = !other.is_read && &other > &stream;
      if (!keeps_order && must_differ(stream, other, work))
        tests.push_back(fmt::format("(const void*){} != {}", address, address_of(other, first)));
    }
    loads.push_back(stream.is_read ? fmt::format("auto {} = *reinterpret_cast<const {}*>({});", name, type, address)
                                   : fmt::format("{} {};", type, name));
    if (stream.is_written) stores.push_back(fmt::format("*reinterpret_cast<{}*>({}) = {};", type, address, name));
  }
  const std::string packed = work_on_packs(kernel, work, streams, count);
  const bool needs_index = RE2::PartialMatch(packed, "\\b" + index + "\\b");
  return filled(
      kPackedWork,
      {{"tests", join(tests, " &&\n\t\t")},
       {"loads", join(loads, "\n")},
       {"stores", join(stores, "\n")},
       {"step", step},
       {"count", std::to_string(count)},
       {"type", work.index.type},
       {"index", index},
       {"first", first},
       {"packed", packed},
       {"own_index", needs_index ? fmt::format("const {} {} = {} + {};", work.index.type, index, first, step) : ""},
       {"in_range", work.bound.empty() ? "" : fmt::format(" && {} < {}", index, work.bound)},
       {"plain", Rewrite{*kernel.definition}.code_of(*work.statements.front(), *work.statements.back())}});
}

void declare_pack(const Kernel& kernel, const Node& first_user, Rewrite& rewrite) {
  rewrite.declare_above(first_user.enclosing("function_definition"),
                        filled(kPack, {{"pack", fresh_name(kernel.file(), "Pack")}}));
}

// So many that the widest array, or else the narrowest, fills whole accesses.
void add_pack_sizes(const std::vector<Stream>& streams, std::set<int>& counts) {
  for (const Stream& stream : streams)
    counts.insert(kWidestAccess / std::gcd(kWidestAccess, stream.element_bytes * stream.width));
}

// Other writes, such as to a thread's own sum, now gather other elements.
Effect effect_of(const ElementWork& work, const std::vector<Stream>& streams) {
  const auto is_followed = [&](const Node* target) {
    const Variable variable = variable_named(base_of(*target));
    const auto is_its_stream = [&](const Stream& stream) { return stream.array.identifier == variable.identifier; };
    return (work.holds(*variable.identifier) && !is_memory(*target)) || std::ranges::any_of(streams, is_its_stream);
  };
  const auto is_plain = [&](const Node* one) {
    return has_only_plain_calls(*one) && std::ranges::all_of(targets_in(*one), is_followed);
  };
  const auto only_stores = [&](const Node* one) {
    return has_only_plain_calls(*one) && std::ranges::all_of(targets_in(*one), [&](const Node* target) {
             return is_followed(target) || (is_memory(*target) && target->parent()["operator"].text == "=");
           });
  };
  if (std::ranges::all_of(work.statements, is_plain)) return Effect::none;
  return std::ranges::all_of(work.statements, only_stores) ? Effect::none_if_tried : Effect::reorders;
}

std::string vector_description(int count, const std::string& index, const std::vector<Stream>& streams) {
  std::vector<std::string> arrays;
  for (const Stream& stream : streams) arrays.push_back(stream.array.name);
  const std::string of = arrays.empty() ? "" : " of " + join(arrays, ", ");
  return count == 1 ? fmt::format("move the parts of each element{} in one access", of)
                    : fmt::format("move {} neighbours{} along {} in each access, with a plain loop for the tail", count,
                                  of, index);
}

struct PackedLoop {
  CountedLoop loop;
  ElementWork work;
  std::vector<Stream> streams;
};

// Whether the loops hand an element to other code, or take one from it. That code would expect it in another thread.
bool shares_elements(const std::vector<PackedLoop>& group) {
  Nodes loops;
  for (const PackedLoop& one : group) loops.push_back(one.loop.loop);
  const auto is_inside = [&](const Node* use) { return lies_in(*use, loops); };
  return std::ranges::any_of(variables_in(loops[0]->enclosing("function_definition")), [&](const Variable& array) {
    Nodes uses = array.uses();
    std::erase_if(uses, [](const Node* use) { return use->field == "left" && use->parent()["operator"].text == "+="; });
    const auto is_written = [](const Node* use) { return &access_of(*use) != use && is_changed(access_of(*use)); };
    return !array.is_scalar() && std::ranges::any_of(uses, is_written) && std::ranges::any_of(uses, is_inside) &&
           !std::ranges::all_of(uses, is_inside);
  });
}

// Loops that give the same elements to the same threads change together, so that each thread still finds its own.
void vectorise_loops(const Kernel& kernel, const std::vector<PackedLoop>& group, bool keeps_owners, Offers& offers) {
  const bool is_entangled = !keeps_owners && shares_elements(group);
  if (is_entangled && !kernel.mentions("__syncthreads")) return;
  std::set<int> counts;
  std::string assumes;
  Effect effect = is_entangled ? Effect::none_if_tried : Effect::none;
  for (const PackedLoop& one : group) {
    add_pack_sizes(one.streams, counts);
    effect = std::max(effect, keeps_owners ? Effect::none_if_tried : effect_of(one.work, one.streams));
    const Trips trips = keeps_owners ? Trips::alike : trips_of(one.loop, kernel);
    if (trips == Trips::own) return;
    if (trips == Trips::unknown) effect = std::max(effect, Effect::none_if_tried);
    if (keeps_owners && stores_in(one.loop.body())) assumes = kOverlapInStep;
  }
  for (const int count : counts) {
    Rewrite rewrite{*kernel.definition};
    declare_pack(kernel,
                 *std::ranges::min(group, {}, [](const PackedLoop& one) { return one.loop.loop->begin; }).loop.loop,
                 rewrite);
    for (const PackedLoop& one : group) {
      rewrite.replace(*one.loop.loop,
                      fmt::format("{} {{\n{}\n}}", widened_head(one.loop, kernel, kernel.fresh("first"), count),
                                  indented(packed_code(kernel, one.work, one.streams, count))));
    }
    offers.add(rewrite, {vector_description(count, group[0].work.index.name, group[0].streams), effect, assumes});
  }
}

// By the thread's turn, which is empty for a loop that a thread runs through alone.
std::map<std::string, std::vector<PackedLoop>> packed_loops(const Kernel& kernel) {
  std::map<std::string, std::vector<PackedLoop>> groups;
  for (const Node* node : kernel.find("for_statement")) {
    const auto loop = counted_loop(*node);
    if (!loop || statements_of(loop->body()).empty() || jumps(*node) || mentions(*node, "__s(ync|hfl).*")) continue;
    const auto turn = turn_in(*loop, kernel);
    const bool starts_whole = turn ? is_grid_loop(*loop, kernel) || operands_of(*loop->counter.value, "+").size() == 1
                                   : constant_of(*loop->counter.value) == 0;
    const ElementWork work{loop->counter, statements_of(loop->body()), factor_text(*loop->bound), starts_whole};
    const std::vector<Stream> streams = streams_of(work);
    const bool is_alone =
        !*loop->step && is_innermost(*node) && !streams.empty() && constant_of(*loop->bound).value_or(16) >= 16;
    if (turn || is_alone) groups[turn.value_or("")].push_back({*loop, work, streams});
  }
  return groups;
}

void vectorise_elements(const Kernel& kernel, const ElementKernel& element, Offers& offers) {
  ElementWork work{element.index, element.work, *element.bound ? factor_text(*element.bound) : ""};
  const auto is_set_up = [&](const Node* one) {
    const auto changes = [](const Variable& variable) { return variable.changes() || !variable.extents.empty(); };
    return one->is("declaration") && is_pure(*one) && mentions_of(*one, work.index.name).empty() &&
           std::ranges::none_of(variables_of(*one), changes);
  };
  while (work.statements.size() > 1 && is_set_up(work.statements[0])) work.statements.erase(work.statements.begin());
  const std::vector<Stream> streams = streams_of(work);
  std::set<int> counts;
  add_pack_sizes(streams, counts);
  for (const int count : counts) {
    Rewrite rewrite{*kernel.definition};
    if (work.bound.empty() && !require_grid_multiple(kernel, rewrite, 0, count)) continue;
    const std::string first = kernel.fresh("first");
    declare_pack(kernel, kernel.body(), rewrite);
    rewrite.replace(*element.index.identifier, first);
    if (count > 1)
      rewrite.replace(*element.index.value, fmt::format("{} * {}", factor_text(*element.index.value), count));
    for (const Node* use : mentions_of((*element.guard)["condition"], work.index.name)) rewrite.replace(*use, first);
    rewrite.replace_statements(work.statements, packed_code(kernel, work, streams, count));
    const Reshape reshape = scale_launches(kernel, rewrite, {Ratio{.over = static_cast<unsigned>(count)}});
    const bool may_reach_further = count > 1 && !work.bound.empty();
    const bool is_sure = !may_reach_further || grid_follows_bound(kernel, element, 0);
    offers.add(rewrite, {vector_description(count, work.index.name, streams),
                         std::max(effect_of(work, streams), is_sure ? Effect::none : Effect::none_if_tried),
                         may_reach_further ? kCoveredAll : "", reshape});
  }
}

}  // namespace

void vectorise(const Kernel& kernel, Offers& offers) {
  if (kernel.mentions("fits")) return;
  const auto element = element_kernel(kernel);
  if (element && kernel.owns_launches && !kernel.cooperates() && !element->uses_up_state())
    vectorise_elements(kernel, *element, offers);
  for (const auto& [turn, group] : packed_loops(kernel)) vectorise_loops(kernel, group, turn.empty(), offers);
}

}  // namespace krnopt::fix
