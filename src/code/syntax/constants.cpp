#include "code/syntax/constants.hpp"

#include <algorithm>
#include <cstdlib>

#include "base/text.hpp"
#include "code/syntax/expressions.hpp"

namespace krnopt::syntax {
namespace {

constexpr long long kLargestConstant = 1LL << 40;  // Edits multiply constants by small numbers.

// Under a test of the macro itself, or of anything but a header's guard, the build may choose another value.
bool is_left_to_the_build(const Node& macro) {
  const Node& outer = macro.parent();
  const bool is_guard = outer.is("preproc_ifdef") && outer.part(1)["name"].text == outer["name"].text &&
                        !outer.part(1)["value"] && outer.parent().is("translation_unit");
  return outer.kind.starts_with("preproc_") && !is_guard;
}

// What the file gives a name that no scope around its use declares. There may be several, in other scopes.
std::vector<std::string> values_in_file(const Node& file, std::string_view name) {
  std::vector<std::string> values;
  for (const auto* kind : {"preproc_def", "enumerator"}) {
    for (const Node* one : file.find(kind, name)) {
      if ((*one)["name"].text == name) values.push_back(is_left_to_the_build(*one) ? "" : (*one)["value"].str());
    }
  }
  for (const auto* kind : {"declaration", "field_declaration"}) {
    for (const Node* one : file.find(kind, name)) {
      for (const Variable& variable : variables_of(*one)) {
        if (variable.name != name || variable.is_local() || !variable.is_scalar()) continue;
        const bool is_fixed = variable.has("const") || variable.has("constexpr");
        values.push_back(is_fixed ? variable.value->str() + (*one)["default_value"].str() : "");
      }
    }
  }
  return values;
}

// Names that are defined by other names are followed for a limited number of steps in all.
class Evaluation {
 public:
  explicit Evaluation(const Node& file) : file_{file} {}

  std::optional<long long> value_of(const Node& expression) {
    if (--steps_left_ < 0) return std::nullopt;
    const Node& node = resolved(expression);
    if (node.is("number_literal")) return literal_value(node.str());
    if (node.is("initializer_list")) return node.part(1) ? std::nullopt : value_of(node.part(0));
    if (node.is("binary_expression")) {
      const auto left = value_of(node["left"]);
      const auto right = left ? value_of(node["right"]) : std::nullopt;
      return right ? combined(node["operator"].text, *left, *right) : std::nullopt;
    }
    if (node.is("field_expression")) return size_along(variable_named(node["argument"]), node["field"].text);
    if (node.is("qualified_identifier")) return value_named(node["name"].text);
    if (!node.kind.ends_with("identifier")) return std::nullopt;
    const Variable variable = variable_named(node);
    if (!variable) return value_named(node.text);
    const bool is_braced =
        variable.value->is("initializer_list") && variable.is_scalar() && is_integer_type(variable.plain);
    return is_braced && !variable.changes() ? value_of(*variable.value) : std::nullopt;
  }

 private:
  std::optional<long long> value_named(std::string_view name) {
    if (name == "warpSize") return 32;
    const std::vector<std::string> values = values_in_file(file_, name);
    if (values.empty() || std::ranges::count(values, values[0]) != std::ssize(values)) return std::nullopt;
    const Tree value{"int value = " + values[0] + "\n;"};
    return value_of(value.root().part(0)["declarator"]["value"]);
  }

  std::optional<long long> size_along(const Variable& sizes, std::string_view axis) {
    if (sizes.type != "dim3" || !*sizes.value || sizes.changes()) return std::nullopt;
    const Nodes listed = listed_sizes(*sizes.value);
    const std::size_t position = std::string_view{"xyz"}.find(axis);
    return position < listed.size() ? value_of(*listed[position]) : std::nullopt;
  }

  const Node& file_;
  int steps_left_ = 200;
};

}  // namespace

std::optional<long long> literal_value(std::string text) {
  std::erase(text, '\'');
  char* rest = nullptr;
  const long long value = std::strtoll(text.c_str(), &rest, 0);
  const bool is_whole = rest != text.c_str() && std::string_view{rest}.find_first_not_of("uUlL") == std::string::npos;
  return is_whole && value < kLargestConstant && value > -kLargestConstant ? std::optional{value} : std::nullopt;
}

std::optional<long long> combined(std::string_view operation, long long left, long long right) {
  constexpr long long kWidestShift = 40;
  if (left < 0 || right < 0 || left > kLargestConstant || right > kLargestConstant) return std::nullopt;
  if (operation == "+") return left + right;
  if (operation == "-") return left - right;
  if (operation == "*" && (right == 0 || left <= kLargestConstant / right)) return left * right;
  if (operation == "/" && right != 0) return left / right;
  if (operation == "%" && right != 0) return left % right;
  if (operation == "<<" && right <= kWidestShift) return combined("*", left, 1LL << right);
  if (operation == ">>" && right <= kWidestShift) return left >> right;
  if (operation == "|" || operation == "&") return operation == "|" ? left | right : left & right;
  if (operation == "==" || operation == "!=") return (left == right) == (operation == "==");
  if (operation == "<" || operation == ">=") return (left < right) == (operation == "<");
  if (operation == ">" || operation == "<=") return (left > right) == (operation == ">");
  if (operation == "&&") return left != 0 && right != 0;
  if (operation == "||") return left != 0 || right != 0;
  return std::nullopt;
}

std::optional<long long> constant_of(const Node& expression) {
  return Evaluation{expression.file()}.value_of(expression);
}

std::optional<double> number_of(const Node& expression) {
  if (const auto whole = constant_of(expression)) return static_cast<double>(*whole);
  const Variable variable = variable_named(bare(expression));
  const Node& named =
      variable ? (variable.changes() ? Node::none() : *variable.value) : macro_named(bare(expression))["value"];
  std::string text = (named ? named : bare(expression)).squeezed();
  if (text.ends_with('f')) text.pop_back();
  return parse_number(text);
}

Nodes listed_sizes(const Node& value) {
  if (value.is("compound_literal_expression")) return value["value"].parts();
  if (callee_of(value).text == "dim3") return value["arguments"].parts();
  return value.kind.ends_with("_list") ? value.parts() : Nodes{&value};
}

}  // namespace krnopt::syntax
