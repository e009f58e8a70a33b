// Arguments that every launch fixes become constants on a path of their own, so that the compiler can unroll loops,
// keep arrays in registers and fold divisions. Other values take the general path.
#include "base/text.hpp"
#include "fix/patch/edits.hpp"

namespace krnopt::fix {
namespace {

// Whether knowing it would tell the compiler a divisor, the length of a short loop, or the way that a loop's branch
// goes.
bool steers_code(const Variable& parameter, long long value) {
  constexpr long long kLongestUnrolled = 64;
  return std::ranges::any_of(parameter.uses(), [&](const Node* use) {
    const std::string_view sign = use->parent()["operator"].text.substr(0, 1);
    const Node& loop = use->enclosing("for_statement");
    const bool is_tested = loop["condition"].holds(*use) || loop["initializer"].holds(*use) ||
                           (loop && use->enclosing("condition_clause"));
    const bool is_passed_on = !functions_behind(use->parent().parent()).empty() ||
                              (use->parent().kind.ends_with("_list") && use->parent().field == "value");
    const Variable made = variable_named(use->enclosing("init_declarator")["declarator"]);
    const bool makes_size = made.is_scalar() && is_integer_type(made.plain) &&
                            made.identifier->begin > parameter.identifier->begin && !made.changes() &&
                            !depends_on(*made.value, "threadIdx") && !depends_on(*made.value, "blockIdx");
    if (makes_size && steers_code(made, value)) return true;
    return (use->field == "right" && (sign == "/" || sign == "%")) ||
           (value <= kLongestUnrolled && (is_tested || is_passed_on));
  });
}

// `<T, N>`, or nothing.
std::string template_arguments_of(const Node& function) {
  std::vector<std::string> names;
  for (const Node* parameter : function.parent()["parameters"].parts()) {
    const std::vector<Variable> values = variables_of(*parameter);
    names.push_back(!values.empty() ? values[0].name : parameter->part(0).str());
  }
  return names.empty() ? "" : "<" + join(names, ", ") + ">";
}

}  // namespace

void fix_usual_arguments(const Kernel& kernel, Offers& offers) {
  constexpr auto kPattern = R"(
$template
$head {
  if ($tests) {
    $work($constants);  // The usual values, which the compiler can build on.
  } else {
    $work($arguments);
  }
})";
  const Node& definition = *kernel.definition;
  std::vector<std::string> tests;
  std::vector<std::string> constants;
  std::vector<std::string> arguments;
  for (const Variable& parameter : parameters_of(definition)) {
    const auto value = usual_value(parameter, kernel);
    const bool is_fixed = value && steers_code(parameter, *value);
    if (is_fixed) tests.push_back(fmt::format("{} == {}", parameter.name, *value));
    constants.push_back(is_fixed ? std::to_string(*value) : parameter.name);
    arguments.push_back(parameter.name);
  }
  const Node& declarator = definition["declarator"];
  if (tests.empty() || contains(declarator.text, "__grid_constant__") || !declarator["declarator"].is("identifier") ||
      arguments.size() != declarator["parameters"].parts().size() || definition.parent().is("linkage_specification"))
    return;
  const std::string work = fresh_name(kernel.file(), kernel.setting.name + "_work");
  const Node& template_parameters = definition.parent()["parameters"];
  Rewrite rewrite{definition};
  const std::string general =
      filled(kPattern, {{"template", template_parameters ? "template " + template_parameters.str() : ""},
                        {"head", rewrite.code_of(definition.children[0], declarator)},
                        {"tests", join(tests, " && ")},
                        {"work", work + template_arguments_of(definition)},
                        {"constants", join(constants, ", ")},
                        {"arguments", join(arguments, ", ")}});
  rewrite.replace(definition.children[0], declarator["declarator"], "__device__ __forceinline__ void " + work);
  rewrite.declare_below(definition, general);
  offers.add(rewrite, {.description = "compile a path of its own for " + join(tests, " and "),
                       .general_source = kernel.file().str()});
}

}  // namespace krnopt::fix
