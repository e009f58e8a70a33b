// Real data hides faults: it is positive, or of one size, or all ones. So the inputs are drawn again in several ways.
// What looks like a precondition is kept: the order of a table, a mask of zeros and ones, markers such as -inf, and
// every integer array that is not too regular to test anything.
#include "guest/inject/trial/states.hpp"

#include <algorithm>
#include <cmath>
#include <optional>
#include <ranges>
#include <utility>

#include "guest/inject/trial/scalars.hpp"

namespace krnopt::inject {
namespace {

using passes::Draw;
using passes::Recipe;

constexpr double kLargeScale = 64;          // Past where exp overflows.
constexpr double kSmallScale = 1.0 / 1024;  // Down to where an epsilon under a square root matters.
constexpr double kOffset = 64;              // In widths of the data: where a difference of squares has lost its digits.
constexpr double kFewestForPattern = 8;
constexpr double kByteValues = 256;
constexpr double kPastShort = 0x1ffff;
constexpr double kLargestInt = 0x7fffffff;
constexpr double kLeastBitsOfNumber = 0x2000;  // Words that hold f16 or bf16 reach this, and must not become NaN.

struct Input : Survey {
  std::size_t span = 0;
  passes::Format format;
  bool is_bulk = false;  // It is as long as the longest, give or take, and so no table that those are looked up in.
  bool is_output = false;

  [[nodiscard]] bool is_constant() const { return rises + falls == 0; }
  [[nodiscard]] bool is_even() const { return count >= kFewestForPattern && even_steps >= 0.75 * (count - 2); }
  // As a whole, or row by row.
  [[nodiscard]] bool is_sorted() const {
    return count >= 4 && std::max(rises, falls) > 0 && std::min(rises, falls) <= std::max(rises, falls) / 8 &&
           (std::min(rises, falls) == 0 || count >= 64);
  }
  // A long even ramp is filler, and not sorted on purpose.
  [[nodiscard]] bool must_stay_sorted() const { return is_sorted() && !(is_even() && is_bulk) && !is_output; }
  [[nodiscard]] bool is_mask() const { return zeros > 0 && zeros < count && ordinary == ones && !is_output; }
  // The standard deviation of a normal distribution whose sizes have this geometric mean.
  [[nodiscard]] double scale() const { return typical > 0 ? 1.9 * typical : 1; }
};

Recipe in_range(const Input& input) {
  if (input.must_stay_sorted()) return {.draw = Draw::ordered};
  if (!input.is_constant()) return {.draw = Draw::between};
  const double value = input.highest != 0 ? input.highest : 1;
  return {.draw = Draw::uniform, .scale = -value * 15 / 16, .shift = value};
}

Recipe signed_at(const Input& input, double scale) {
  if (!input.must_stay_sorted()) return {.draw = Draw::normal, .scale = scale};
  const double half = (input.highest - input.lowest) / 2;
  return {.draw = Draw::ordered, .scale = 3 * scale / half, .shift = input.lowest + half};
}

Recipe large_and_negative(const Input& input) {
  const double size = 2 * kLargeScale * std::max(input.scale(), 1.0);
  if (!input.must_stay_sorted()) return {.draw = Draw::uniform, .scale = -size, .shift = -size};
  const double range = input.highest - input.lowest;
  return {.draw = Draw::ordered, .scale = size / range, .shift = input.highest + range};
}

Recipe unless_sorted(const Input& input, Draw draw) {
  return input.must_stay_sorted() ? Recipe{} : Recipe{.draw = draw, .scale = input.scale()};
}

// Numbers of 16 bits would have no digits left for their differences.
bool can_be_shifted(const Input& input) { return input.is_bulk && input.format.size > 2 && !input.must_stay_sorted(); }

Recipe far_from_zero(const Input& input) {
  const double width = 3 * input.scale();
  return can_be_shifted(input) ? Recipe{.draw = Draw::uniform, .scale = width, .shift = kOffset * width} : Recipe{};
}

// A total starts at zero, or its old value would swallow the terms.
Recipe sparse(const Input& input) {
  return input.is_output && !input.is_bulk ? filled_with(0, 8) : unless_sorted(input, Draw::sparse);
}

// Every new value is one that the array could hold as an index or a length, if the old ones were.
std::optional<Recipe> irregular(const Input& input) {
  if (input.is_output)
    return input.zeros == input.count ? std::optional{filled_with(1, input.format.size)} : std::nullopt;
  if (input.count < kFewestForPattern || input.lowest < 0) return std::nullopt;
  if (input.is_constant() && input.highest <= 1) return Recipe{.draw = Draw::range};
  if (input.is_constant()) return Recipe{.draw = Draw::range, .scale = input.highest - 1, .shift = 1};
  // One that counts up and starts again, as positions in sequences do, is in no order as a whole.
  if (input.is_even() && input.falls > 0 && input.rises > input.falls) return Recipe{.draw = Draw::shuffled};
  if (input.even_steps < input.count - 2) return std::nullopt;
  const double step = (input.highest - input.lowest) / (input.count - 1);
  if (step > 1 && input.falls == 0 && !input.is_bulk) return Recipe{.draw = Draw::uneven, .scale = step / 2 + 1};
  return Recipe{.draw = Draw::shuffled};
}

class StatePlanner {
 public:
  StatePlanner(Rig& rig, const Outputs& outputs) : rig_{rig}, memory_{rig.memory()}, outputs_{outputs} {
    survey_inputs();
  }

  States plan() {
    states_.all.emplace_back();
    add_overwritten_outputs();
    for (State& state : states_.all) state.constant = has_only_constants();
    if (!numbers_.empty()) add_redrawn_numbers();
    add_scalars();
    add_zeros();
    add_integers();
    add_skewed_integers();
    const std::vector<std::string>& skipped = rig_.orders().checking.skipped_states;
    std::erase_if(states_.all, [&](const State& state) { return std::ranges::count(skipped, state.id) > 0; });
    return states_;
  }

 private:
  void survey_inputs() {
    SpanSet spans;
    for (std::size_t span = 0; span < memory_.spans().size(); ++span) {
      const Span& one = memory_.spans()[span];
      if (one.is_saved() && one.may_vary && !outputs_.pure.contains(span)) spans.insert(span);
    }
    const std::map<std::size_t, Survey> surveys = memory_.survey(spans, Buffer::saved);
    double longest = 0;
    for (const auto& [span, survey] : surveys) longest = std::max(longest, survey.count);
    for (const auto& [span, survey] : surveys) lengths_.insert(survey.count);
    for (const auto& [span, survey] : surveys) {
      const Input input{survey, span, memory_.format(span), 2 * survey.count > longest + 2,
                        outputs_.written.contains(span)};
      if (input.format.fraction == 0) {
        if (!input.format.holds_pointers && (!input.format.guessed || input.format.size == 4))
          integers_.push_back(input);
      } else if (!input.is_mask()) {
        if (input.format.guessed && input.zeros >= input.count / 16) with_zeros_.push_back(input);
        if (!memory_.is_blank(span)) numbers_.push_back(input);
        states_.jittered.insert(span);
      }
    }
  }

  // And other inputs will be drawn, which show the precision.
  [[nodiscard]] bool has_only_constants() const {
    const auto is_input = [](const Input& one) { return !one.is_output; };
    return std::ranges::any_of(numbers_, is_input) &&
           std::ranges::count(rig_.orders().checking.skipped_states, "in-range") == 0 &&
           std::ranges::all_of(numbers_ | std::views::filter(is_input), &Input::is_constant);
  }

  static void put(State& state, const Input& input, Recipe recipe) {
    recipe.seed = 64 * input.span + state.key.size() + static_cast<passes::Bits>(recipe.draw);
    recipe.marker = input.marker;
    state.recipes[input.span] = recipe;
  }

  template <class Make>
  State& add(const std::string& id, const std::string& name, const Make& make) {
    State& state =
        states_.all.emplace_back(State{.key = name, .id = id, .name = name, .made_up = true, .everyday = false});
    poison(state, outputs_.guards, memory_);
    poison(state, outputs_.pure, memory_);
    for (const Input& input : numbers_) put(state, input, make(input));
    return state;
  }

  void add_overwritten_outputs() {
    State poisoned{.key = "poisoned", .name = "poisoned outputs"};
    poison(poisoned, outputs_.guards, memory_);
    poison(poisoned, outputs_.pure, memory_);
    if (!poisoned.recipes.empty()) states_.all.push_back(poisoned);
    // Zeros are for what poison cannot go into. They also bare an update that the old values would swallow.
    State zeroed{.key = "zeroed", .name = "zeroed outputs", .made_up = true};
    for (const std::size_t span : outputs_.written) {
      if (!outputs_.pure.contains(span) && !memory_.spans()[span].holds_pointers)
        zeroed.recipes[span] = filled_with(0, 8);
    }
    if (!zeroed.recipes.empty()) states_.all.push_back(zeroed);
  }

  void add_redrawn_numbers() {
    add("in-range", "other inputs in the same range", in_range).everyday = true;
    add("signed", "inputs of either sign", [](const Input& one) { return signed_at(one, one.scale()); }).everyday =
        true;
    add("small", "small inputs",
        [](const Input& one) { return signed_at(one, kSmallScale * std::min(one.scale(), 1.0)); });
    add("sparse", "inputs that are mostly zero", sparse);
    add("ties", "inputs with many ties", [](const Input& one) { return unless_sorted(one, Draw::ties); });
    add("large", "large inputs",
        [](const Input& one) { return signed_at(one, kLargeScale * std::max(one.scale(), 1.0)); });
    add("negative", "large negative inputs", large_and_negative);
    add_offset();
    if (rig_.orders().habits.tests_for_nan) {
      add("nan", "inputs with a few NaNs",
          [](const Input& one) { return one.is_bulk ? unless_sorted(one, Draw::nan) : Recipe{}; });
    }
  }

  // Atomic sums of such numbers lose their last terms, in any kernel.
  void add_offset() {
    if (rig_.orders().habits.uses_atomics || std::ranges::none_of(numbers_, can_be_shifted)) return;
    State& state = add("offset", "inputs far from zero", far_from_zero);
    state.everyday = state.shifted = true;
  }

  void add_scalars() {
    Arguments last = rig_.arguments();
    for (const auto& [how, name] : {std::pair{Scalars::nudged, "other floating-point arguments"},
                                    std::pair{Scalars::middling, "floating-point arguments near a half"}}) {
      const Arguments varied = with_scalars(rig_.arguments(), rig_.orders().parameters, how);
      if (std::exchange(last, varied) != varied) add("scalars", name, in_range).scalars = how;
    }
  }

  // In memory of no known type a zero may be an integer, so the other states leave it.
  void add_zeros() {
    if (with_zeros_.empty()) return;
    State& state = add("zeros", "numbers in place of zeros", in_range);
    state.everyday = true;
    for (const Input& input : with_zeros_) put(state, input, {.draw = Draw::zeros});
  }

  template <class Make>
  void add_for_integers(const std::string& id, const std::string& name, const Make& make) {
    if (std::ranges::none_of(integers_, [&](const Input& one) { return make(one).has_value(); })) return;
    State& state = add(id, name, in_range);
    for (const Input& input : integers_) {
      if (const std::optional<Recipe> recipe = make(input)) put(state, input, *recipe);
    }
  }

  // They rise from zero to the length of another array, or to its number of rows.
  [[nodiscard]] bool holds_offsets(const Input& one) const {
    const auto ends_there = [&](double length) { return length >= one.highest && std::fmod(length, one.highest) == 0; };
    return !one.is_output && !one.format.guessed && one.falls == 0 && one.lowest == 0 && one.highest > one.count &&
           std::ranges::any_of(lengths_, ends_there);
  }

  // Bytes may take any value where the shortest table that they fit has an entry for each.
  [[nodiscard]] bool indexes_a_full_table(const Input& one) const {
    const auto table = lengths_.upper_bound(one.highest);
    return one.format.size == 1 && !memory_.spans()[one.span].is_signed && table != lengths_.end() &&
           *table == kByteValues;
  }

  // Long runs of equal keys, as in edges that are sorted by their target.
  [[nodiscard]] bool holds_sorted_keys(const Input& one) const {
    return !one.is_output && one.format.size > 1 && one.is_sorted() && one.lowest >= 0 && !holds_offsets(one) &&
           std::max(one.rises, one.falls) >= kFewestForPattern && 2 * (one.highest - one.lowest) < one.count;
  }

  [[nodiscard]] bool writes_only_integers() const {
    return std::ranges::all_of(outputs_.written, [&](std::size_t span) { return memory_.format(span).fraction == 0; });
  }

  // Counts are exact in any order, and the original can put them all in one place. Sums and lists cannot.
  [[nodiscard]] bool only_counts() const {
    return rig_.orders().habits.uses_atomics && std::ranges::all_of(outputs_.written, [&](std::size_t span) {
             const passes::Format format = memory_.format(span);
             return format.fraction == 0 && !format.guessed && !outputs_.pure.contains(span);
           });
  }

  void add_skewed_integers() {
    for (const auto& [kept, name] : {std::pair{1.0, "rows of very different lengths"}, std::pair{0.0, "empty rows"}}) {
      const Recipe clumped{.draw = Draw::clumped, .scale = kept};
      add_for_integers("skewed", name,
                       [&](const Input& one) { return holds_offsets(one) ? std::optional{clumped} : std::nullopt; });
    }
    const auto add_for_counted = [&](const char* id, const char* name, const auto& make) {
      add_for_integers(id, name, [&](const Input& one) {
        const bool wanted = only_counts() && one.is_bulk && !one.is_output && !one.format.guessed && !one.is_sorted();
        return wanted ? make(one) : std::optional<Recipe>{};
      });
    };
    const auto all_at = [](double value) { return Recipe{.draw = Draw::range, .scale = 0, .shift = value}; };
    add_for_counted("skewed", "one index throughout", [&](const Input& one) { return all_at(one.highest); });
    // The highest may be past the last bin, and counted nowhere.
    add_for_counted("skewed", "one common value throughout", [&](const Input& one) {
      return all_at(std::clamp(std::round(one.typical), one.lowest, one.highest));
    });
    // With no table to look it up in, a value leads only to a count. An original that takes any value tests it, and one
    // that does not strays, which leaves the state out.
    add_for_counted("extremes", "values below the lowest", [&](const Input& one) -> std::optional<Recipe> {
      const auto is_array = [](const Input& other) { return !other.is_output && other.count >= kFewestForPattern; };
      const bool is_alone = std::ranges::none_of(numbers_, is_array) && std::ranges::count_if(integers_, is_array) == 1;
      if (!is_alone || one.lowest <= 0) return {};
      const double below = std::min(one.lowest, std::ceil((one.highest - one.lowest) / 16));
      return Recipe{.draw = Draw::range, .scale = 2 * below, .shift = one.lowest - below};
    });
  }

  void add_integers() {
    const protocol::Habits& habits = rig_.orders().habits;
    add_for_integers("integers", "less regular integers", irregular);
    // An original that adds atomically is meant for indexes that repeat.
    add_for_integers("repeats", "indexes that repeat", [&](const Input& one) {
      const bool wanted = habits.uses_atomics && !one.is_output && one.format.size > 1 &&
                          one.count >= kFewestForPattern &&
                          (one.is_bulk || !one.is_sorted() || one.highest - one.lowest == one.count - 1);
      return wanted ? std::optional{Recipe{.draw = Draw::repeats}} : std::nullopt;
    });
    // And for indexes in any order.
    add_for_integers("unsorted", "indexes that are not sorted", [&](const Input& one) {
      const bool wanted = habits.uses_atomics && !habits.plain_addresses && holds_sorted_keys(one);
      return wanted ? std::optional{Recipe{.draw = Draw::shuffled}} : std::nullopt;
    });
    add_extreme_integers();
  }

  void add_extreme_integers() {
    const protocol::Habits& habits = rig_.orders().habits;
    // Small counts hide a sum that is kept in 16 bits. These are positive, so they suit words of either sign.
    add_for_integers("extremes", "integers of over 16 bits", [&](const Input& one) {
      const bool are_small_counts = one.is_bulk && !one.is_output && one.format.size == 4 && !one.is_sorted() &&
                                    one.lowest >= 0 && one.highest > 1 && one.highest < kLeastBitsOfNumber;
      const bool wanted = are_small_counts && habits.plain_addresses && writes_only_integers();
      return wanted ? std::optional{Recipe{.draw = Draw::range, .scale = kPastShort}} : std::nullopt;
    });
    // Padding hides what becomes of the last elements.
    add_for_integers("integers", "integers in another order", [&](const Input& one) {
      const bool wanted = habits.plain_addresses && one.is_bulk && !one.is_output && !one.format.guessed &&
                          !one.is_sorted() && one.zeros >= one.count / 16 && one.count >= kFewestForPattern;
      return wanted ? std::optional{Recipe{.draw = Draw::shuffled}} : std::nullopt;
    });
    // An original that gives 64 bits is meant for sums that overflow 32.
    const bool wide =
        std::ranges::any_of(outputs_.written, [&](std::size_t span) { return memory_.spans()[span].element == "i64"; });
    add_for_integers("extremes", "negative or large integers", [&](const Input& one) -> std::optional<Recipe> {
      if (!one.is_bulk || one.is_output || one.format.guessed || one.highest <= 1) return {};
      if (!habits.plain_addresses && !indexes_a_full_table(one)) return {};
      if (one.is_sorted() && !one.is_even()) return {};
      if (one.format.size == 1) return Recipe{.draw = Draw::range, .scale = 255};
      const bool is_signed = memory_.spans()[one.span].is_signed;
      if (!is_signed && one.format.size == 2 && one.lowest >= 0 && one.highest < kLeastBitsOfNumber)
        return Recipe{.draw = Draw::range, .scale = 0xffff};
      if (!is_signed && wide && one.format.size == 4) return Recipe{.draw = Draw::range, .scale = kLargestInt};
      if (!is_signed) return {};
      const double room = 0x1p30 / (std::max(one.highest, -one.lowest) + 1);
      return Recipe{.draw = Draw::negative, .scale = wide && one.format.size == 4 ? std::max(room, 1.0) : 1};
    });
  }

  Rig& rig_;
  Memory& memory_;
  const Outputs& outputs_;
  std::vector<Input> numbers_;
  std::vector<Input> with_zeros_;
  std::vector<Input> integers_;
  std::set<double> lengths_;  // Of all the inputs, in elements.
  States states_;
};

}  // namespace

States plan_states(Rig& rig, const Outputs& outputs) { return StatePlanner{rig, outputs}.plan(); }

}  // namespace krnopt::inject
