#include <cmath>

#include "base/text.hpp"
#include "fix/patch/edits.hpp"

namespace krnopt::fix {
namespace {

// Empty for an exponent that has no short form. `suffix` is "f" for floats.
std::string small_power(const Node& base, double exponent, std::string_view suffix) {
  if (exponent == 0.5) return fmt::format("sqrt{}({})", suffix, base.text);
  if (exponent == -0.5) return fmt::format("rsqrt{}({})", suffix, base.text);
  if (exponent == 0.25) return fmt::format("sqrt{0}(sqrt{0}({1}))", suffix, base.text);
  if (!is_pure(base)) return "";
  const bool has_type = suffix.empty() ? element_named(base).plain == "double" : is_float(base);
  const std::string factor =
      has_type ? factor_text(base) : fmt::format("{}({})", suffix.empty() ? "double" : "float", base.text);
  if (exponent == 1.5) return fmt::format("({} * sqrt{}({}))", factor, suffix, base.text);
  if (exponent == -1.5) return fmt::format("(rsqrt{0}({1}) * rsqrt{0}({1}) * rsqrt{0}({1}))", suffix, base.text);
  constexpr double kMostFactors = 12;
  const double count = std::abs(exponent);
  if (count != std::floor(count) || count < 1 || count > kMostFactors) return "";
  const std::string product = "(" + join(std::vector(static_cast<std::size_t>(count), factor), " * ") + ")";
  return exponent > 0 ? product : fmt::format("(1.0{} / {})", suffix, product);
}

void expand_powers(const Kernel& kernel, Rewrite& rewrite) {
  for (const Node* call : kernel.calls("powf?")) {
    const Node& base = (*call)["arguments"].part(0);
    const auto exponent = number_of((*call)["arguments"].part(1));
    const bool is_single = callee_of(*call).text == "powf" || is_float(base);
    if (!exponent || !functions_behind(*call).empty() || !calls_to(base, "powf?").empty()) continue;
    if (const std::string code = small_power(base, *exponent, is_single ? "f" : ""); !code.empty())
      rewrite.replace(*call, code);
  }
}

Nodes float_divisions(const Kernel& kernel) {
  Nodes divisions = kernel.find("binary_expression");
  std::erase_if(divisions, [](const Node* one) { return (*one)["operator"].text != "/" || !is_float(*one); });
  return divisions;
}

void use_reciprocal_roots(const Kernel& kernel, Rewrite& rewrite) {
  for (const Node* division : float_divisions(kernel)) {
    const Node& root = (*division)["right"];
    if (callee_of(root).text != "sqrtf" && callee_of(root).text != "sqrt") continue;
    const bool is_one = number_of((*division)["left"]) == 1;
    rewrite.replace(is_one ? (*division)["left"] : (*division)["operator"], root["function"],
                    is_one ? "rsqrtf" : "* rsqrtf");
  }
}

// The compiler lifts the reciprocal out of the loop, and folds that of a literal.
void multiply_by_reciprocals(const Kernel& kernel, Rewrite& rewrite) {
  for (const Node* division : float_divisions(kernel)) {
    const Node& divisor = (*division)["right"];
    const Node& loop = division->enclosing("for_statement");
    if (number_of((*division)["left"]) == 1 || !(number_of(divisor) || (loop && is_invariant(divisor, loop)))) continue;
    rewrite.replace((*division)["operator"], "*");
    rewrite.prefix(divisor, "(1.0f / ");
    rewrite.suffix(divisor, ")");
  }
}

void use_intrinsics_for(const std::string& functions, const Kernel& kernel, Rewrite& rewrite) {
  for (const Node* call : kernel.calls("(" + functions + ")f?")) {
    const std::string name = callee_of(*call).str();
    if (!functions_behind(*call).empty() || (!name.ends_with('f') && !is_float((*call)["arguments"].part(0)))) continue;
    rewrite.replace((*call)["function"], "__" + name + (name.ends_with('f') ? "" : "f"));
  }
}

void use_intrinsics(const Kernel& kernel, Rewrite& rewrite) {
  use_intrinsics_for("sin|cos|tan|sincos|exp|exp10|log|log2|log10|pow", kernel, rewrite);
}

void divide_quickly(const Kernel& kernel, Rewrite& rewrite) {
  for (const Node* division : float_divisions(kernel)) {
    rewrite.prefix(*division, "__fdividef(");
    rewrite.replace_between((*division)["left"], (*division)["right"], ", ");
    rewrite.suffix(*division, ")");
  }
  for (const Node* division : kernel.find("assignment_expression")) {
    const Node& place = (*division)["left"];
    if ((*division)["operator"].text != "/=" || !is_float(place) || !is_pure(place)) continue;
    rewrite.replace_between(place, (*division)["right"], " = __fdividef(" + place.str() + ", ");
    rewrite.suffix(*division, ")");
  }
}

// Each way alone may gain too little to be kept.
void use_all_intrinsics(const Kernel& kernel, Rewrite& rewrite) {
  divide_quickly(kernel, rewrite);
  use_intrinsics(kernel, rewrite);
}

}  // namespace

void use_cheaper_maths(const Kernel& kernel, Offers& offers) {
  const std::pair<void (*)(const Kernel&, Rewrite&), const char*> ways[]{
      {expand_powers, "write small powers as products and roots"},
      {use_reciprocal_roots, "multiply by rsqrtf in place of dividing by a root"},
      {multiply_by_reciprocals, "multiply by the reciprocal of a divisor that does not change"},
      {use_intrinsics, "use the fast intrinsics for powers, logarithms and angles"},
      {divide_quickly, "divide with __fdividef"},
      {use_all_intrinsics, "use the fast intrinsics, and divide with __fdividef"}};
  for (const auto& [apply, description] : ways) {
    Rewrite rewrite{*kernel.definition};
    apply(kernel, rewrite);
    offers.add(rewrite, {description, Effect::less_precise});
  }
  // One family may stay within the tolerance where all together do not.
  for (const auto& [functions, family] : {std::pair{"exp|exp10", "exponentials"},
                                          {"pow", "powers"},
                                          {"log|log2|log10", "logarithms"},
                                          {"sin|cos|tan|sincos", "angles"}}) {
    Rewrite rewrite{*kernel.definition};
    use_intrinsics_for(functions, kernel, rewrite);
    offers.add(rewrite, {fmt::format("use the fast intrinsics for {}", family), Effect::less_precise});
  }
}

}  // namespace krnopt::fix
