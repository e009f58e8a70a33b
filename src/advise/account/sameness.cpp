// Each search names the steps at which a difference enters, and follows it along the flow of values. What it never
// reaches is the same each time. A value whose origin is in doubt counts as different.
#include "advise/account/sameness.hpp"

#include <algorithm>
#include <functional>

#include "base/text.hpp"

namespace krnopt::advise {
namespace {

using Marks = std::vector<bool>;  // One for each step.
using Links = std::vector<std::vector<int>>;
using Enters = std::function<bool(int at)>;
using Reaches = std::function<bool(int from, int to)>;

double lanes_through(const CodeStep& step) { return step.counts.number("threads_executed").value_or(step.executed); }

// Some lanes went round the writer of an input, and hold an older value.
bool joins_paths(const CodeSteps& steps, const CodeStep& step) {
  return std::ranges::any_of(step.inputs, [&](int from) {
    return steps[from].loop == step.loop && lanes_through(steps[from]) < lanes_through(step);
  });
}

// Its result does not follow from its inputs.
bool is_opaque(const CodeSteps& steps, const CodeStep& step) {
  const bool plain_load = step.is_global() && step.does(code::Direction::load) && !step.code.has("STRONG");
  const code::Unit unit = step.traits.unit;
  return (unit == code::Unit::memory && !plain_load) || unit == code::Unit::shuffle || unit == code::Unit::tensor ||
         unit == code::Unit::barrier || contains(step.code.opcode, "VOTE") || step.in_callee ||
         joins_paths(steps, step);
}

Marks spread(const Links& links, const Enters& enters) {
  std::vector<int> open;
  for (int at = 0; at < std::ssize(links); ++at) {
    if (enters(at)) open.push_back(at);
  }
  Marks reached(links.size());
  while (!open.empty()) {
    const int at = open.back();
    open.pop_back();
    if (!reached[at]) open.insert(open.end(), links[at].begin(), links[at].end());
    reached[at] = true;
  }
  return reached;
}

Marks differing(const CodeSteps& steps, const Enters& enters, const Reaches& reaches = nullptr) {
  Links readers(steps.size());
  for (int at = 0; at < std::ssize(steps); ++at) {
    for (const auto* sources : {&steps[at].inputs, &steps[at].keeps}) {
      for (const int from : *sources) {
        if (!reaches || reaches(from, at)) readers[from].push_back(at);
      }
    }
  }
  return spread(readers, enters);
}

std::vector<int> unmarked(const CodeSteps& steps, const Marks& marks, const StepTest& test) {
  std::vector<int> found = steps_where(steps, test);
  std::erase_if(found, [&](int at) { return marks[at]; });
  return found;
}

Marks differing_by_round(const CodeSteps& steps) {
  // A loop that writes to one place may be reading that place back.
  Marks rewrites(steps.size());
  for (const CodeStep& step : steps) {
    const bool writes = step.does(code::Direction::store) || step.does(code::Direction::atomic);
    if (writes && step.has_fixed_address()) rewrites[step.loop->last] = true;
  }
  const auto enters = [&](int at) {
    const CodeStep& step = steps[at];
    if (!step.loop || (step.fetches() && rewrites[step.loop->last]) || contains(step.code.text, "CLOCK")) return true;
    return is_opaque(steps, step) || std::ranges::any_of(step.inputs, [&](int from) {
             return step.loop->holds(from) && (from >= at || steps[from].loop != step.loop);
           });
  };
  return differing(steps, enters, [&](int from, int to) { return steps[to].loop && steps[to].loop->holds(from); });
}

// Code that never asks for its block's index is meant for one block.
Marks differing_by_block(const CodeSteps& steps) {
  const auto enters = [](const CodeStep& step) { return contains(step.code.text, "SR_CTAID"); };
  if (std::ranges::none_of(steps, enters)) return Marks(steps.size(), true);
  return differing(steps, [&](int at) { return enters(steps[at]); });
}

// The steps whose results are stored or computed with, and are not only addresses or the tests that guard them.
Marks making_values(const CodeSteps& steps) {
  Links writers(steps.size());
  for (int at = 0; at < std::ssize(steps); ++at) {
    const CodeStep& step = steps[at];
    std::ranges::copy_if(step.inputs, std::back_inserter(writers[at]), [&](int from) {
      return std::ranges::count(step.address, from) == 0 && !(step.code.guarded() && steps[from].is_compare());
    });
  }
  return spread(writers, [&](int at) {
    return steps[at].is_floating() || steps[at].does(code::Direction::store) || steps[at].does(code::Direction::atomic);
  });
}

}  // namespace

std::vector<int> uniform_steps(const CodeSteps& steps) {
  const auto enters = [&](int at) { return contains(steps[at].code.text, "SR_") || is_opaque(steps, steps[at]); };
  return unmarked(steps, differing(steps, enters), &CodeStep::is_floating);
}

std::vector<int> block_uniform_steps(const CodeSteps& steps) {
  const auto enters = [&](int at) {
    const CodeStep& step = steps[at];
    if (contains(step.code.text, "SR_")) return !contains(step.code.text, "CTAID") && !contains(step.code.text, "Cga");
    return is_opaque(steps, step) && !(step.is("LDS") && !joins_paths(steps, step));
  };
  return unmarked(steps, differing(steps, enters), &CodeStep::is_floating);
}

std::vector<int> invariant_steps(const CodeSteps& steps) {
  return unmarked(steps, differing_by_round(steps), &CodeStep::is_floating);
}

std::vector<int> invariant_branches(const CodeSteps& steps) {
  return unmarked(steps, differing_by_round(steps), [](const CodeStep& step) {
    return step.code.opcode.starts_with("BRX") || (step.is("BRA") && !step.inputs.empty());
  });
}

// Counts do not say how many warpgroups run a step. But several do, if a product that runs as often in the same loop
// picks its tiles by the thread's index.
std::vector<int> repeated_products(const CodeSteps& steps) {
  const auto is_wgmma = [](const CodeStep& step) { return step.code.opcode.ends_with("GMMA") && step.executed > 0; };
  const std::vector<int> products = steps_where(steps, is_wgmma);
  if (products.empty()) return {};
  const Marks by_thread = differing(steps, [&](int at) { return contains(steps[at].code.text, "SR_TID"); });
  const auto picks_by_thread = [&](int at) {
    return std::ranges::any_of(
        steps[at].inputs, [&](int from) { return by_thread[from] && steps[from].traits.unit == code::Unit::uniform; });
  };
  std::vector<int> found;
  std::ranges::copy_if(products, std::back_inserter(found), [&](int at) {
    const CodeStep& step = steps[at];
    if (step.takes_a_from_registers() || picks_by_thread(at)) return false;
    return std::ranges::any_of(products, [&](int other) {
      return steps[other].loop == step.loop && steps[other].executed == step.executed && picks_by_thread(other);
    });
  });
  return found;
}

std::vector<int> nonlinear_steps(const CodeSteps& steps) {
  const auto carries = [&](int at) {
    return steps[at].loop &&
           std::ranges::any_of(steps[at].inputs, [&](int from) { return from >= at && steps[from].is_floating(); });
  };
  const Marks carried =
      differing(steps, carries, [&](int from, int to) { return steps[to].loop && steps[to].loop == steps[from].loop; });
  return steps_where(steps, [&](const CodeStep& step) {
    const auto is_carried = [&](std::size_t operand) {
      return operand < step.code.operands.size() && std::ranges::any_of(step.inputs, [&](int from) {
               return carried[from] && steps[from].loop == step.loop &&
                      steps[from].code.operands.front().reg == step.code.operands[operand].reg;
             });
    };
    const bool multiplies =
        step.is_floating() && (contains(step.code.opcode, "MUL") || contains(step.code.opcode, "FMA"));
    return step.is("MUFU") ? is_carried(1) : multiplies && is_carried(1) && is_carried(2);
  });
}

std::vector<int> setup_steps(const CodeSteps& steps) {
  const auto barrier = std::ranges::find(steps, "BAR", [](const CodeStep& step) { return step.code.opcode; });
  if (barrier == steps.end() || barrier->loop) return {};
  const std::vector<int> same =
      unmarked(steps, differing_by_block(steps), [&](const CodeStep& step) { return &step <= &*barrier; });
  const bool fills_shared =
      std::ranges::any_of(same, [&](int at) { return steps[at].is("STS") && steps[at].executed > 0; });
  return fills_shared ? same : std::vector<int>{};
}

bool is_same_in_every_block(const CodeSteps& steps, int at) { return !differing_by_block(steps)[at]; }

std::vector<int> indexing_steps(const CodeSteps& steps) {
  const Marks from_data = differing(steps, [&](int at) { return steps[at].traits.unit == code::Unit::memory; });
  std::vector<int> found = unmarked(steps, making_values(steps), [](const CodeStep& step) {
    const code::Unit unit = step.traits.unit;
    return unit == code::Unit::integer || unit == code::Unit::multiply || unit == code::Unit::uniform || step.is("BRA");
  });
  std::erase_if(found, [&](int at) { return from_data[at] || steps[at].in_callee; });
  return found;
}

}  // namespace krnopt::advise
