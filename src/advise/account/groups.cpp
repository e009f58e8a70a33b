#include <algorithm>
#include <array>
#include <bit>
#include <functional>
#include <map>
#include <ranges>

#include "advise/account/habits.hpp"
#include "advise/account/sameness.hpp"
#include "base/text.hpp"

namespace krnopt::advise {
namespace {

using code::Direction;
using code::OperandKind;
using code::Space;

bool is_cas(const CodeStep& step) { return step.does(Direction::atomic) && contains(step.code.modifiers, ".CAS"); }
bool is_global_load(const CodeStep& step) { return step.is_global() && step.does(Direction::load); }
bool is_global_store(const CodeStep& step) { return step.is_global() && step.does(Direction::store); }

bool is_indexed_constant(const CodeStep& step) {
  const code::Operand* constant = step.code.find(OperandKind::constant);
  return step.is("LDC") && constant != nullptr && constant->reg != code::kZeroRegister;
}

bool is_any_load(const CodeStep& step) { return step.does(Direction::load) || is_indexed_constant(step); }

bool shifts_by_one(const CodeStep& step) {
  const code::Operand* distance = step.code.find(OperandKind::integer);
  return (step.is("SHF") || step.is("USHF")) && step.code.has("R") && distance != nullptr && distance->value == 1;
}

// One sector serves a warp whose lanes all read one address.
bool is_broadcast(const CodeStep& step) {
  const auto sectors = step.counts.number("sectors");
  return is_global_load(step) && step.traits.bytes > 1 && sectors && *sectors <= step.executed &&
         step.counts.number("threads_executed") >= 16 * step.executed;
}

// Both halves of each operand are the same value, so half of the instruction is wasted.
bool is_single_half(const CodeStep& step) {
  const auto is_pair = [](const code::Operand& one) {
    return one.is(OperandKind::reg) && one.reg != code::kZeroRegister && one.text != "H0_H0" && one.text != "H1_H1";
  };
  return step.traits.unit == code::Unit::fp16 && step.is_floating() && !step.code.has("F32") &&
         std::ranges::none_of(step.code.operands | std::views::drop(step.code.results), is_pair);
}

bool yields_byte(const CodeStep& step) {
  const code::Operand* number = step.code.find(OperandKind::integer);
  const auto with = [&](std::int64_t value) { return number != nullptr && number->value == value; };
  return step.is("PRMT") || step.is("SGXT") || (step.does(Direction::load) && step.traits.bytes == 1) ||
         (step.is("SHF") && step.code.has("R") && with(24)) || (step.is("LOP3") && with(0xff));
}

// One bit is kept, set or cleared. The highest is left out, since it is a float's sign.
bool masks_one_bit(const code::Operand& operand) {
  constexpr std::uint32_t kSign = 1U << 31U;
  const auto mask = static_cast<std::uint32_t>(operand.value);
  return operand.is(OperandKind::integer) && std::has_single_bit(mask >= kSign ? ~mask : mask);
}

// The truth tables of a ^ b, of a ^ b ^ c, and of the exclusive or of two inputs under a mask.
bool is_xor(const CodeStep& step) {
  constexpr std::array kTables{0x3c, 0x96, 0x28, 0x48, 0x60};
  const auto& operands = step.code.operands;
  return step.is("LOP3") && operands.size() > 2 && std::ranges::count(kTables, operands[operands.size() - 2].value) > 0;
}

// It copies the highest bit into all the others.
bool spreads_sign(const CodeStep& step) {
  const code::Operand* distance = step.code.find(OperandKind::integer);
  return step.is("SHF") && step.code.has("S32") && distance != nullptr && distance->value == 31;
}

// It works on the upper word of a 64-bit integer.
bool is_upper_word(const CodeStep& step) { return step.code.has("X") || step.code.has("EX"); }

class Grouper {
 public:
  explicit Grouper(const CodeSteps& steps) : steps_{steps} {}

  [[nodiscard]] std::vector<int> where(const StepTest& test) const { return steps_where(steps_, test); }

  // All the steps of the innermost loops that pass.
  [[nodiscard]] std::vector<int> in_loops(const std::function<bool(Span)>& test) const {
    std::map<int, bool> passed;
    return where([&](const CodeStep& step) {
      if (!step.loop) return false;
      const auto [verdict, is_new] = passed.try_emplace(step.loop->last);
      if (is_new) verdict->second = test(*step.loop);
      return verdict->second;
    });
  }

  [[nodiscard]] long count(Span loop, const StepTest& test) const {
    return std::count_if(&steps_[loop.first], &steps_[loop.last] + 1,
                         [&](const CodeStep& step) { return step.loop == loop && step.executed > 0 && test(step); });
  }

  // Its address comes from a load of the same loop, whose own address does too. Outside a loop, two such links are
  // only a sparse format, and it takes four to show a walk that was unrolled.
  [[nodiscard]] bool chases(const CodeStep& step) const {
    const CodeStep* link = is_any_load(step) ? &step : nullptr;
    for (int links = step.loop ? 2 : 4; links > 0 && link != nullptr; --links) link = load_behind_address(*link, true);
    return link != nullptr;
  }

  // Its address has been through a hash, which folds high bits into low ones by a shift and an exclusive or.
  [[nodiscard]] bool is_hashed(const CodeStep& step) const {
    const auto folds = [&](const CodeStep& one) {
      const auto shifts = [&](int from) { return steps_[from].is("SHF") && steps_[from].code.has("U32"); };
      return is_xor(one) && std::ranges::any_of(one.inputs, shifts);
    };
    return step.is_global() && behind_address(step, false, folds) != nullptr;
  }

  [[nodiscard]] bool looks_up(const CodeStep& step) const {
    return step.is("LDS") && load_behind_address(step, false) != nullptr;
  }

  // Each lane has loaded an index of its own.
  [[nodiscard]] bool gathers(const CodeStep& step) const {
    const CodeStep* index = step.is_global() ? load_behind_address(step, false) : nullptr;
    return index != nullptr && !is_broadcast(*index);
  }

  // It compares what it loads with a key, stores nothing, and neither halves its range nor follows links.
  [[nodiscard]] bool searches(Span loop) const {
    const auto tests_a_key = [&](const CodeStep& step) {
      const auto is_loaded = [&](int from) { return loop.holds(from) && is_any_load(steps_[from]); };
      const auto is_key = [&](int from) { return !loop.holds(from) || steps_[from].is_compare(); };
      return step.is_compare() && std::ranges::count_if(step.inputs, is_loaded) == 1 &&
             std::ranges::all_of(step.inputs, [&](int from) { return is_loaded(from) || is_key(from); });
    };
    const auto does_more = [&](const CodeStep& step) {
      return step.does(Direction::atomic) || shifts_by_one(step) || chases(step) || step.code.has("STRONG");
    };
    const long tests = count(loop, tests_a_key);
    return tests > 0 && count(loop, does_more) == 0 && runs(loop, &CodeStep::is_floating) <= runs(loop, tests_a_key) &&
           2 * runs(loop, [](const CodeStep& step) { return step.does(Direction::store); }) < runs(loop, tests_a_key);
  }

  [[nodiscard]] bool walks_bits(Span loop) const {
    const auto does_more = [](const CodeStep& step) {
      return step.traits.unit == code::Unit::memory || step.traits.unit == code::Unit::shuffle || step.is_floating();
    };
    return count(loop, shifts_by_one) > 0 && count(loop, does_more) == 0;
  }

  [[nodiscard]] bool multiplies_bytes(const CodeStep& step) const {
    return step.is("IMAD") && step.code.modifiers.empty() &&
           std::ranges::count_if(step.inputs, [&](int from) { return yields_byte(steps_[from]); }) >= 2;
  }

  // The last two operands of LOP3 are its truth table and a predicate.
  [[nodiscard]] bool picks_one_bit(const CodeStep& step) const {
    const auto& operands = step.code.operands;
    return step.is("LOP3") && operands.size() > 2 &&
           (std::any_of(operands.begin(), operands.end() - 2, masks_one_bit) ||
            std::ranges::any_of(step.inputs, [&](int from) { return spreads_sign(steps_[from]); }));
  }

  // It reads one word again and again until another thread changes it, and does nothing else.
  [[nodiscard]] bool polls(Span loop) const {
    const auto reads_signal = [](const CodeStep& step) {
      return step.fetches() && step.has_fixed_address() && (step.code.has("STRONG") || step.does(Direction::atomic));
    };
    const auto does_more = [](const CodeStep& step) { return step.does(Direction::store) || is_cas(step); };
    return count(loop, reads_signal) == 1 && count(loop, does_more) == 0 && count(loop, is_global_load) <= 1;
  }

  // A store to the stack of what was just read from the kernel's parameters.
  [[nodiscard]] bool copies_parameter(const CodeStep& step, int reach = 3) const {
    return std::ranges::any_of(step.inputs, [&](int from) {
      const CodeStep& input = steps_[from];
      const code::Operand* constant = input.code.find(OperandKind::constant);
      const bool moves = contains(input.code.opcode, "LDC") || input.is("MOV") || input.code.has("MOV") ||
                         input.code.modifiers == ".U32";
      if (!moves || std::ranges::count(step.address, from) > 0) return false;
      return constant != nullptr ? constant->bank == 0 : reach > 1 && copies_parameter(input, reach - 1);
    });
  }

  // The tests with which the kernel opens, before it has changed anything.
  [[nodiscard]] std::vector<int> early_exits() const {
    constexpr int kLongestOpening = 100;  // Instructions: enough to work out an index and load a bound.
    std::vector<int> exits;
    for (int at = 0; at + 1 < std::min<int>(static_cast<int>(steps_.size()), kLongestOpening); ++at) {
      const CodeStep& step = steps_[at];
      if (step.does(Direction::store) || step.does(Direction::atomic) || step.is("SHFL")) break;
      if (step.is("EXIT") && step.code.guarded() && steps_[at + 1].executed < step.executed) exits.push_back(at);
    }
    return exits;
  }

  // The innermost loop that issues the most.
  [[nodiscard]] std::vector<int> hottest_loop() const {
    std::map<int, double> issued;
    for (const CodeStep& step : steps_) {
      if (step.loop) issued[step.loop->last] += step.executed;
    }
    const auto hottest = std::ranges::max_element(issued, {}, [](const auto& loop) { return loop.second; });
    return in_loops([&](Span loop) { return loop.last == hottest->first; });
  }

 private:
  [[nodiscard]] double runs(Span loop, const StepTest& test) const {
    double sum = 0;
    for (int at = loop.first; at <= loop.last; ++at) sum += test(steps_[at]) ? steps_[at].executed : 0;
    return sum;
  }

  [[nodiscard]] const CodeStep* load_behind_address(const CodeStep& step, bool in_its_loop) const {
    return behind_address(step, in_its_loop, is_any_load);
  }

  [[nodiscard]] const CodeStep* behind_address(const CodeStep& step, bool in_its_loop, const StepTest& test) const {
    constexpr int kLongestSum = 8;  // The instructions from a loaded index to an address.
    std::vector<int> front = step.address;
    for (int depth = 0; depth < kLongestSum; ++depth) {
      std::vector<int> next;
      for (const int from : front) {
        if (in_its_loop && steps_[from].loop != step.loop) continue;
        if (test(steps_[from])) return &steps_[from];
        if (is_any_load(steps_[from])) continue;
        next.insert(next.end(), steps_[from].inputs.begin(), steps_[from].inputs.end());
      }
      std::ranges::sort(next, std::greater{});  // A walk compares its latest load with a key that came earlier.
      front.assign(next.begin(), std::unique(next.begin(), next.end()));
    }
    return nullptr;
  }

  const CodeSteps& steps_;
};

std::vector<Group> groups_by_opcode(const Grouper& all) {
  const auto of_unit = [&](code::Unit unit) {
    return all.where([=](const CodeStep& s) { return s.traits.unit == unit; });
  };
  const auto in_space = [&](Space space) {
    return all.where([=](const CodeStep& s) { return s.traits.space == space; });
  };
  const auto is_fence = [](const CodeStep& s) { return s.is("MEMBAR") || s.is("ERRBAR") || s.code.has("IVALL"); };
  const auto is_call = [](const CodeStep& s) {
    return (s.is("CALL") || s.is("RET")) && !s.calls_routine() && !s.in_routine;
  };
  return {
      {"load", all.where(is_global_load)},
      {"store", all.where(is_global_store)},
      {"shared_load",
       all.where([](const CodeStep& s) { return s.traits.space == Space::shared && s.does(Direction::load); })},
      {"local", in_space(Space::local)},
      {"texture", in_space(Space::texture)},
      {"unfiltered", all.where([](const CodeStep& s) { return s.is("TLD"); })},
      {"atomic", all.where([](const CodeStep& s) { return s.does(Direction::atomic); })},
      {"cas", all.where(is_cas)},
      {"volatile", all.where([](const CodeStep& s) { return is_global_load(s) && s.code.has("STRONG"); })},
      {"broadcast", all.where(is_broadcast)},
      {"constant", all.where(is_indexed_constant)},
      {"shuffle", of_unit(code::Unit::shuffle)},
      {"match", all.where([](const CodeStep& s) { return s.is("MATCH"); })},
      {"dot", all.where([](const CodeStep& s) { return s.is("IDP"); })},
      {"vote", all.where([](const CodeStep& s) { return s.is("VOTE"); })},
      {"async_copy", all.where([](const CodeStep& s) { return s.is("LDGSTS"); })},
      {"bulk_load", all.where([](const CodeStep& s) {
         return s.is("UTMALDG") || (s.is("UBLKCP") && s.code.modifiers.starts_with(".S.G"));
       })},
      {"mbarrier", all.where(&CodeStep::awaits_mbarrier)},
      {"prefix", all.where([](const CodeStep& s) { return s.is("SHFL") && s.code.has("UP"); })},
      {"sleep", all.where([](const CodeStep& s) { return s.is("NANOSLEEP"); })},
      {"single_half", all.where(is_single_half)},
      {"upper_word", all.where(is_upper_word)},
      {"barrier", of_unit(code::Unit::barrier)},
      {"control", of_unit(code::Unit::control)},
      {"compare", all.where(&CodeStep::is_compare)},
      {"floating", all.where(&CodeStep::is_floating)},
      {"conversion",
       all.where([](const CodeStep& s) { return s.traits.unit == code::Unit::special && !s.is("MUFU"); })},
      {"division", all.where([](const CodeStep& s) { return s.is("I2F") && s.code.has("RP"); })},
      {"fence", all.where(is_fence)},
      {"system_fence", all.where([](const CodeStep& s) { return s.is("MEMBAR") && s.code.has("SYS"); })},
      {"call", all.where(is_call)},
      {"indirect_call",
       all.where([](const CodeStep& s) { return s.is("CALL") && s.code.find(OperandKind::reg) != nullptr; })},
      {"routine", all.where(&CodeStep::in_routine)},
  };
}

}  // namespace

std::vector<Group> group_steps(const CodeSteps& steps) {
  const Grouper all{steps};
  std::vector<Group> groups = groups_by_opcode(all);
  groups.insert(
      groups.end(),
      {{"repeated_load", all.where([](const CodeStep& s) { return is_global_load(s) && s.has_fixed_address(); })},
       {"repeated_store", all.where([](const CodeStep& s) { return is_global_store(s) && s.has_fixed_address(); })},
       {"repeated_atomic",
        all.where([](const CodeStep& s) { return s.does(Direction::atomic) && s.has_fixed_address(); })},
       {"repeated_shared_store", all.where([](const CodeStep& s) {
          return s.traits.space == Space::shared && s.does(Direction::store) && s.has_fixed_address();
        })},
       {"uniform", uniform_steps(steps)},
       {"invariant", invariant_steps(steps)},
       {"block_uniform", block_uniform_steps(steps)},
       {"invariant_branch", invariant_branches(steps)},
       {"repeated_product", repeated_products(steps)},
       {"nonlinear", nonlinear_steps(steps)},
       {"lookup", all.where([&](const CodeStep& s) { return all.looks_up(s); })},
       {"setup", setup_steps(steps)},
       {"indexing", indexing_steps(steps)},
       {"byte_product", all.where([&](const CodeStep& s) { return all.multiplies_bytes(s); })},
       {"single_bit", all.where([&](const CodeStep& s) { return all.picks_one_bit(s); })},
       {"poll", all.in_loops([&](Span loop) { return all.polls(loop); })},
       {"early_exit", all.early_exits()},
       {"chase", all.where([&](const CodeStep& s) { return all.chases(s); })},
       {"hashed", all.where([&](const CodeStep& s) { return all.is_hashed(s); })},
       {"gather", all.where([&](const CodeStep& s) { return all.gathers(s); })},
       {"parameter_copy", all.where([&](const CodeStep& s) { return s.is("STL") && all.copies_parameter(s); })},
       {"retry", all.in_loops([&](Span loop) { return all.count(loop, is_cas) > 0; })},
       {"search", all.in_loops([&](Span loop) { return all.searches(loop); })},
       {"bit_loop", all.in_loops([&](Span loop) { return all.walks_bits(loop); })},
       {"hot_loop", all.hottest_loop()}});
  return groups;
}

}  // namespace krnopt::advise
