// Each thread walks a range of its own, from `thread * length` to that plus the length. The block's ranges lie end to
// end, so its threads may as well take the elements of their union in turn.
#include "base/text.hpp"
#include "fix/patch/edits.hpp"
#include "fix/syntax/dependence.hpp"

namespace krnopt::fix {
namespace {

struct OwnRange {
  Variable start;
  const Node* product = nullptr;  // thread * length
  const Node* thread = nullptr;
  const Node* length = nullptr;
};

std::optional<OwnRange> range_from(const Variable& start, const Kernel& kernel) {
  Nodes terms = tests_of(*start.value, "+");
  std::erase_if(terms, [](const Node* term) { return is_same_in_block(*term); });
  if (!start.is_scalar() || terms.size() != 1 || (*terms[0])["operator"].text != "*" || start.changes()) return {};
  for (const auto& [thread, length] : {std::pair{"left", "right"}, {"right", "left"}}) {
    OwnRange range{start, terms[0], &(*terms[0])[thread], &(*terms[0])[length]};
    if ((is_builtin(*range.thread, "threadIdx.x") || is_thread_number(*range.thread, kernel)) &&
        is_same_in_block(*range.length))
      return range;
  }
  return std::nullopt;
}

// start + length, or (thread + 1) * length.
bool is_end_of(const OwnRange& range, const Node& node) {
  const std::string length = bare(*range.length).squeezed();
  const Node& other = bare(node[bare(node["left"]).squeezed() == length ? "right" : "left"]);
  if (bare(node["left"]).squeezed() != length && bare(node["right"]).squeezed() != length) return false;
  if (node["operator"].text == "+") return other.text == range.start.name;
  return node["operator"].text == "*" && other.squeezed() == bare(*range.thread).squeezed() + "+1" &&
         &bare(*range.start.value) == range.product;
}

// `if (end > limit) end = limit;`
bool cuts_at_limit(const Node& use) {
  const Node& test = bare(condition_of(use.enclosing("if_statement")));
  const Node& limit = use.parent()["right"];
  return use.parent()["operator"].text == "=" && test["operator"].text.starts_with('>') &&
         test["left"].text == use.text && test["right"].text == limit.text && is_same_in_block(limit);
}

// Where the loop's bound names the range's end. Empty unless the bound is that, cut at a limit that the block shares.
Nodes ends_in(const CountedLoop& loop, const OwnRange& range) {
  const Variable named = variable_named(bare(*loop.bound));
  const Node& bound = bare(named ? *named.value : *loop.bound);
  Nodes ends = bound.find("binary_expression");
  std::erase_if(ends, [&](const Node* one) { return !is_end_of(range, *one); });
  const auto is_shared_part = [&](const Node* name) {
    return lies_in(*name, ends) || name->field == "function" || is_same_in_block(*name);
  };
  const auto only_bounds = [&](const Node* use) {
    const Nodes in_branch = targets_in(use->enclosing("if_statement")["consequence"]);
    return use->enclosing("for_statement")["condition"].holds(*use) ||
           (in_branch.size() == 1 && cuts_at_limit(*in_branch[0]));
  };
  const bool is_least = ends == Nodes{&bound} || callee_of(bound).text == "min" || bound.is("conditional_expression");
  return is_least && std::ranges::all_of(bound.find("identifier"), is_shared_part) &&
                 (!named || std::ranges::all_of(named.uses(), only_bounds))
             ? ends
             : Nodes{};
}

// A total may only go on into the block's or the grid's.
bool suits_any_thread(const CountedLoop& loop, const Kernel& kernel) {
  const auto totals = totals_if_independent(loop);
  if (!totals || *loop.step || (!totals->empty() && !kernel.cooperates() && !kernel.mentions("atomic.*"))) return false;
  const auto is_common = [&](const Node* name) {
    const Variable variable = variable_named(*name);
    const auto is_it = [&](const Total& total) { return base_of(*total.place).text == name->text; };
    return name->text == loop.counter.name || loop.loop->holds(*variable.identifier) ||
           std::ranges::any_of(*totals, is_it) || is_same_in_block(*name);
  };
  return std::ranges::all_of(loop.body().find("identifier"), is_common) &&
         std::ranges::all_of(heads_around(*loop.loop), [](const Node* head) { return is_same_in_block(*head); });
}

void offer_turns(const Kernel& kernel, const OwnRange& range, Offers& offers) {
  Rewrite rewrite{*kernel.definition};
  Nodes followed;
  bool has_totals = false;
  for (const Node* node : kernel.body().find("for_statement")) {
    const auto loop = counted_loop(*node);
    if (!loop || variable_named(bare(*loop->counter.value)).identifier != range.start.identifier) continue;
    const Nodes ends = ends_in(*loop, range);
    if (ends.empty() || !suits_any_thread(*loop, kernel)) return;
    for (const Node* end : ends) {
      if (!lies_in(*end, followed))
        rewrite.replace(*end, fmt::format("{} + {} * (int)blockDim.x", range.start.name, factor_text(*range.length)));
      if (end->begin < range.start.value->end()) return;
      followed.push_back(end);
    }
    rewrite.replace((*node)["update"], loop->counter.name + " += blockDim.x");
    followed.push_back(loop->counter.value);
    has_totals = has_totals || !totals_of(*node).empty();
  }
  if (followed.empty()) return;
  for (const Node* jump : kernel.body().find("return_statement")) {
    const Node& test = bare(condition_of(jump->enclosing("if_statement")));
    const bool is_past_end = test["operator"].text == ">=" && test["left"].text == range.start.name;
    if (!is_same_in_block(is_past_end ? test["right"] : test)) return;
    followed.push_back(&test);
  }
  if (!std::ranges::all_of(range.start.uses(), [&](const Node* use) { return lies_in(*use, followed); })) return;
  rewrite.replace(*range.product, is_builtin(*range.thread, "threadIdx.x")
                                      ? "threadIdx.x"
                                      : fmt::format("({} - threadIdx.x) * {} + threadIdx.x", factor_text(*range.thread),
                                                    factor_text(*range.length)));
  offers.add(
      rewrite,
      {"let the threads take the elements from " + range.start.name + " in turn, and not each a range of its own",
       has_totals ? Effect::reorders : Effect::none_if_tried, stores_in(kernel.body()) ? kOverlapInStep : ""});
}

}  // namespace

void interleave_ranges(const Kernel& kernel, Offers& offers) {
  if (!kernel.is_self_contained()) return;
  for (const Variable& variable : variables_in(kernel.body())) {
    if (const auto range = range_from(variable, kernel)) offer_turns(kernel, *range, offers);
  }
}

}  // namespace krnopt::fix
