// Joins a kernel's listing to its counts, and finds its loops and its flow of values. The writer of a register is taken
// to be the nearest one above that ran, which is exact within a basic block and the usual case across blocks. Each
// loop is then read a second time, to find the values that it carries round.
#include "advise/account/steps.hpp"

#include <algorithm>
#include <array>
#include <map>

#include "base/text.hpp"
#include "code/formats/sass/parse.hpp"
#include "evidence/fact_names.hpp"

namespace krnopt::advise {
namespace {

using code::kNone;
using code::OperandKind;

CodeSteps steps_that_ran(const KernelEvidence& kernel) {
  std::map<std::uint32_t, const Facts*> counts;
  for (const Site& site : kernel.sites) {
    if (site.kind == fact::kMeasuredSite && site.pc) counts[*site.pc] = &site.facts;
  }
  CodeSteps steps;
  for (const ListingLine& line : kernel.listing) {
    const auto found = counts.find(line.pc);
    if (found == counts.end()) continue;
    CodeStep& step =
        steps.emplace_back(CodeStep{.code = code::parse_instruction(line.sass), .location = line.location});
    step.code.pc = line.pc;
    step.traits = code::traits_of(step.code);
    step.counts = *found->second;
    step.executed = step.counts.number("executed").value_or(0);
  }
  return steps;
}

void resolve_targets(CodeSteps& steps) {
  for (CodeStep& step : steps) {
    const code::Operand* offset = step.code.find(OperandKind::integer);
    if (offset == nullptr || !(step.is("BRA") || step.is("CALL"))) continue;
    const auto to = std::ranges::lower_bound(steps, offset->value, {},
                                             [](const CodeStep& one) { return std::int64_t{one.code.pc}; });
    if (to != steps.end() && to->code.pc == offset->value) step.target = static_cast<int>(to - steps.begin());
  }
}

bool ends_function(const CodeStep& step) { return (step.is("EXIT") || step.is("RET")) && !step.code.guarded(); }

// It only asks an mbarrier again.
bool retries_wait(const CodeSteps& steps, Span loop) {
  constexpr int kLongestRetry = 12;
  return loop.last - loop.first <= kLongestRetry &&
         std::any_of(&steps[loop.first], &steps[loop.last], std::mem_fn(&CodeStep::awaits_mbarrier));
}

// A branch back over a function's end is no loop: it returns from a rare path that was placed behind the rest.
void find_loops(CodeSteps& steps) {
  int last_end = kNone;
  for (int at = 0; at < std::ssize(steps); ++at) {
    if (ends_function(steps[at])) last_end = at;
    const Span loop{steps[at].target, at};
    if (!steps[at].is("BRA") || loop.first <= last_end || loop.first > at || retries_wait(steps, loop)) continue;
    for (int inside = loop.first; inside <= at; ++inside) {
      if (!steps[inside].loop) steps[inside].loop = loop;
    }
  }
}

// Called functions lie behind the kernel, each up to the next one that is called.
void find_callees(CodeSteps& steps) {
  std::map<int, const CodeStep*> busiest_calls;
  for (const CodeStep& step : steps) {
    if (!step.is("CALL") || step.target == kNone || step.code.find(OperandKind::reg) != nullptr) continue;
    const CodeStep*& call = busiest_calls[step.target];
    if (call == nullptr || step.executed > call->executed) call = &step;
  }
  const CodeStep* call = nullptr;
  for (int at = 0; at < std::ssize(steps); ++at) {
    if (const auto found = busiest_calls.find(at); found != busiest_calls.end()) call = found->second;
    steps[at].in_callee = call != nullptr;
    steps[at].in_routine = call != nullptr && call->calls_routine();
    if (steps[at].in_routine) steps[at].location = call->location;
  }
}

class Writers {
 public:
  Writers() { last_.fill(kNone); }

  void visit(CodeStep& step, int at) {
    const auto& operands = step.code.operands;
    for (std::size_t i = step.code.results; i < operands.size(); ++i) {
      const code::Operand& operand = operands[i];
      const bool addresses = operand.is(OperandKind::memory) || operand.is(OperandKind::constant);
      for (const int slot : {slot_of(operand), int{operand.uniform_reg}}) {
        note(last_[slot], step.inputs);
        if (addresses) note(last_[slot], step.address);
      }
    }
    if (step.does(code::Direction::store) && !operands.empty() && operands.back().is(OperandKind::reg)) {
      const int first = operands.back().reg;  // A vector's other registers are not written out.
      for (int slot = first + 1; slot < std::min<int>(first + step.traits.result_registers, code::kZeroRegister);
           ++slot)
        note(last_[slot], step.inputs);
    }
    note_descriptors(step);
    note(last_[code::kRegisterCount + step.code.guard], step.inputs);
    for (std::size_t i = 0; i < step.code.results; ++i) {
      const int first = slot_of(operands[i]);
      const int count = operands[i].is(OperandKind::predicate) ? 1 : step.traits.result_registers;
      for (int slot = first; slot < std::min(first + count, kSlots) && !is_constant(slot); ++slot) {
        if (step.code.guarded()) note(last_[slot], step.keeps);
        last_[slot] = at;
      }
    }
  }

 private:
  static constexpr int kSlots = code::kRegisterCount + code::kPredicateCount;

  static int slot_of(const code::Operand& operand) {
    return operand.reg + (operand.is(OperandKind::predicate) ? code::kRegisterCount : 0);
  }
  static bool is_constant(int slot) {
    return slot == code::kZeroRegister || slot == code::kRegisterCount + code::kTruePredicate;
  }
  static void note(int writer, std::vector<int>& writers) {
    if (writer != kNone && std::ranges::count(writers, writer) == 0) writers.push_back(writer);
  }

  // wgmma's gdesc[URn] stands for four uniform registers: the descriptors of A and B. A may be in registers instead.
  void note_descriptors(CodeStep& step) const {
    constexpr std::string_view kMark = "gdesc[UR";
    const std::string_view text = step.code.text;
    if (step.traits.unit != code::Unit::tensor || !contains(text, kMark)) return;
    const std::string_view rest = text.substr(text.find(kMark) + kMark.size());
    const auto number = parse_integer(rest.substr(0, rest.find(']'))).value_or(-1);
    if (number < 0 || number > code::kRegisterCount - code::kFirstUniformRegister - 4) return;
    for (int i = step.takes_a_from_registers() ? 2 : 0; i < 4; ++i)
      note(last_[code::kFirstUniformRegister + number + i], step.inputs);
  }

  std::array<int, kSlots> last_{};
};

void find_inputs(CodeSteps& steps) {
  Writers writers;
  for (int at = 0; at < std::ssize(steps); ++at) {
    if (steps[at].executed > 0) writers.visit(steps[at], at);
    const std::optional<Span> loop = steps[at].loop;
    if (!loop || loop->last != at) continue;
    for (int again = loop->first; again <= at; ++again) {
      if (steps[again].loop == loop && steps[again].executed > 0) writers.visit(steps[again], again);
    }
  }
}

}  // namespace

bool CodeStep::calls_routine() const {
  return is("CALL") && (contains(code.text, "__internal") || contains(code.text, "__cuda_"));
}

// The compiler also uses HFMA2.MMA as a move.
bool CodeStep::is_floating() const {
  const code::Unit unit = traits.unit;
  return unit == code::Unit::fp32 || unit == code::Unit::fp64 || unit == code::Unit::tensor || is("MUFU") ||
         (unit == code::Unit::fp16 && !contains(code.text, "-RZ, RZ"));
}

bool CodeStep::is_compare() const { return contains(code.opcode, "SETP"); }

bool CodeStep::has_fixed_address() const {
  return loop && std::ranges::none_of(address, [&](int from) { return loop->holds(from); });
}

std::vector<int> steps_where(const CodeSteps& steps, const StepTest& test) {
  std::vector<int> found;
  for (int at = 0; at < std::ssize(steps); ++at) {
    if (test(steps[at])) found.push_back(at);
  }
  return found;
}

CodeSteps read_steps(const KernelEvidence& kernel) {
  CodeSteps steps = steps_that_ran(kernel);
  resolve_targets(steps);
  find_loops(steps);
  find_callees(steps);
  find_inputs(steps);
  return steps;
}

}  // namespace krnopt::advise
