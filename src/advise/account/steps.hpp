#pragma once

#include <functional>
#include <optional>
#include <vector>

#include "code/formats/sass/opcodes.hpp"
#include "evidence/evidence.hpp"

namespace krnopt::advise {

// The steps from `first` to `last`, both included.
struct Span {
  int first = code::kNone;
  int last = code::kNone;

  [[nodiscard]] bool holds(int step) const { return first <= step && step <= last; }
  bool operator==(const Span&) const = default;
};

// An instruction that ran, with what was counted of it and how it hangs together with the others.
struct CodeStep {
  code::Instruction code;
  code::Traits traits;
  std::optional<Location> location;  // For a routine of the compiler's, that of its busiest call.
  Facts counts;                      // Those of its measured site.
  double executed = 0;
  double blamed = 0;         // The samples of warps that issued it or waited for it.
  int target = code::kNone;  // Of a branch or a direct call.
  std::optional<Span> loop;  // The innermost.
  std::vector<int> inputs;   // The steps whose results it reads, on entering its loop or going round it.
  std::vector<int> address;  // Those of them that make its address.
  std::vector<int> keeps;    // The steps whose results stay where its predicate does not hold.
  bool in_callee = false;    // It belongs to a function that is called.
  bool in_routine = false;   // It belongs to a routine of the compiler's, such as a 64-bit division.

  [[nodiscard]] bool is(std::string_view opcode) const { return code.opcode == opcode; }
  [[nodiscard]] bool does(code::Direction direction) const {
    return traits.unit == code::Unit::memory && traits.direction == direction;
  }
  [[nodiscard]] bool calls_routine() const;
  [[nodiscard]] bool awaits_mbarrier() const { return is("SYNCS") && code.has("PHASECHK"); }
  // Of a matrix instruction.
  [[nodiscard]] bool takes_a_from_registers() const {
    return code.operands.size() > 1 && code.operands[1].is(code::OperandKind::reg);
  }
  // Floating-point arithmetic, or a special function.
  [[nodiscard]] bool is_floating() const;
  [[nodiscard]] bool is_compare() const;
  // It is in a loop, and its address is the same in every round.
  [[nodiscard]] bool has_fixed_address() const;
  [[nodiscard]] bool is_global() const {
    return traits.space == code::Space::global || traits.space == code::Space::generic;
  }
  // Its result comes through L1, and perhaps from far behind it.
  [[nodiscard]] bool fetches() const {
    return traits.unit == code::Unit::memory && traits.space != code::Space::shared && code.results > 0;
  }
};

using CodeSteps = std::vector<CodeStep>;
using StepTest = std::function<bool(const CodeStep&)>;

std::vector<int> steps_where(const CodeSteps& steps, const StepTest& test);

// In the order of the listing. Empty where the kernel has no listing, or nothing was counted by instruction.
CodeSteps read_steps(const KernelEvidence& kernel);

}  // namespace krnopt::advise
