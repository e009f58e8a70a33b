// Integer division by a number that the compiler does not know takes twenty instructions or more. One that stays the
// same through a loop or a block gets a reciprocal once, as in Barrett reduction. That has no branch, so a quotient and
// its remainder share their work. One that every launch fixes gets a path of its own. Both hold for any values.
#include <map>
#include <ranges>

#include "base/text.hpp"
#include "fix/patch/edits.hpp"

namespace krnopt::fix {
namespace {

constexpr auto kDivisor = R"(
// Divides by multiplying. The reciprocal is rounded down, so the quotient is at most one too small.
template <class Number>
struct $name {
  Number value;
  unsigned long long size, reciprocal;
  $name() = default;
  __device__ explicit $name(Number d) : value{d}, size{d > 0 ? 0ull + d : 0ull - d}, reciprocal{d ? ~0ull / size : 0} {}
  template <class Top>
  __device__ friend auto operator/(Top top, const $name& d) -> decltype(top / Number{}) {
    using Result = decltype(top / Number{});
    using Bits = typename std::make_unsigned<Result>::type;
    const bool is_negative = std::is_signed<Result>::value && top < Top{};
    const Bits n = is_negative ? 0 - Bits(top) : Bits(top), size = d.size;
    Bits quotient = sizeof(Bits) > 4 ? __umul64hi(n, d.reciprocal) : __umulhi(n, d.reciprocal >> 32);
    quotient += n - quotient * size >= size;
    return is_negative == (d.value > 0) ? 0 - quotient : quotient;
  }
  template <class Top>
  __device__ friend auto operator%(Top n, const $name& d) { return n - n / d * d.value; }
};)";

constexpr auto kUsualDivisor = R"(
// Divides by a constant if the divisor is the usual one, which the compiler turns into a multiplication.
template <class Number, Number kUsual>
struct $name {
  Number value;
  template <class Top>
  __device__ friend auto operator/(Top n, $name d) { return d.value == kUsual ? n / kUsual : n / d.value; }
  template <class Top>
  __device__ friend auto operator%(Top n, $name d) { return n - n / d * d.value; }
};)";

bool is_whole_number(const Variable& variable) {
  return size_of_type(variable.plain) >= 4 && !variable.plain.ends_with('4') && variable.pointers == 0 &&
         (contains(variable.plain, "int") || contains(variable.plain, "long") || contains(variable.plain, "unsigned") ||
          contains(variable.plain, "size_t"));
}

// Of a whole number by a variable or a member, as `/`, `%`, `/=` or `%=`.
Nodes integer_divisions(const Kernel& kernel) {
  Nodes divisions = kernel.find("binary_expression");
  std::ranges::copy(kernel.find("assignment_expression"), std::back_inserter(divisions));
  std::erase_if(divisions, [](const Node* one) {
    const std::string_view sign = (*one)["operator"].text.substr(0, 1);
    const Node& divisor = bare((*one)["right"]);
    const auto is_whole = [](const Node* name) {
      const Variable variable = variable_named(*name);
      return !variable || is_whole_number(element_named(access_of(*name))) || variable.plain == "auto";
    };
    return (sign != "/" && sign != "%") || constant_of(divisor) ||
           !is_whole_number(element_named(divisor["operator"].text == "*" ? divisor["left"] : divisor)) ||
           is_float((*one)["left"]) || !std::ranges::all_of((*one)["left"].find("identifier"), is_whole) ||
           !is_pure((*one)["left"]) || is_same_in_block((*one)["left"]);
  });
  return divisions;
}

void divide_by(const Node& division, const std::string& divisor, Rewrite& rewrite) {
  if (division.is("assignment_expression"))
    rewrite.replace(division["operator"], fmt::format("= {} {}", division["left"].text, division["operator"].text[0]));
  rewrite.replace(division["right"], divisor);
}

// Such a divisor may be out of reach, or have another value, before the place where it is used.
bool is_loaded(const Node& divisor) {
  return !divisor.find("subscript_expression").empty() || !divisor.find("pointer_expression").empty() ||
         contains(divisor.text, "->");
}

const Node& outermost_steady_loop(const Node& divisor) {
  const Node* found = &Node::none();
  for (const Node* loop = &divisor.enclosing("for_statement"); *loop && is_invariant(divisor, *loop);
       loop = &loop->enclosing("for_statement"))
    found = loop;
  return *found;
}

void offer_multipliers(const Kernel& kernel, const Nodes& divisions, Offers& offers) {
  const std::string type = fresh_name(kernel.file(), "Divisor");
  Rewrite rewrite{*kernel.definition};
  std::map<std::pair<const Node*, std::string>, std::string> prepared;
  std::map<const Node*, std::vector<std::string>> declarations;
  for (const Node* division : divisions) {
    const Node& divisor = (*division)["right"];
    const Node& loop = outermost_steady_loop(divisor);
    if (!loop || is_loaded(divisor)) continue;
    const std::string wanted =
        divisor.is("identifier") ? "by_" + divisor.str() : fmt::format("divisor{}", prepared.size() + 1);
    const auto [entry, is_new] = prepared.try_emplace({&loop, divisor.squeezed()}, kernel.fresh(wanted));
    if (is_new) declarations[&loop].push_back(fmt::format("const {} {}{{{}}};", type, entry->second, divisor.text));
    divide_by(*division, entry->second, rewrite);
  }
  if (prepared.empty()) return;
  for (const auto& [loop, code] : declarations) rewrite.surround(*loop, join(code, "\n"), "");
  rewrite.include("type_traits");
  rewrite.declare_above(
      std::ranges::min(declarations | std::views::keys, {}, &Node::begin)->enclosing("function_definition"),
      filled(kDivisor, {{"name", type}}));
  offers.add(rewrite, {"divide by multiplying, with a multiplier that is worked out before the loop"});
}

// The length of a table that is the same for all threads, where the divisor is one of its entries.
std::optional<long long> table_length(const Node& divisor) {
  constexpr long long kLongestTable = 64;
  const Variable table = element_named(divisor);
  const Variable whole = variable_named(base_of(divisor));
  const bool is_fixed = (whole.is_parameter() && whole.is_scalar() && !whole.changes()) || whole.has("__constant__");
  const bool is_entry = divisor.is("subscript_expression") && divisor["argument"].find("subscript_expression").empty();
  const auto length = is_fixed && is_entry && table.extents.size() == 1 ? constant_of(*table.extents[0]) : std::nullopt;
  return length <= kLongestTable ? length : std::nullopt;
}

// A multiplier costs more than the one division that a thread may need it for, so the block shares it.
void offer_shared_multipliers(const Kernel& kernel, const Nodes& divisions, Offers& offers) {
  constexpr auto kForOne = R"(
__shared__ $type<decltype(+$source)> $name;
if ($thread == 0) $name = decltype($name){$source};)";
  // An index that is not a constant would make every thread copy the arguments to local memory.
  constexpr auto kForTable = R"(
__shared__ $type<decltype(+$source[0])> $name[$length];
$each {
  auto $own = $source[0];
#pragma unroll
  for (int $other = 1; $other < $length; ++$other) $own = $other == $entry ? $source[$other] : $own;
  $name[$entry] = $type<decltype($own)>{$own};
})";
  const std::string type = fresh_name(kernel.file(), "Divisor");
  const std::string entry = kernel.fresh("entry");
  const auto is_argument = [](const Node* name) { return variable_named(*name).is_parameter(); };
  Rewrite rewrite{*kernel.definition};
  std::map<std::string, std::string> names;
  std::string code;
  for (const Node* division : divisions) {
    const Node& divisor = (*division)["right"];
    const auto length = table_length(divisor);
    const bool is_single = is_same_in_block(divisor) && !is_loaded(divisor) &&
                           std::ranges::all_of(divisor.find("identifier"), is_argument);
    if (!kernel.body().holds(divisor) || !(length || is_single)) continue;
    const Node& source = length ? divisor["argument"] : divisor;
    const auto [known, is_new] =
        names.try_emplace(source.squeezed(), kernel.fresh(fmt::format("divisor{}", names.size() + 1)));
    const std::string& name = known->second;
    divide_by(*division, name + divisor["indices"].str(), rewrite);
    if (!is_new) continue;
    code += filled(length ? kForTable : kForOne,
                   {{"type", type},
                    {"name", name},
                    {"source", source.str()},
                    {"length", std::to_string(length.value_or(1))},
                    {"each", loop_over_block(kernel, entry, std::to_string(length.value_or(1)))},
                    {"entry", entry},
                    {"other", kernel.fresh("other")},
                    {"own", kernel.fresh("own")},
                    {"thread", thread_in_block(kernel)}}) +
            "\n";
  }
  if (names.empty() || !kernel.hidden.empty()) return;
  rewrite.surround(*statements_of(kernel.body()).front(), code + "__syncthreads();", "");
  rewrite.include("type_traits");
  rewrite.declare_above(*kernel.definition, filled(kDivisor, {{"name", type}}));
  // Its barrier and its own divisions can cost more than they save, so it is given only after a trial.
  offers.add(rewrite,
             {"divide by multiplying, with multipliers that each block works out once", Effect::none_if_tried});
}

// The value that all launches give a product of the kernel's parameters.
std::optional<long long> product_at_launches(const Node& divisor, const Kernel& kernel) {
  long long product = 1;
  for (const Node* factor : operands_of(divisor, "*")) {
    const auto value = usual_value(variable_named(*factor), kernel);
    if (value < 1 || *value > INT32_MAX / product) return std::nullopt;
    product *= *value;
  }
  return product;
}

void offer_usual_divisors(const Kernel& kernel, const Nodes& divisions, Offers& offers) {
  const std::string type = fresh_name(kernel.file(), "Usually");
  Rewrite rewrite{*kernel.definition};
  for (const Node* division : divisions) {
    const Node& divisor = (*division)["right"];
    const auto value = product_at_launches(divisor, kernel);
    const Variable first = variable_named(*operands_of(divisor, "*")[0]);
    if (value) divide_by(*division, fmt::format("{}<{}, {}>{{{}}}", type, first.type, *value, divisor.text), rewrite);
  }
  if (!rewrite.result()) return;
  rewrite.declare_above(*kernel.definition, filled(kUsualDivisor, {{"name", type}}));
  offers.add(rewrite, {"divide by a constant when the divisor is the one that the launches pass"});
}

}  // namespace

void divide_by_multiplying(const Kernel& kernel, Offers& offers) {
  const Nodes divisions = integer_divisions(kernel);
  offer_multipliers(kernel, divisions, offers);
  offer_usual_divisors(kernel, divisions, offers);
  offer_shared_multipliers(kernel, divisions, offers);
}

}  // namespace krnopt::fix
