// Atomics that are loops of compare-and-swap, by the user's code or by the compiler's.
#include <re2/re2.h>

#include "base/text.hpp"
#include "fix/patch/edits.hpp"

namespace krnopt::fix {
namespace {

// A variable of the loop stands for its value.
const Node& value_behind(const Node& expression, const Node& loop) {
  const Variable variable = variable_named(bare(expression));
  return loop.holds(*variable.identifier) && !variable.changes() ? *variable.value : bare(expression);
}

// The float with the larger value has the larger bits if it is positive, and the smaller ones if not.
std::string float_extreme(const std::string& address, const Node& value, bool is_maximum) {
  constexpr auto kPattern = R"(
(__float_as_int($value) >= 0 ? atomic$wanted((int*)$address, __float_as_int($value))
    : (int)atomic$opposite((unsigned*)$address, __float_as_uint($value))))";
  return filled(kPattern, {{"value", value.str()},
                           {"address", address},
                           {"wanted", is_maximum ? "Max" : "Min"},
                           {"opposite", is_maximum ? "Min" : "Max"}});
}

// For a loop around `old = atomicCAS(address, seen, bits(real(seen) + value))`, or the same with fmaxf or fminf.
bool replace_swap_loop(const Node& swap, Rewrite& rewrite) {
  const Node& loop = swap.enclosing("do_statement");
  const Node& old = swap.parent()["left"];
  const Node& packing = value_behind(swap["arguments"].part(2), loop);
  const Node& operation = value_behind(packing["arguments"].part(0), loop);
  const std::string function = callee_of(operation).str();
  const bool is_sum = operation["operator"].text == "+";
  const bool is_double = callee_of(packing).text == "__double_as_longlong";
  const bool is_extreme = !is_double && (function.ends_with("max") || function.ends_with("min") ||
                                         function == "fmaxf" || function == "fminf");
  if (!loop || !old || !(is_double || callee_of(packing).text.starts_with("__float_as_")) || !(is_sum || is_extreme) ||
      jumps(loop))
    return false;
  const Node* seen = is_sum ? &operation["left"] : &operation["arguments"].part(0);
  const Node* value = is_sum ? &operation["right"] : &operation["arguments"].part(1);
  if (!is_invariant(*value, loop)) std::swap(seen, value);
  if (!is_invariant(*value, loop) || !contains(callee_of(value_behind(*seen, loop)).text, "_as_")) return false;
  const std::string address = factor_text(swap["arguments"].part(0));
  rewrite.replace(loop, is_sum ? fmt::format("{} = {}(atomicAdd(({}*){}, {}));", old.text, callee_of(packing).text,
                                             is_double ? "double" : "float", address, value->text)
                               : fmt::format("if (!isnan({})) {} = {};", value->text, old.text,
                                             float_extreme(address, *value, contains(function, "max"))));
  return true;
}

// For `void add(__half* place, __half value)`, which swaps the whole word around its place.
bool replace_half_function(const Node& function, Rewrite& rewrite) {
  const std::vector<Variable> parameters = parameters_of(function);
  const bool adds = mentions(function, "__hadd") || !function["body"].find("+").empty();
  if (function["type"].text != "void" || parameters.size() != 2 || parameters[0].pointers != 1 ||
      !is_16_bit_real(parameters[0].plain) || !parameters[1].is_scalar() || !adds ||
      mentions(function, ".*(max|min).*"))
    return false;
  const Nodes statements = statements_of(function["body"]);
  rewrite.replace(*statements.front(), *statements.back(),
                  fmt::format("atomicAdd({}, {}({}));", parameters[0].name, parameters[0].type, parameters[1].name));
  return true;
}

// "Add", "Max" or "Min", where a function of a place and a value does no other arithmetic around its swap.
std::string purpose_of(const Node& function, const Variable& value) {
  const Node& body = function["body"];
  const auto count = [&](std::string_view sign) { return body.find(sign).size(); };
  const auto is_plumbing = [](const Node* call) {
    static const RE2 kName{R"(atomicCAS|\w+_as_\w+|\w+_cast|f?(max|min)f?)"};
    return RE2::FullMatch(callee_of(*call).str(), kName);
  };
  const auto is_product = [](const Node* one) { return (*one)["operator"].text.find_first_of("*/%^-") == 0; };
  const auto is_compared = [](const Node* one) { return (*one)["operator"].text.find_first_of("<>") == 0; };
  const Nodes operations = body.find("binary_expression");
  if (stores_in(body) || calls_to(body, "atomicCAS").size() != 1 || value.changes() ||
      std::ranges::any_of(operations, is_product) || !std::ranges::all_of(body.find("call_expression"), is_plumbing) ||
      !body.find("number_literal").empty())
    return "";
  const bool chooses = std::ranges::any_of(operations, is_compared) || mentions(body, "f?(max|min)f?");
  if (!chooses) return count("+") == 1 ? "Add" : "";
  const bool is_most = mentions(function, "(?i).*max.*");
  return count("+") == 0 && is_most != mentions(function, "(?i).*min.*") ? (is_most ? "Max" : "Min") : "";
}

// For `T name(T* place, T value)` with any form of loop, where no caller looks at the result.
bool replace_swapping_function(const Node& function, Rewrite& rewrite) {
  const std::vector<Variable> parameters = parameters_of(function);
  const Node& name = function_name(function);
  const auto drops_result = [&](const Node* use) { return use == &name || stands_alone(use->parent()); };
  if (!is_device_function(function) || parameters.size() != 2 || parameters[0].pointers != 1 ||
      !parameters[1].is_scalar() || parameters[0].plain != parameters[1].plain ||
      !std::ranges::all_of(mentions_of(function.file(), name.text), drops_result))
    return false;
  const Variable& value = parameters[1];
  const std::string purpose = purpose_of(function, value);
  const bool is_whole = is_integer_type(value.plain) && size_of_type(value.plain) == 4;
  if (purpose.empty() || !(is_whole || value.plain == "float" || (value.plain == "double" && purpose == "Add")))
    return false;
  const Nodes statements = statements_of(function["body"]);
  rewrite.replace(function["type"], "void");
  rewrite.replace(*statements.front(), *statements.back(),
                  is_whole || purpose == "Add"
                      ? fmt::format("atomic{}({}, {});", purpose, parameters[0].name, value.name)
                      : fmt::format("if (!isnan({})) {};", value.name,
                                    float_extreme(parameters[0].name, *value.identifier, purpose == "Max")));
  return true;
}

}  // namespace

void use_native_atomics(const Kernel& kernel, Offers& offers) {
  Rewrite rewrite{*kernel.definition};
  for (const Node* swap : kernel.calls("atomicCAS")) {
    const Node& function = swap->enclosing("function_definition");
    if (!replace_swap_loop(*swap, rewrite) && !replace_half_function(function, rewrite))
      replace_swapping_function(function, rewrite);
  }
  offers.add(rewrite, {"use the GPU's own atomic in place of a loop of compare-and-swap", Effect::reorders,
                       "a place that takes a minimum or a maximum does not start as NaN"});
}

// For a loop whose one statement is atomicAdd(array + counter, value). A 16-bit atomic is a loop of compare-and-swap.
void pair_half_atomics(const Kernel& kernel, Offers& offers) {
  constexpr auto kPattern = R"(
$head {
  if ($counter + 1 < $bound && reinterpret_cast<size_t>($address) % 4 == 0) {
    atomicAdd(reinterpret_cast<$pair*>($address), $pair($value, $next_value));
  } else {
    $call;
    if ($counter + 1 < $bound) $next_call;
  }
})";
  for (const Node* call : calls_to(kernel.body(), "atomicAdd")) {
    const auto loop = counted_loop(call->enclosing("for_statement"));
    const Node& address = (*call)["arguments"].part(0);
    const Node& value = (*call)["arguments"].part(1);
    const std::string type = variable_named(base_of(address)).plain;
    if (!loop || !turn_in(*loop, kernel) || statements_of(loop->body()) != Nodes{call->above}) continue;
    if (!is_16_bit_real(type) || !is_pure((*call)["arguments"])) continue;
    const std::string& counter = loop->counter.name;
    const Node& position = address.is("binary_expression") ? address : address["argument"]["indices"].part(0);
    const bool is_last_term =
        position.text == counter || (position["operator"].text == "+" && position["right"].text == counter);
    if (!is_last_term || mentions_of(address, counter).size() != 1) continue;

    Rewrite next{*kernel.definition};
    for (const Node* use : mentions_of(*call, counter)) {
      const bool is_free = use->parent().is("subscript_argument_list") || address.holds(*use);
      next.replace(*use, is_free ? counter + " + 1" : "(" + counter + " + 1)");
    }
    Rewrite rewrite{*kernel.definition};
    rewrite.replace(*loop->loop, filled(kPattern, {{"head", widened_head(*loop, kernel, counter, 2)},
                                                   {"counter", counter},
                                                   {"bound", factor_text(*loop->bound)},
                                                   {"address", address.str()},
                                                   {"pair", type + "2"},
                                                   {"value", value.str()},
                                                   {"next_value", next.code_of(value)},
                                                   {"call", call->str()},
                                                   {"next_call", next.code_of(*call)}}));
    offers.add(rewrite, {"add two neighbouring 16-bit values in one atomic", Effect::reorders});
  }
}

}  // namespace krnopt::fix
