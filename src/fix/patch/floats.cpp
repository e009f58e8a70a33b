#include <re2/re2.h>

#include "base/text.hpp"
#include "fix/patch/edits.hpp"

namespace krnopt::fix {
namespace {

bool names_a_double(const Node& statement) {
  const auto is_double = [](const Node* name) { return variable_named(*name).plain.starts_with("double"); };
  return contains(statement.text, "double") || std::ranges::any_of(statement.find("identifier"), is_double);
}

const RE2& double_literal() {
  static const RE2 kPattern{R"(-?(\d*\.\d*([eE][-+]?\d+)?|\d+[eE][-+]?\d+))"};
  return kPattern;
}

// The type in which the code around the node should compute: a template's own, if that is a float here.
std::string real_type_at(const Node& node) {
  const Node& function = node.enclosing("function_definition");
  for (const Variable& parameter : parameters_of(function)) {
    const bool is_open = !mentions_of(function.parent()["parameters"], parameter.type).empty();
    if (is_open && size_of_type(parameter.plain).value_or(4) == 4) return parameter.type;
  }
  return "float";
}

// One that is only stored is converted by the compiler.
bool is_computed_with(const Node& literal) {
  const bool is_stored = literal.field == "value" || literal.parent().is("initializer_list") ||
                         literal.parent()["operator"].text == "=" ||
                         callee_of(literal.parent().parent()).text == real_type_at(literal);
  return !is_stored || literal.enclosing("declaration")["type"].text == "auto";
}

bool is_double_constant(const Node& name) {
  static const RE2 kOfLibrary{R"(M_(PI|E|LN2|LN10|LOG2E|LOG10E|SQRT2|SQRT1_2|PI_[24]|[12]_PI|2_SQRTPI))"};
  const Node& macro = macro_named(name);
  if (!macro.is("preproc_def")) return RE2::FullMatch(name.str(), kOfLibrary);
  const Tree tree{"int value = " + macro["value"].str() + "\n;"};
  const Node& value = tree.root().part(0)["declarator"]["value"];
  const auto is_literal = [](const Node* one) { return RE2::FullMatch(one->str(), double_literal()); };
  const auto is_known = [](const Node* one) { return RE2::FullMatch(one->str(), kOfLibrary); };
  return !value.is("binary_expression") && (std::ranges::any_of(value.find("number_literal"), is_literal) ||
                                            std::ranges::any_of(value.find("identifier"), is_known));
}

// A parameter of the kernel or a variable of the file, whose own type must stay.
bool reads_outer_double(const Node& name, const Kernel& kernel) {
  const Variable variable = variable_named(name);
  const bool is_outside = !variable.is_local() || (variable.is_parameter() && kernel.definition->holds(name));
  const Variable element = element_named(access_of(name));
  return element.plain == "double" && is_outside && !variable.has("__shared__") && !is_changed(access_of(name)) &&
         (element.is_scalar() || access_of(name).is("subscript_expression"));
}

// With `everywhere`, also in statements that name a double.
void narrow_maths(const Kernel& kernel, Rewrite& rewrite, bool everywhere) {
  constexpr auto kFunctions =
      "a?(sin|cos|tan)h?|atan2|exp(2|10|m1)?|log(2|10|1p)?|pow|r?sqrt|r?cbrt|erfc?|f(abs|min|max|mod|ma)|"
      "floor|ceil|round|rint|trunc|copysign|r?hypot|(sin|cos)pi|[lt]gamma|normcdf";
  const auto is_meant = [&](const Node& node) { return everywhere || !names_a_double(statement_of(node)); };
  for (const Node* literal : kernel.find("number_literal")) {
    if (!RE2::FullMatch(literal->str(), double_literal()) || !is_meant(*literal) || !is_computed_with(*literal))
      continue;
    const std::string type = real_type_at(*literal);
    rewrite.replace(*literal, type == "float" ? literal->str() + "f" : type + "(" + literal->str() + ")");
  }
  for (const Node* name : kernel.find("identifier")) {
    const bool is_double = is_double_constant(*name) || (everywhere && reads_outer_double(*name, kernel));
    if (is_double && is_meant(*name) && !access_of(*name).parent().is("cast_expression"))
      rewrite.prefix(*name, "(" + real_type_at(*name) + ")");
  }
  for (const Node* call : kernel.calls(kFunctions)) {
    if (functions_behind(*call).empty() && !(*call)["function"].is("field_expression") && is_meant(*call) &&
        real_type_at(*call) == "float")
      rewrite.replace((*call)["function"], callee_of(*call).str() + "f");
  }
}

}  // namespace

void use_floats(const Kernel& kernel, Offers& offers) {
  const std::vector<Variable> parameters = parameters_of(*kernel.definition);
  const auto holds_doubles = [](const Variable& one) {
    return (one.plain.starts_with("double") && !one.is_scalar()) || one.plain == "bytes8";
  };
  const auto is_open = [](const Variable& one) { return one.plain.starts_with("bytes"); };
  if (std::ranges::any_of(parameters, holds_doubles)) return;
  const std::string assumes =
      std::ranges::any_of(parameters, is_open) ? "the template's other instances have real numbers too" : "";
  Rewrite rewrite{*kernel.definition};
  narrow_maths(kernel, rewrite, false);
  offers.add(rewrite, {"use float literals and functions", Effect::less_precise, assumes});

  Rewrite all{*kernel.definition};
  narrow_maths(kernel, all, true);
  for (const Node* function : kernel.functions) {
    for (const Node* type :
         (function == kernel.definition ? kernel.body() : *function).find("primitive_type", "double"))
      all.replace(*type, real_type_at(*type));
  }
  offers.add(all, {"use float variables, literals and functions", Effect::less_precise, assumes});
}

}  // namespace krnopt::fix
