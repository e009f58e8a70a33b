// Bank conflicts.
#include <set>

#include "base/text.hpp"
#include "fix/patch/edits.hpp"

namespace krnopt::fix {
namespace {

constexpr int kBankBytes = 4;
constexpr int kBanks = 32;

// Those on a blamed line, if any are.
std::vector<Variable> shared_arrays(const Kernel& kernel) {
  std::vector<Variable> arrays;
  for (const Node* function : kernel.functions) {
    for (Variable& one : variables_in(*function)) {
      if (one.has("__shared__") && !one.extents.empty()) arrays.push_back(std::move(one));
    }
  }
  for (const Node* declaration : kernel.file().find("declaration", "__shared__")) {
    for (Variable& one :
         declaration->enclosing("function_definition") ? std::vector<Variable>{} : variables_of(*declaration)) {
      const auto is_ours = [&](const Node* use) { return lies_in(*use, kernel.functions); };
      if (!one.extents.empty() && !one.uses().empty() && std::ranges::all_of(one.uses(), is_ours))
        arrays.push_back(std::move(one));
    }
  }
  const auto is_spared = [&](const Variable& array) {
    return std::ranges::none_of(array.uses(),
                                [&](const Node* use) { return kernel.setting.blamed_lines.contains(use->line); });
  };
  if (!std::ranges::all_of(arrays, is_spared)) std::erase_if(arrays, is_spared);
  return arrays;
}

// Whether nothing depends on where its elements lie.
bool is_only_indexed(const Variable& array) {
  return std::ranges::all_of(array.uses(), [&](const Node* use) {
    const Nodes indices = indices_of(*use);
    return indices.size() == array.extents.size() && !is_lent(access_of(*use)) &&
           std::ranges::all_of(indices, [](const Node* index) { return is_pure(*index); });
  });
}

// array[0][i] is also how all rows are walked as one.
bool may_run_past_a_row(const Variable& array) {
  return array.extents.size() > 1 && std::ranges::any_of(array.uses(), [](const Node* use) {
           const Nodes indices = indices_of(*use);
           return indices.size() > 1 && constant_of(*indices.end()[-2]) == 0 && !constant_of(*indices.back());
         });
}

Effect effect_on(const std::vector<Variable>& arrays) {
  const auto is_member = [](const Variable& array) { return array.declaration->is("field_declaration"); };
  const bool is_plain = std::ranges::none_of(arrays, is_member) && std::ranges::all_of(arrays, is_only_indexed) &&
                        std::ranges::none_of(arrays, may_run_past_a_row);
  return is_plain ? Effect::none : Effect::none_if_tried;
}

// The elements to add to a row, so that it is an odd number of units long. A unit is a bank, or the widest access.
int padding_for(const Variable& array, int unit_bytes) {
  const int element = size_of_type(array.plain).value_or(kBankBytes);
  const int unit = std::max(unit_bytes / element, 1);
  const long long length = constant_of(*array.extents.back()).value_or(0);
  return static_cast<int>((3 * unit - length % (2 * unit)) % (2 * unit));
}

// The widest access through a cast or a macro, which every row must stay aligned for.
int widest_access_to(const Variable& array) {
  int widest = kBankBytes;
  for (const Node* use : array.uses()) {
    const Node& access = access_of(*use);
    const Node* outer = &access.parent();
    while (outer->is("parenthesized_expression") || outer->is("pointer_expression")) outer = outer->above;
    const Node& cast =
        outer->is("cast_expression") ? (*outer)["type"] : outer->parent()["function"]["arguments"].part(0);
    if (contains(cast.text, "*") || (access.parent().is("argument_list") && is_lent(access)) ||
        contains(cast.text, "&"))
      widest = std::max(widest, size_of_type(cast["type"].str()).value_or(4 * kBankBytes));
  }
  return widest;
}

// The parameter of one of the kernel's own functions that takes the whole array, with its rows.
Variable parameter_taking(const Node& use, const Variable& array, const Kernel& kernel) {
  const Nodes functions = use.parent().is("argument_list") ? functions_behind(use.parent().parent()) : Nodes{};
  if (functions.size() != 1 || !lies_in(*functions[0], kernel.functions)) return {};
  const Nodes arguments = use.parent().parts();
  const std::vector<Variable> parameters = parameters_of(*functions[0]);
  const std::size_t position = std::ranges::find(arguments, &use) - arguments.begin();
  const bool has_rows = position < parameters.size() && !parameters[position].extents.empty() &&
                        parameters[position].extents.size() + parameters[position].pointers == array.extents.size();
  return has_rows && *parameters[position].extents.back() ? parameters[position] : Variable{};
}

// The arrays of a structure that only the kernel keeps, in shared memory.
std::vector<Variable> shared_members(const Kernel& kernel) {
  std::vector<Variable> arrays;
  for (const Node* structure : kernel.file().find("field_declaration_list")) {
    const Node& name = structure->parent()["name"];
    Nodes uses = name ? mentions_of(kernel.file(), name.text) : Nodes{};
    std::erase_if(uses, [&](const Node* use) { return structure->parent().holds(*use); });
    const auto is_kept = [](const Node* use) { return contains(use->enclosing("declaration").text, "__shared__"); };
    const auto is_ours = [&](const Node* use) {
      return lies_in(*use, kernel.functions) &&
             (is_kept(use) || (use->enclosing("parameter_declaration") && !kernel.definition->holds(*use)));
    };
    if (!kernel.has_to_itself(*structure) || std::ranges::none_of(uses, is_kept) || !std::ranges::all_of(uses, is_ours))
      continue;
    for (const Node* field : structure->parts()) {
      for (Variable& member : field->is("field_declaration") ? variables_of(*field) : std::vector<Variable>{}) {
        if (member.extents.size() > 1) arrays.push_back(std::move(member));
      }
    }
  }
  return arrays;
}

void offer_padding(const Kernel& kernel, const std::vector<Variable>& arrays, int unit_bytes, Offers& offers) {
  Rewrite rewrite{*kernel.definition};
  std::vector<std::string> padded;
  std::set<const Node*> lengths;
  for (const Variable& array : arrays) {
    const int padding = padding_for(array, std::max(unit_bytes, widest_access_to(array)));
    if (padding == 0) continue;
    Nodes own{array.extents.back()};
    for (const Node* use : array.uses()) {
      if (const Variable parameter = parameter_taking(*use, array, kernel)) own.push_back(parameter.extents.back());
    }
    for (const Node* length : own) {
      const bool is_sum = (*length)["operator"].text == "+";
      if (lengths.insert(length).second)
        rewrite.replace(*length, fmt::format("{} + {}", is_sum ? length->str() : factor_text(*length), padding));
    }
    padded.push_back(fmt::format("{} by {}", array.name, padding));
  }
  offers.add(rewrite, {.description = "pad each row of " + join(padded, " and of "),
                       .effect = effect_on(arrays),
                       .grows_shared_arrays = true});
}

// What is added to a flat array to reach an element, or the start of a row.
const Node& position_in(const Node& use) {
  const bool is_offset =
      use.field == "left" && use.parent()["operator"].text == "+" && use.parent().parent()["operator"].text != "+";
  return is_offset ? use.parent()["right"] : indices_of(use).size() == 1 ? *indices_of(use)[0] : Node::none();
}

// The constants by which its positions step. A whole number of banks is one too.
std::set<long long> pitches_of(const Variable& array) {
  std::set<long long> pitches{kBanks};
  for (const Node* use : array.uses()) {
    for (const Node* term : operands_of(position_in(*use), "+")) {
      const Nodes factors = operands_of(*term, "*");
      const auto pitch =
          factors.size() == 2 ? std::max(constant_of(*factors[0]), constant_of(*factors[1])) : std::nullopt;
      if (pitch > 2 && *pitch % 2 == 0) pitches.insert(*pitch);
    }
  }
  return pitches;
}

// `row * pitch + column` gets a longer pitch, if the column is a thread's or a loop's own and so stays within a row.
void skip_one_per_row(const Node& position, long long pitch, const Kernel& kernel, Rewrite& rewrite) {
  const Nodes terms = tests_of(position, "+");
  const auto stays_in_row = [&](const Node* column) {
    const auto loop = counted_loop(variable_named(*column).declaration->parent());
    const std::size_t axis = is_builtin(*column, "threadIdx.y") ? 1 : 0;
    const auto end = loop && constant_of(*loop->counter.value) >= 0 ? constant_of(*loop->bound)
                     : is_builtin(*column, along("threadIdx", axis)) && kernel.block_threads()
                         ? kernel.launches[0].block.constants[axis]
                         : std::nullopt;
    return end && *end <= pitch;
  };
  const Node& row = *terms[0];
  if (row["operator"].text == "*" && constant_of(row["right"]) == pitch &&
      (terms.size() == 1 || (terms.size() == 2 && stays_in_row(terms[1])))) {
    rewrite.replace(row["right"], fmt::format("({} + 1)", row["right"].text));
  } else if (constant_of(position).value_or(pitch) >= pitch) {
    rewrite.replace(position, fmt::format("{0} + {0} / {1}", factor_text(position), pitch));
  }
}

// A pointer knows nothing of the gaps, so it must start a row. One that starts elsewhere may cross a gap only at some
// sizes.
bool stays_between_gaps(const Node& use, long long pitch) {
  if (!indices_of(use).empty() && !is_lent(access_of(use))) return true;
  const Nodes factors = operands_of(position_in(use), "*");
  return std::ranges::any_of(factors, [&](const Node* factor) { return constant_of(*factor) == pitch; });
}

// Memory that is sized at the launch grows there.
bool grow_by_rows(const Kernel& kernel, const Variable& array, long long pitch, Rewrite& rewrite, Change& change) {
  const auto grow = [&](const Node& size) {
    rewrite.replace(size, fmt::format("{0} + {0} / {1}", factor_text(size), pitch));
  };
  if (*array.extents[0]) return grow(*array.extents[0]), true;
  for (const LaunchSite& site : kernel.launches) {
    if (!*site.shared_bytes) return false;
    grow(*site.shared_bytes);
  }
  change.reshape = [pitch](protocol::Shape shape) {
    shape.dynamic_shared_bytes += shape.dynamic_shared_bytes / pitch;
    return shape;
  };
  return kernel.owns_launches;
}

}  // namespace

void pad_flat_arrays(const Kernel& kernel, Offers& offers) {
  for (const Variable& array : shared_arrays(kernel)) {
    const auto has_position = [](const Node* use) { return position_in(*use) && is_pure(position_in(*use)); };
    const bool has_alias = array.has("extern") && kernel.dynamic_arrays().size() > 1;
    if (array.extents.size() != 1 || has_alias || !std::ranges::all_of(array.uses(), has_position)) continue;
    for (const long long pitch : pitches_of(array)) {
      if (constant_of(*array.extents[0]).value_or(pitch + 1) <= pitch ||
          !std::ranges::all_of(array.uses(), [&](const Node* use) { return stays_between_gaps(*use, pitch); }))
        continue;
      Rewrite rewrite{*kernel.definition};
      Change change{fmt::format("leave a gap in {} after every {} elements", array.name, pitch), effect_on({array})};
      change.grows_shared_arrays = true;
      for (const Node* use : array.uses()) skip_one_per_row(position_in(*use), pitch, kernel, rewrite);
      if (grow_by_rows(kernel, array, pitch, rewrite, change)) offers.add(rewrite, change);
    }
  }
}

void pad_shared_arrays(const Kernel& kernel, Offers& offers) {
  std::vector<Variable> arrays = shared_arrays(kernel);
  std::erase_if(arrays, [&](const Variable& array) {
    const auto sees_rows = [&](const Node* use) {
      const bool is_given_pitch = callee_of(use->enclosing("call_expression")).text.ends_with("_matrix_sync");
      return (indices_of(*use).size() + 1 >= array.extents.size() || parameter_taking(*use, array, kernel)) &&
             !is_given_pitch;
    };
    return array.extents.size() < 2 || array.has("extern") || !std::ranges::all_of(array.uses(), sees_rows);
  });
  std::ranges::move(shared_members(kernel), std::back_inserter(arrays));
  for (const Variable& array : arrays) offer_padding(kernel, {array}, kBankBytes, offers);
  for (const int unit_bytes : {kBankBytes, 2 * kBankBytes, 4 * kBankBytes})
    offer_padding(kernel, arrays, unit_bytes, offers);
}

// It needs no more memory. The low bits of the column are flipped by the row, which permutes each row; a flat array is
// taken as rows of 32.
void swizzle_shared_arrays(const Kernel& kernel, Offers& offers) {
  for (const Variable& array : shared_arrays(kernel)) {
    const long long length = constant_of(*array.extents.back()).value_or(1);
    if (length % kBanks != 0 || !is_only_indexed(array)) continue;
    Rewrite rewrite{*kernel.definition};
    for (const Node* use : array.uses()) {
      const Nodes indices = indices_of(*use);
      const std::string column = factor_text(*indices.back());
      const std::string row =
          indices.size() > 1 ? factor_text(*indices.end()[-2]) : fmt::format("{} / {}", column, kBanks);
      rewrite.replace(*indices.back(), fmt::format("{} ^ ({} % {})", column, row, kBanks));
    }
    offers.add(rewrite, {"swizzle the columns of " + array.name + " by its rows", effect_on({array})});
  }
}

}  // namespace krnopt::fix
