#include "fix/patch/plain_form.hpp"

#include <map>
#include <ranges>

#include "base/text.hpp"
#include "fix/patch/edits.hpp"

namespace krnopt::fix {
namespace {

// Whether an expression needs no parentheses there.
bool has_room(const Node& place) {
  return place.field == "value" || place.parent().kind.ends_with("argument_list") ||
         (place.field == "right" && place.parent().is("assignment_expression"));
}

void put_in_place(const Node& place, const std::string& code, Rewrite& rewrite) {
  rewrite.replace(place, has_room(place) || code.find(' ') == std::string::npos ? code : "(" + code + ")");
}

// A function with no parameters that only works out where the thread is.
void inline_index_functions(const Kernel& kernel, Rewrite& rewrite) {
  for (const Node* call : kernel.body().find("call_expression")) {
    const Nodes functions = functions_behind(*call);
    if (functions.size() != 1 || !(*call)["function"].is("identifier") || (*call)["arguments"].part(0)) continue;
    const Nodes statements = statements_of((*functions[0])["body"]);
    if (statements.size() != 1 || !statements[0]->is("return_statement") || !mentions(*statements[0], kThreadNames))
      continue;
    const std::string_view type = (*functions[0])["type"].text;
    const std::string value = statements[0]->part(0).str();
    const bool has_type = type == "auto" || (call->field == "value" && call->parent().parent()["type"].text == type);
    put_in_place(*call, has_type ? value : fmt::format("static_cast<{}>({})", type, value), rewrite);
  }
}

// "this_grid" or "this_thread_block", if the expression is one of those groups.
std::string group_behind(const Node& group) {
  const Variable variable = variable_named(group);
  return callee_of(variable ? *variable.value : group).str();
}

void spell_out_groups(const Kernel& kernel, Rewrite& rewrite) {
  static const std::map<std::string, std::string> kAnyLaunch{{"this_thread_block.sync", "__syncthreads()"},
                                                             {"this_thread_block.thread_index", "threadIdx"},
                                                             {"this_thread_block.group_index", "blockIdx"},
                                                             {"this_thread_block.group_dim", "blockDim"}};
  static const std::map<std::string, std::string> kFlatLaunch{
      {"this_thread_block.thread_rank", "threadIdx.x"},
      {"this_thread_block.size", "blockDim.x"},
      {"this_grid.thread_rank", "(size_t)blockIdx.x * blockDim.x + threadIdx.x"},
      {"this_grid.size", "(size_t)gridDim.x * blockDim.x"}};
  const bool is_flat = kernel.has_flat_blocks() &&
                       std::ranges::all_of(kernel.launches, [](const LaunchSite& site) { return site.grid.is_flat(); });
  Nodes replaced;
  for (const Node* call : kernel.find("call_expression")) {
    const Node& function = (*call)["function"];
    const std::string key = group_behind(function["argument"] ? function["argument"] : (*call)["arguments"].part(0)) +
                            "." + replace_all(callee_of(*call).text, "num_threads", "size");
    if (!kAnyLaunch.contains(key) && !(is_flat && kFlatLaunch.contains(key))) continue;
    put_in_place(*call, kAnyLaunch.contains(key) ? kAnyLaunch.at(key) : kFlatLaunch.at(key), rewrite);
    replaced.push_back(call);
  }
  for (const Node* declaration : kernel.find("declaration")) {
    const std::vector<Variable> groups = variables_of(*declaration);
    if (groups.size() == 1 && callee_of(*groups[0].value).text.starts_with("this_") &&
        std::ranges::all_of(groups[0].uses(), [&](const Node* use) { return lies_in(*use, replaced); }))
      rewrite.remove(*declaration);
  }
}

// `int i{value};`, in a kernel that writes its index so.
void open_braces(const Kernel& kernel, Rewrite& rewrite) {
  std::vector<Variable> braced = variables_in(kernel.body());
  std::erase_if(braced, [](const Variable& one) {
    return !one.value->is("initializer_list") || one.value->parts().size() != 1 || !one.extents.empty() ||
           !(one.pointers > 0 || one.type == "auto" || size_of_type(one.plain)) ||
           one.identifier->end() != one.value->begin || one.plain.find_last_of("234") + 1 == one.plain.size();
  });
  if (std::ranges::none_of(braced, [](const Variable& one) { return mentions(*one.value, kThreadNames); })) return;
  for (const Variable& one : braced) {
    rewrite.replace(one.value->children.front(), " = ");
    rewrite.replace(one.value->children.back(), "");
  }
}

// An index that the guards before it write out goes above them.
void lift_above_guards(const Kernel& kernel, Rewrite& rewrite) {
  const Nodes statements = statements_of(kernel.body());
  const auto work = std::ranges::find_if(statements, [](const Node* one) { return !is_early_return(*one); });
  for (auto next = work; next != statements.end() && (*next)->is("declaration"); ++next) {
    const std::vector<Variable> variables = variables_of(**next);
    Nodes written;
    for (const Node* sum : variables.size() == 1 ? kernel.body().find("binary_expression", "blockIdx") : Nodes{}) {
      const auto is_same = [&](std::size_t axis) {
        return is_thread_number(*sum, kernel, axis) && is_thread_number(*variables[0].value, kernel, axis);
      };
      if (sum->begin < (*work)->begin && (is_same(0) || is_same(1))) written.push_back(sum);
    }
    if (written.empty() || !is_integer_type(variables[0].plain)) continue;
    rewrite.surround(*statements.front(), (*next)->str(), "");
    rewrite.remove(**next);
    for (const Node* sum : written) rewrite.replace(*sum, variables[0].name);
  }
}

// Several guards in a row become one.
void join_guards(const Kernel& kernel, Rewrite& rewrite) {
  const Nodes statements = statements_of(kernel.body());
  const auto is_guard = [](const Node* one) {
    return is_early_return(*one) && !condition_of(*one).is("conditional_expression");
  };
  const auto first = std::ranges::find_if(statements, is_guard);
  for (auto next = first; next != statements.end() && is_guard(*next); ++next) {
    if (next == first) continue;
    rewrite.suffix(condition_of(**first), " || " + condition_of(**next).str());
    rewrite.remove(**next);
  }
}

// `int i; ... i = value;`, where that is the first use and the only assignment. It is worth its lines only for an
// index.
void declare_where_set(const Kernel& kernel, Rewrite& rewrite) {
  const auto is_set_once = [&](const Variable& one) {
    const Nodes uses = one.uses();
    return one.is_scalar() && !*one.value && one.declaration->children[0].field == "type" && !uses.empty() &&
           uses[0]->field == "left" && uses[0]->parent()["operator"].text == "=" && stands_alone(uses[0]->parent()) &&
           statement_of(*uses[0]).above == &kernel.body() &&
           std::ranges::count_if(uses, [](const Node* use) { return is_changed(*use); }) == 1;
  };
  const auto is_index = [&](const Variable& one) {
    return is_set_once(one) && mentions(one.uses()[0]->parent(), kThreadNames);
  };
  if (std::ranges::none_of(variables_in(kernel.body()), is_index)) return;
  for (const Node* declaration : statements_of(kernel.body())) {
    const std::vector<Variable> variables = variables_of(*declaration);
    std::vector<std::string> staying;
    for (const Variable& one : variables) {
      const auto written =
          std::ranges::find_if(declaration->children, [&](const Node& part) { return part.holds(*one.identifier); });
      is_set_once(one) ? rewrite.prefix(*one.uses()[0], one.type + " ") : staying.push_back(written->str());
    }
    if (staying.size() == variables.size()) continue;
    staying.empty() ? rewrite.remove(*declaration)
                    : rewrite.replace(*declaration, variables[0].type + " " + join(staying, ", ") + ";");
  }
}

// `T i = start; while (test) { ...; step; }`, or a `for` whose counter is declared before it.
void gather_loop_head(const Node& loop, Rewrite& rewrite) {
  const bool is_while = loop.is("while_statement");
  const Nodes statements = statements_of(loop["body"]);
  if (loop["initializer"] || (is_while && statements.size() < 2)) return;
  const Node& step = is_while ? statements.back()->part(0) : loop["update"];
  const Nodes stepped = targets_in(step);
  const Variable counter = stepped.size() == 1 ? variable_named(*stepped[0]) : Variable{};
  const auto is_steady = [](const Node* name) { return !variable_named(*name).changes(); };
  if (!counter.is_scalar() || !*counter.value || counter.declaration->above != loop.above ||
      variables_of(*counter.declaration).size() != 1 || !is_pure(*counter.value) ||
      !std::ranges::all_of(counter.value->find("identifier"), is_steady) ||
      !std::ranges::all_of(counter.uses(), [&](const Node* use) { return loop.holds(*use); }))
    return;
  if (is_while && (!stands_alone(step) || !loop.find("continue_statement").empty() ||
                   std::ranges::any_of(step.find("identifier"), [&](const Node* name) {
                     return loop.holds(*variable_named(*name).identifier);
                   })))
    return;
  rewrite.remove(*counter.declaration);
  if (is_while) rewrite.remove(*statements.back());
  rewrite.replace(loop.children[0], (&loop["body"])[-1],
                  fmt::format("for ({} {}; {})", counter.declaration->text,
                              (is_while ? condition_of(loop) : loop["condition"]).text, step.text));
}

void gather_loop_heads(const Kernel& kernel, Rewrite& rewrite) {
  for (const auto* kind : {"while_statement", "for_statement"}) {
    for (const Node* loop : kernel.find(kind)) gather_loop_head(*loop, rewrite);
  }
}

// To `i < bound; i += step`.
void straighten_loop_heads(const Kernel& kernel, Rewrite& rewrite) {
  for (const Node* loop : kernel.find("for_statement")) {
    const Variable counter = counter_of(*loop);
    const Node& test = (*loop)["condition"];
    const Node& update = (*loop)["update"];
    const std::string_view sign = test["operator"].text;
    if (!counter || counter.plain == "float" || counter.plain == "double") continue;
    if (update["operator"].text == "=" && update["right"]["operator"].text == "+" &&
        update["left"].text == counter.name && update["right"]["left"].text == counter.name)
      rewrite.replace(update, counter.name + " += " + update["right"]["right"].str());
    if (sign == ">" && test["right"].text == counter.name)
      rewrite.replace(test, counter.name + " < " + test["left"].str());
    if (test["left"].text != counter.name) continue;
    const bool is_real = is_float(test["right"]) || element_named(test["right"]).plain == "double" ||
                         number_of(test["right"]).has_value() != constant_of(test["right"]).has_value();
    if (sign == "<=" && !is_real)
      rewrite.replace(test, fmt::format("{} < {} + 1", counter.name, factor_text(test["right"])));
    if (sign == "!=" && update["operator"].text == "++") rewrite.replace(test["operator"], "<");
  }
}

// *(array + i) to array[i].
void index_pointers(const Kernel& kernel, Rewrite& rewrite) {
  for (const Node* place : kernel.find("pointer_expression")) {
    const Node& sum = (*place)["argument"].part(0);
    const Node* first = &sum;
    while ((*first)["operator"].text == "+") first = &(*first)["left"];
    if ((*place)["operator"].text != "*" || first == &sum || variable_named(*first).pointers != 1) continue;
    rewrite.replace(place->children[0], first->parent()["operator"], first->str() + "[");
    rewrite.replace_between(first->parent()["operator"], first->parent()["right"], "");
    rewrite.replace((*place)["argument"].children.back(), "]");
  }
}

// The arrays that come in a structure get names of their own.
void name_member_arrays(const Kernel& kernel, Rewrite& rewrite) {
  std::map<std::string, std::string> names;
  for (const Node* use : kernel.body().find("field_expression")) {
    const Variable whole = variable_named((*use)["argument"]);
    const Variable member = element_named(*use);
    if (!whole.is_parameter() || !whole.is_scalar() || whole.changes() || member.pointers != 1 ||
        !member.extents.empty())
      continue;
    const auto [entry, is_new] = names.try_emplace(use->squeezed(), kernel.fresh(whole.name + "_" + member.name));
    if (is_new) {
      rewrite.surround(
          *statements_of(kernel.body()).front(),
          fmt::format("{}{}* {} = {};", member.has("const") ? "const " : "", member.type, entry->second, use->text),
          "");
    }
    rewrite.replace(*use, entry->second);
  }
}

// Where the thread's number, or else the block's, is written out in place of a variable.
void name_index(const Kernel& kernel, Rewrite& rewrite) {
  Nodes uses = kernel.body().find("binary_expression", "blockIdx");
  std::erase_if(uses, [&](const Node* one) { return !is_thread_number(*one, kernel); });
  const bool by_block = uses.empty();
  if (by_block) uses = uses_of_builtin(kernel.body(), "blockIdx.x");
  const auto is_named = [](const Node* use) {
    return &bare(use->enclosing("init_declarator")["value"]) == use ||
           use->enclosing("for_statement")["initializer"].holds(*use);
  };
  const Node& first = *statements_of(kernel.body()).front();
  if (uses.empty() || std::ranges::any_of(uses, is_named) || (by_block && !is_early_return(first))) return;
  const std::string name = kernel.fresh(by_block ? "block" : "thread");
  rewrite.surround(first, fmt::format("const auto {} = {};", name, uses[0]->text), "");
  for (const Node* use : uses)
    rewrite.replace(use->parent().is("parenthesized_expression") ? use->parent() : *use, name);
}

// The kernel's last statement needs no `else return;`.
void drop_last_return(const Kernel& kernel, Rewrite& rewrite) {
  const Node& last = *statements_of(kernel.body()).back();
  const Nodes otherwise = statements_of(last["alternative"].part(0));
  if (last.is("if_statement") && otherwise.size() == 1 && otherwise[0]->squeezed() == "return;") {
    rewrite.replace_between(last["consequence"], last["alternative"], "");
    rewrite.replace(last["alternative"], "");
  }
}

// What is worked out between an index and its guard goes behind the guard.
void sink_below_guard(const Kernel& kernel, Rewrite& rewrite) {
  const Nodes statements = statements_of(kernel.body());
  const auto guard = std::ranges::find_if(statements, [](const Node* one) { return !one->is("declaration"); });
  if (guard == statements.end() || !(*guard)->is("if_statement") || (**guard)["alternative"]) return;
  const Nodes inside = statements_of((**guard)["consequence"]);
  const bool returns = is_early_return(**guard);
  if (inside.empty() || (!returns && guard + 1 != statements.end())) return;
  Nodes staying{&condition_of(**guard)};
  std::vector<std::string> moved;
  for (const Node* declaration : std::ranges::subrange{statements.begin(), guard} | std::views::reverse) {
    const auto is_needed = [&](const Variable& one) {
      return std::ranges::any_of(one.uses(), [&](const Node* use) { return lies_in(*use, staying); });
    };
    if (!depends_on(*declaration, "blockIdx") || contains(declaration->text, "blockIdx") || !is_pure(*declaration) ||
        std::ranges::any_of(variables_of(*declaration), is_needed)) {
      staying.push_back(declaration);
    } else {
      moved.insert(moved.begin(), rewrite.code_of(*declaration));
      rewrite.remove(*declaration);
    }
  }
  if (moved.empty()) return;
  returns ? rewrite.surround(**guard, "", join(moved, "\n")) : rewrite.surround(*inside[0], join(moved, "\n"), "");
}

}  // namespace

std::optional<std::string> plain_form(const Kernel& kernel) {
  if (!kernel.hidden.empty()) return std::nullopt;
  std::optional<std::string> text;
  std::optional<Tree> tree;
  std::optional<Kernel> current = kernel;
  for (const auto step : {open_braces, lift_above_guards, join_guards, declare_where_set, inline_index_functions,
                          spell_out_groups, gather_loop_heads, straighten_loop_heads, index_pointers,
                          name_member_arrays, name_index, drop_last_return, sink_below_guard}) {
    Rewrite rewrite{*current->definition};
    step(*current, rewrite);
    auto changed = rewrite.result();
    if (!changed) continue;
    text = std::move(changed);
    std::string reason;
    current = find_kernel(tree.emplace(*text), kernel.setting, reason);
    if (!current) return std::nullopt;
  }
  return text;
}

}  // namespace krnopt::fix
