#include "fix/patch/launches.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "base/text.hpp"

namespace krnopt::fix {
namespace {

void scale_sizes(const Sizes& sizes, const Ratios& ratios, Rewrite& rewrite) {
  std::array<std::string, 3> axes = sizes.axes;
  for (std::size_t axis = 0; axis < 3; ++axis) axes[axis] = ratios[axis].of(axes[axis]);
  if (axes != sizes.axes) rewrite.replace(*sizes.node, sizes_text(axes));
}

void assert_at_launch(const LaunchSite& site, Rewrite& rewrite, const std::string& condition) {
  rewrite.include("cassert", *site.call);
  rewrite.surround(statement_of(*site.call), "assert(" + condition + ");", "");
  rewrite.assume(condition + ", which is asserted");
}

// Such a kernel is meant for any size, and an assertion would take that away.
bool tests_its_index(const Kernel& kernel, std::size_t axis) {
  return std::ranges::any_of(kernel.body().find("binary_expression"), [&](const Node* test) {
    const std::string_view sign = (*test)["operator"].text;
    const Node& index = (*test)[sign == "<" || sign == ">=" ? "left" : "right"];
    return (sign == "<" || sign == ">=" || sign == ">" || sign == "<=") &&
           (is_thread_number(index, kernel, axis) || is_builtin(index, along("blockIdx", axis)));
  });
}

// So is one whose launch rounds up, as `(n + 255) / 256` and ceil_div(n, 256) do.
bool rounds_up(const Sizes& grid, std::size_t axis) {
  const Node& named = *variable_named(*grid.node).value;
  const Nodes listed = listed_sizes(named ? named : *grid.node);
  const Node& size = axis < listed.size() ? resolved(*listed[axis]) : Node::none();
  const auto is_sum = [](const Node& node) { return node["operator"].text == "+" || node["operator"].text == "-"; };
  return size.is("call_expression") || (size["operator"].text == "/" && is_sum(resolved(size["left"]))) ||
         (is_sum(size) && resolved(size["left"])["operator"].text == "/");
}

// What the launch passes for a parameter of the kernel. Anything else stands for itself.
const Node& as_launched(const Node& name, const LaunchSite& site, const Kernel& kernel) {
  const std::vector<Variable> parameters = parameters_of(*kernel.definition);
  const auto found = std::ranges::find(parameters, variable_named(name).identifier, &Variable::identifier);
  return found == parameters.end() ? name : site.argument(found - parameters.begin());
}

// Whether the launch's sizes are made from all that the expression is.
bool goes_into_sizes(const Node& expression, const LaunchSite& site, const Kernel& kernel, int depth = 0) {
  constexpr int kLongestChain = 4;
  const Nodes names = expression.find("identifier");
  return depth < kLongestChain && !names.empty() && std::ranges::all_of(names, [&](const Node* name) {
           const Node& passed = as_launched(*name, site, kernel);
           if (&passed != name) return goes_into_sizes(passed, site, kernel, depth + 1);
           return depends_on(*site.grid.node, name->text) || depends_on(*site.block.node, name->text) ||
                  goes_into_sizes(*variable_named(*name).value, site, kernel, depth + 1);
         });
}

bool is_in_loop(const Node& node) {
  return std::ranges::any_of(std::array{"for_statement", "for_range_loop", "while_statement", "do_statement"},
                             [&](const char* kind) { return static_cast<bool>(node.enclosing(kind)); });
}

// Whether no loop of the host's sets anything that it is made of, here or in the one caller of each function on the
// way.
bool is_settled(const Node& expression, int depth = 0) {
  constexpr int kLongestChain = 6;
  return depth < kLongestChain && std::ranges::all_of(expression.find("identifier"), [&](const Node* name) {
           const Variable variable = variable_named(*name);
           const auto is_reset = [](const Node* use) { return is_changed(access_of(*use)) && is_in_loop(*use); };
           if (!variable) return !is_in_loop(*name) || name->field == "function" || constant_of(*name);
           if (std::ranges::any_of(variable.uses(), is_reset)) return false;
           const Node& function = variable.declaration->enclosing("function_definition");
           if (!variable.is_parameter() || function_name(function).text == "main")
             return is_settled(*variable.value, depth + 1);
           const std::vector<Variable> parameters = parameters_of(function);
           const auto position = std::ranges::find(parameters, variable.identifier, &Variable::identifier);
           Nodes calls = name->file().find("call_expression", function_name(function).text);
           std::erase_if(calls,
                         [&](const Node* call) { return callee_of(*call).text != function_name(function).text; });
           return calls.size() == 1 && position != parameters.end() &&
                  is_settled((*calls[0])["arguments"].part(position - parameters.begin()), depth + 1);
         });
}

}  // namespace

std::string Ratio::of(const std::string& size) const {
  if (const auto number = parse_integer(size)) return std::to_string(of(*number));
  std::string product = times == 1 ? size : fmt::format("{} * {}", factor_text(size), times);
  if (over == 1) return product;
  const bool is_safe_in_sum = product.find_first_of("<>&|^?") == std::string::npos;
  return fmt::format("({} + {}) / {}", is_safe_in_sum ? product : factor_text(product), over - 1, over);
}

Reshape scale_launches(const Kernel& kernel, Rewrite& rewrite, const Ratios& grid, const Ratios& block) {
  for (const LaunchSite& site : kernel.launches) {
    scale_sizes(site.grid, grid, rewrite);
    scale_sizes(site.block, block, rewrite);
  }
  return [=](protocol::Shape shape) {
    for (std::size_t axis = 0; axis < 3; ++axis) {
      shape.grid[axis] = grid[axis].of(shape.grid[axis]);
      shape.block[axis] = block[axis].of(shape.block[axis]);
    }
    return shape;
  };
}

// A variable that only the launch uses is changed where it is declared, since it would otherwise draw a warning.
void set_blocks(const Kernel& kernel, Rewrite& rewrite, unsigned width, unsigned height) {
  for (const LaunchSite& site : kernel.launches) {
    if (site.block.constants[0] == width && site.block.constants[1] == height) continue;
    const Variable named = variable_named(*site.block.node);
    const bool is_its_own = named.type == "dim3" && named.is_local() && named.uses().size() == 1 &&
                            site.block.constants[2] == 1 && !named.value->is("initializer_list");
    const Node& place = is_its_own ? *named.value : *site.block.node;
    rewrite.replace(place, is_its_own && place.text.starts_with('(')
                               ? fmt::format("({}, {})", width, height)
                               : sizes_text({std::to_string(width), std::to_string(height),
                                             is_its_own ? "1" : site.block.axes[2]}));
  }
}

Reshape limit_launches(const Kernel& kernel, Rewrite& rewrite, unsigned blocks, bool is_floor) {
  for (const LaunchSite& site : kernel.launches) {
    rewrite.include("algorithm", *site.call);
    rewrite.replace(
        *site.grid.node,
        sizes_text({fmt::format("std::{}<size_t>({}, {})", is_floor ? "max" : "min", site.grid.axes[0], blocks),
                    site.grid.axes[1], site.grid.axes[2]}));
  }
  return [=](protocol::Shape shape) {
    shape.grid[0] = is_floor ? std::max(shape.grid[0], blocks) : std::min(shape.grid[0], blocks);
    return shape;
  };
}

bool require_grid_multiple(const Kernel& kernel, Rewrite& rewrite, std::size_t axis, unsigned factor) {
  if (!kernel.setting.shape || kernel.setting.shape->grid[axis] % factor != 0) return false;
  for (const LaunchSite& site : kernel.launches) {
    const bool takes_any_size = tests_its_index(kernel, axis) || rounds_up(site.grid, axis);
    if (site.grid.constants[axis].value_or(takes_any_size ? 1 : 0) % factor != 0) return false;
    if (!parse_integer(site.grid.axes[axis]) && factor > 1)
      assert_at_launch(site, rewrite, fmt::format("{} % {} == 0", factor_text(site.grid.axes[axis]), factor));
  }
  return true;
}

void require_short_grid(const Kernel& kernel, Rewrite& rewrite, std::size_t axis, Ratio ratio) {
  for (const LaunchSite& site : kernel.launches) {
    if (!site.grid.constants[axis] || ratio.of(*site.grid.constants[axis]) > kTallestGrid)
      assert_at_launch(site, rewrite,
                       fmt::format("{} <= {}", factor_text(ratio.of(site.grid.axes[axis])), kTallestGrid));
  }
}

std::optional<std::size_t> free_axis(const Kernel& kernel) {
  for (const std::size_t axis : {1, 2}) {
    const auto is_one = [&](const LaunchSite& site) { return site.grid.constants[axis] == 1; };
    if (!asks_for(kernel, along("blockIdx", axis)) && !asks_for(kernel, along("gridDim", axis)) &&
        std::ranges::all_of(kernel.launches, is_one))
      return axis;
  }
  return std::nullopt;
}

std::optional<long long> value_at_launches(const Variable& parameter, const Kernel& kernel) {
  if (!parameter.is_parameter() || kernel.launches.empty() || !parameter.is_scalar() || is_float(*parameter.identifier))
    return std::nullopt;
  const auto value_at = [&](const LaunchSite& site) {
    return constant_of(as_launched(*parameter.identifier, site, kernel));
  };
  const auto value = value_at(kernel.launches[0]);
  const auto agrees = [&](const LaunchSite& site) { return value_at(site) == value; };
  return std::ranges::all_of(kernel.launches, agrees) ? value : std::nullopt;
}

std::optional<long long> usual_value(const Variable& parameter, const Kernel& kernel) {
  if (const auto value = value_at_launches(parameter, kernel)) return value;
  const std::vector<Variable> parameters = parameters_of(*kernel.definition);
  const std::size_t position =
      std::ranges::find(parameters, parameter.identifier, &Variable::identifier) - parameters.begin();
  if (position == parameters.size() || parameters.size() != kernel.setting.arguments.size() ||
      kernel.launches.empty() || !parameter.is_scalar() || !is_integer_type(parameter.plain) ||
      kernel.setting.arguments[position] < 0)
    return std::nullopt;
  const auto passes_it = [&](const LaunchSite& site) {
    return site.argument(position).text == kernel.launches[0].argument(position).text &&
           is_settled(site.argument(position));
  };
  return std::ranges::all_of(kernel.launches, passes_it) ? kernel.setting.arguments[position] : std::nullopt;
}

bool grid_follows_bound(const Kernel& kernel, const ElementKernel& element, std::size_t axis) {
  return *element.bound && std::ranges::all_of(kernel.launches, [&](const LaunchSite& site) {
    const auto bound = constant_of(as_launched(bare(*element.bound), site, kernel));
    if (bound && site.grid.constants[axis] && site.block.constants[axis])
      return *site.grid.constants[axis] >= 1.0 * *bound / *site.block.constants[axis];
    return goes_into_sizes(*element.bound, site, kernel) && !depends_on(*site.grid.node, "min");
  });
}

}  // namespace krnopt::fix
