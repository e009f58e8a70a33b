// A constant that gives the block its size, and the kernel its tiles and steps, is raised. It may reach nothing but the
// kernel and the sizes of its launches.
#include <set>

#include "base/text.hpp"
#include "fix/patch/edits.hpp"

namespace krnopt::fix {
namespace {

struct BlockConstant {
  std::string name;
  const Node* value = nullptr;  // Its number, as it is written.
  Nodes uses;

  // Directly, or as the side of a dim3.
  [[nodiscard]] bool is(const Node& expression) const {
    const Node& node = resolved(expression.is("cast_expression") ? expression["value"] : expression);
    if (!node.is("field_expression")) return &node == value || node.text == name;
    const Nodes sides = listed_sizes(*variable_named(node["argument"]).value);
    const std::size_t axis = std::string_view{"xyz"}.find(node["field"].text);
    return axis < sides.size() && !sides[axis]->is("field_expression") && is(*sides[axis]);
  }
};

Nodes written_sides(const Sizes& sizes) {
  const Variable named = variable_named(*sizes.node);
  return listed_sizes(named.type == "dim3" || callee_of(*named.value).text == "dim3" ? *named.value : *sizes.node);
}

std::optional<BlockConstant> constant_behind(const Node& side) {
  const Node& end = resolved(side);
  const Variable variable = end.is("number_literal") ? variable_named(end.parent()["declarator"]) : Variable{};
  if (variable) return BlockConstant{variable.name, &end, variable.uses()};
  const Node& macro = end.is("identifier") && constant_of(end) ? macro_named(end) : Node::none();
  if (!macro || !parse_integer(trim(macro["value"].text))) return std::nullopt;
  Nodes uses = mentions_of(side.file(), end.text);
  std::erase(uses, &macro["name"]);
  return BlockConstant{end.str(), &macro["value"], uses};
}

// Through the variables that are made from it, too.
bool stays_with_kernel(Nodes uses, const Kernel& kernel) {
  for (std::size_t next = 0; next < uses.size(); ++next) {
    const Node& use = *uses[next];
    const auto holds_it = [&](const LaunchSite& site) {
      return site.call->holds(use) && !(*site.call)["arguments"].holds(use);
    };
    if (lies_in(use, kernel.functions) || std::ranges::any_of(kernel.launches, holds_it)) continue;
    const std::vector<Variable> around = variables_of(use.enclosing("declaration"));
    const auto made = std::ranges::find_if(around, [&](const Variable& one) { return one.value->holds(use); });
    if (made == around.end() || !made->is_scalar() || made->changes() || !is_pure(*made->value) ||
        (!made->is_local() && !made->declaration->parent().holds(*kernel.definition)))
      return false;
    std::ranges::copy_if(made->uses(), std::back_inserter(uses),
                         [&](const Node* one) { return std::ranges::count(uses, one) == 0; });
  }
  return true;
}

// How a launch's size follows the constant.
struct Following {
  unsigned power = 0;                    // Of the constant, as a factor.
  bool is_quotient = false;              // It is something over the constant.
  const Node* dividend = &Node::none();  // That something, where the quotient is not rounded up.
};

std::optional<Following> following_of(const Node& size, const BlockConstant& constant) {
  if (!depends_on(size, constant.name)) return Following{};
  const Node& node = resolved(size);
  const auto is_free = [&](const Node* one) { return !constant.is(*one) && !depends_on(*one, constant.name); };
  const bool adds_one =
      node["operator"].text == "+" && (constant_of(node["right"]) == 1 || constant_of(node["left"]) == 1);
  const Node& quotient = adds_one ? resolved(node[constant_of(node["right"]) == 1 ? "left" : "right"]) : node;
  if (quotient["operator"].text == "/" && constant.is(quotient["right"])) {
    const Node& top = bare(quotient["left"]);
    const bool takes_one = top["operator"].text == "-" && constant_of(top["right"]) == 1;
    if (adds_one)
      return takes_one && is_free(&top["left"]) ? std::optional{Following{.is_quotient = true}} : std::nullopt;
    if (is_free(&top)) return Following{.is_quotient = true, .dividend = &quotient["left"]};
    const Node& sum = bare(top["left"]);
    const bool rounds_up =
        takes_one && sum["operator"].text == "+" && is_free(&sum["left"]) && constant.is(sum["right"]);
    return rounds_up ? std::optional{Following{.is_quotient = true}} : std::nullopt;
  }
  const Nodes arguments = node["arguments"].parts();
  const std::string callee = to_lower(callee_of(node).text);
  if (contains(callee, "div") && (contains(callee, "ceil") || contains(callee, "up") || callee == "cdiv") &&
      arguments.size() == 2 && is_free(arguments[0]) && constant.is(*arguments[1]))
    return Following{.is_quotient = true};
  Nodes factors = operands_of(node, "*");
  const auto power = std::erase_if(factors, [&](const Node* one) { return constant.is(*one); });
  return std::ranges::all_of(factors, is_free) ? std::optional{Following{static_cast<unsigned>(power)}} : std::nullopt;
}

// For the grid's three sides, the block's three, and the bytes of shared memory.
std::optional<std::array<Ratio, 7>> ratios_at(const LaunchSite& site, const BlockConstant& constant, unsigned factor,
                                              Rewrite& rewrite) {
  Nodes sizes = written_sides(site.grid);
  sizes.resize(3, &Node::none());
  std::ranges::copy(written_sides(site.block), std::back_inserter(sizes));
  sizes.resize(6, &Node::none());
  sizes.push_back(site.shared_bytes);
  std::array<Ratio, 7> ratios;
  for (std::size_t i = 0; i < sizes.size(); ++i) {
    const auto following = following_of(*sizes[i], constant);
    if (!following || (following->is_quotient && (i >= 3 || !sizes[i]->enclosing("function_definition"))))
      return std::nullopt;
    for (unsigned power = 0; power < following->power; ++power) ratios[i].times *= factor;
    ratios[i].over = following->is_quotient ? factor : 1;
    const Node& dividend = *following->dividend;
    if (!dividend) continue;
    if (site.grid.constants[i].value_or(0) % factor != 0 || !dividend.enclosing("function_definition"))
      return std::nullopt;
    rewrite.include("cassert", dividend);
    rewrite.surround(statement_of(dividend), fmt::format("assert({} % {} == 0);", factor_text(dividend), constant.name),
                     "");
  }
  return ratios;
}

// A size that the kernel divides by the constant, or walks in steps of it and tests nowhere else.
void assert_whole_tiles(const Kernel& kernel, const BlockConstant& constant, Rewrite& rewrite) {
  std::set<std::string> tests;
  for (const Variable& size : parameters_of(*kernel.definition)) {
    const Nodes uses = size.uses();
    const auto is_compared = [](const Node* use) { return use->parent()["operator"].text.find_first_of("<>") == 0; };
    for (const Node* use : size.is_scalar() && is_integer_type(size.plain) ? uses : Nodes{}) {
      const auto loop = counted_loop(use->enclosing("for_statement"));
      const bool is_walked = loop && loop->bound == use && is_same_in_block(*loop->counter.value) &&
                             std::ranges::count_if(uses, is_compared) == 1;
      const Node& step = is_walked                               ? *loop->step
                         : use->parent()["operator"].text == "/" ? use->parent()["right"]
                                                                 : Node::none();
      if (step && constant.is(step)) tests.insert(fmt::format("{} % {} == 0", size.name, constant.name));
    }
  }
  for (const std::string& test : tests) assert_in_kernel(kernel, rewrite, test);
}

void offer_constant(const Kernel& kernel, const BlockConstant& constant, unsigned factor, Offers& offers) {
  constexpr unsigned kLargestUsualBlock = 1024;
  Rewrite rewrite{*kernel.definition};
  std::optional<std::array<Ratio, 7>> agreed;
  const auto is_same = [](Ratio one, Ratio other) { return one.times == other.times && one.over == other.over; };
  for (const LaunchSite& site : kernel.launches) {
    const auto ratios = ratios_at(site, constant, factor, rewrite);
    if (!ratios || (agreed && !std::ranges::equal(*agreed, *ratios, is_same))) return;
    agreed = ratios;
  }
  const auto reshape = [ratios = *agreed](protocol::Shape shape) {
    for (std::size_t axis = 0; axis < 3; ++axis) {
      shape.grid[axis] = ratios[axis].of(shape.grid[axis]);
      shape.block[axis] = ratios[3 + axis].of(shape.block[axis]);
    }
    shape.dynamic_shared_bytes = ratios[6].of(shape.dynamic_shared_bytes);
    return shape;
  };
  const auto block = reshape(*kernel.setting.shape).block;
  const std::uint64_t threads = std::uint64_t{block[0]} * block[1] * block[2];
  if (threads != kLargestUsualBlock && threads != kLargestUsualBlock / 4) return;
  const std::string old{trim(constant.value->text)};
  const std::string raised = std::to_string(literal_value(old).value_or(0) * factor);
  rewrite.replace_verbatim(*constant.value, replace_all(constant.value->text, old, raised));
  assert_whole_tiles(kernel, constant, rewrite);
  offers.add(rewrite, {fmt::format("raise {} to {}", constant.name, raised), Effect::reorders,
                       fmt::format("a size that had to be a multiple of {} is one of {}", old, raised), reshape});
}

}  // namespace

void raise_block_constant(const Kernel& kernel, Offers& offers) {
  if (!kernel.setting.shape || !kernel.owns_launches || kernel.has_volatiles()) return;
  for (const Node* side : written_sides(kernel.launches[0].block)) {
    const auto constant = constant_behind(*side);
    const auto is_beside_it = [&](const Node* use) { return kernel.has_to_itself(*use); };
    const auto is_in_macro = [&](const Node* body) { return contains(body->text, constant->name); };
    if (!constant || contains(to_lower(constant->name), "warp") || !stays_with_kernel(constant->uses, kernel) ||
        !(kernel.cooperates() || kernel.mentions(constant->name)) || !kernel.has_to_itself(*constant->value) ||
        !std::ranges::all_of(constant->uses, is_beside_it) ||
        std::ranges::any_of(kernel.file().find("preproc_arg"), is_in_macro))
      continue;
    for (const unsigned factor : {2, 4, 8, 16, 32}) offer_constant(kernel, *constant, factor, offers);
  }
}

}  // namespace krnopt::fix
