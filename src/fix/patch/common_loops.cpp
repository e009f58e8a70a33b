// A loop that gives neighbouring threads the same totals, as when each sums its whole row. The lanes that arrive
// together with the same row take its trips in turn, so it is right under any guard.
#include "base/text.hpp"
#include "fix/patch/edits.hpp"
#include "fix/syntax/dependence.hpp"

namespace krnopt::fix {
namespace {

// A number that runs of neighbouring threads agree on.
bool names_a_row(const Variable& variable) {
  const std::string_view sign = bare(*variable.value)["operator"].text;
  if (!variable.is_scalar() || !is_integer_type(variable.plain) || variable.changes()) return false;
  return depends_on(*variable.value, "threadIdx.x") ? sign == "/" || sign == ">>"
                                                    : depends_on(*variable.value, "threadIdx");
}

// The one variable through which the loop knows its thread, or an empty name if it does not. Nothing where there is
// more.
std::optional<std::string> row_behind(const Node& loop) {
  Nodes sources{&loop};
  std::string row;
  const auto follow = [&](const Node* source) {
    if (!lies_in(*source, {&loop}) && std::ranges::count(sources, source) == 0) sources.push_back(source);
  };
  for (std::size_t next = 0; next < sources.size(); ++next) {
    if (!has_only_plain_calls(*sources[next])) return std::nullopt;
    for (const Node* name : sources[next]->find("identifier")) {
      const Variable variable = variable_named(*name);
      if (name->text == "threadIdx") return std::nullopt;
      if (!variable.is_local()) continue;
      if (names_a_row(variable)) {
        if (!row.empty() && row != variable.name) return std::nullopt;
        row = variable.name;
        continue;
      }
      follow(variable.value);
      for (const Node* use : variable.uses()) {
        const bool is_set = is_changed(variable.pointers > 0 ? *use : access_of(*use)) ||
                            (!variable.extents.empty() && &access_of(*use) == use);
        if (use->begin > loop.begin || !is_set) continue;
        if (has_address_taken(access_of(*use))) return std::nullopt;
        const Node* whole = use;
        while (!whole->parent().holds(loop)) whole = whole->above;
        follow(whole);
      }
    }
  }
  return row;
}

std::optional<std::vector<Total>> totals_to_share(const CountedLoop& loop) {
  constexpr long long kShortLoop = 32;
  const Node& node = *loop.loop;
  const auto totals = totals_if_independent(loop);
  const auto can_be_merged = [&](const Total& total) {
    return total.place->is("identifier") && size_of_type(variable_named(*total.place).plain) >= 4 && !*total.position &&
           (total.is_extreme() || total.starts_at_zero(node));
  };
  const bool is_nested =
      node.enclosing("for_statement") || node.enclosing("while_statement") || node.enclosing("do_statement");
  return totals && !totals->empty() && !is_nested && !stores_in(node) && std::ranges::all_of(*totals, can_be_merged) &&
                 constant_of(*loop.bound).value_or(kShortLoop) >= kShortLoop
             ? totals
             : std::nullopt;
}

}  // namespace

void share_common_loops(const Kernel& kernel, Offers& offers) {
  if (!kernel.is_self_contained() || kernel.has_volatiles()) return;
  Rewrite rewrite{*kernel.definition};
  std::vector<std::string> shared;
  for (const Node* node : kernel.body().find("for_statement")) {
    const auto loop = counted_loop(*node);
    const auto totals = loop ? totals_to_share(*loop) : std::nullopt;
    const auto row = totals ? row_behind(*node) : std::nullopt;
    const auto is_alone = [](const Node* head) {
      return head->squeezed().ends_with("==0)") && depends_on(*head, "threadIdx");
    };
    if (!row || std::ranges::any_of(heads_around(*node), is_alone)) continue;
    const std::string lanes = kernel.fresh(totals->front().place->str() + "_lanes");
    const std::string all = "cooperative_groups::coalesced_threads()";
    std::vector<std::string> merges;
    for (const Total& total : *totals) {
      merges.push_back(
          fmt::format("{0} = cooperative_groups::reduce({1}, {0}, [](auto a, auto b) {{ {2} return a; }});",
                      total.place->text, lanes, total.text("a", "b")));
      shared.push_back(total.place->str());
    }
    const Node& start = *loop->counter.value;
    const std::string times = *loop->step ? " * " + factor_text(*loop->step) : "";
    rewrite.replace(start, fmt::format("{}(int){}.thread_rank(){}",
                                       constant_of(start) == 0 ? "" : factor_text(start) + " + ", lanes, times));
    rewrite.replace((*node)["update"], fmt::format("{} += {}.size(){}", loop->counter.name, lanes, times));
    rewrite.surround(
        *node,
        fmt::format("const auto {} = {};", lanes,
                    row->empty() ? all : fmt::format("cooperative_groups::labeled_partition({}, {})", all, *row)),
        join(merges, "\n"));
  }
  if (shared.empty()) return;
  rewrite.include("cooperative_groups/reduce.h");
  rewrite.include("cooperative_groups.h");
  offers.add(rewrite, {"let the lanes of a warp work out " + join(shared, " and ") + " together, and not each alone",
                       Effect::reorders});
}

}  // namespace krnopt::fix
