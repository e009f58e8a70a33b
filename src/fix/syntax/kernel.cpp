#include "fix/syntax/kernel.hpp"

#include <re2/re2.h>

#include <algorithm>

#include "base/text.hpp"

namespace krnopt::fix {
namespace {

constexpr auto kCooperation =
    R"(__sync\w+|__shfl\w*|__(ballot|any|all|match|reduce)\w*_sync|__activemask|this_\w+|coalesced_threads|__threadfence\w*)";

bool has_keyword(const Node& function, std::string_view keyword) {
  return std::ranges::count(function.children, keyword, &Node::text) > 0;
}

bool is_called_in(const Node& function, const Node& scope) {
  const std::string_view name = function_name(function).text;
  return !mentions_of(scope, name).empty() ||
         std::ranges::count(scope.find("field_identifier", name), name, &Node::text) > 0;
}

Nodes reached_from(const Node& kernel, const Node& file) {
  Nodes reached{&kernel};
  const Nodes functions = file.find("function_definition");
  for (std::size_t next = 0; next < reached.size(); ++next) {
    for (const Node* function : functions) {
      const bool is_new = is_device_function(*function) && std::ranges::count(reached, function) == 0;
      if (is_new && is_called_in(*function, (*reached[next])["body"])) reached.push_back(function);
    }
  }
  return reached;
}

// A change to a function that other code calls would not be judged there.
Nodes used_only_here(Nodes functions, const Node& file, const Setting& setting) {
  for (bool shrank = true; shrank;) {
    const Nodes own = functions;
    const auto is_foreign = [&](const Node* use) {
      return !lies_in(*use, own) && !use->parent().is("function_declarator");
    };
    shrank = std::erase_if(functions, [&](const Node* one) {
               const bool is_shared = setting.called_elsewhere.contains(function_name(*one).str()) ||
                                      std::ranges::any_of(mentions_of(file, function_name(*one).text), is_foreign);
               return one != own.front() && (one->is_broken || is_shared);
             }) > 0;
  }
  return functions;
}

// A macro that takes arguments, or stands for a value or a parameter, is harmless. One that reaches for the code around
// it is not.
std::string hiding_macro(const Node& function, const Node& file) {
  static const RE2 kWord{R"(([A-Za-z_]\w*))"};
  static const RE2 kSpecial{std::string{kThreadNames} + "|" + kCooperation + "|return|break|continue|for|if|while"};
  std::vector<Variable> locals = variables_in(function);
  std::erase_if(locals, [](const Variable& one) { return one.is_parameter() && one.is_scalar() && !one.changes(); });
  Nodes macros = file.find("preproc_def");
  std::ranges::copy(file.find("preproc_function_def"), std::back_inserter(macros));
  Nodes used;
  std::ranges::copy_if(macros, std::back_inserter(used),
                       [&](const Node* macro) { return !mentions_of(function, (*macro)["name"].text).empty(); });
  for (std::size_t next = 0; next < used.size(); ++next) {
    const Node& macro = *used[next];
    re2::StringPiece body{macro["value"].text.data(), macro["value"].text.size()};
    for (std::string word; RE2::FindAndConsume(&body, kWord, &word);) {
      if (!mentions_of(macro["parameters"], word).empty()) continue;
      if (std::ranges::count(locals, word, &Variable::name) > 0 || RE2::FullMatch(word, kSpecial))
        return macro["name"].str();
      for (const Node* inner : macros) {
        if ((*inner)["name"].text == word && std::ranges::count(used, inner) == 0) used.push_back(inner);
      }
    }
  }
  return "";
}

std::string why_untouchable(const Nodes& found) {
  if (found.empty()) return "its definition is not in the file, is made by a macro, or does not parse";
  if (found.size() > 1) return "the file defines several kernels of that name";
  if (found[0]->is_broken) return "its code does not parse";
  return statements_of((*found[0])["body"]).empty() ? "it has no code" : "";
}

Nodes conditional_parts(const Node& function) {
  Nodes parts = function.find("preproc_if");
  std::ranges::copy(function.find("preproc_ifdef"), std::back_inserter(parts));
  return parts;
}

std::string why_hidden(const Kernel& kernel) {
  if (!conditional_parts(*kernel.definition).empty()) return "some of its code depends on #if";
  for (const Node* function : kernel.functions) {
    if (const std::string macro = hiding_macro(*function, kernel.file()); !macro.empty())
      return "some of its code is inside the macro " + macro;
  }
  return "";
}

using TypeNames = std::map<std::string, std::string, std::less<>>;

// The file's own names for built-in types, where it gives each only one meaning.
TypeNames aliases_in(const Node& file) {
  TypeNames meanings;
  for (const auto* kind : {"preproc_def", "type_definition", "alias_declaration"}) {
    for (const Node* alias : file.find(kind)) {
      std::string type{trim((*alias)[alias->is("preproc_def") ? "value" : "type"].text)};
      if (meanings.contains(type)) type = meanings[type];
      const auto [known, is_new] =
          meanings.try_emplace((*alias)[alias->is("type_definition") ? "declarator" : "name"].str(), type);
      if (!is_new && known->second != type) known->second.clear();
    }
  }
  std::erase_if(meanings, [](const auto& entry) { return !size_of_type(entry.second); });
  return meanings;
}

// A header may define them, so they are read off the compiled signature. Of a template's type only the size is taken,
// since an edit must hold for its other instances too.
TypeNames type_names(const Node& kernel, const Setting& setting) {
  TypeNames meanings = aliases_in(kernel.file());
  const std::vector<Variable> parameters = parameters_of(kernel);
  for (std::size_t i = 0; i < parameters.size() && parameters.size() == setting.parameter_types.size(); ++i) {
    const auto size = size_of_type(setting.parameter_types[i]);
    const bool is_open = !mentions_of(kernel.parent()["parameters"], parameters[i].type).empty();
    if (size) meanings[parameters[i].type] = is_open ? "bytes" + std::to_string(*size) : setting.parameter_types[i];
  }
  return meanings;
}

// A lambda of the caller's own, or an object, where none of the file's call operators knows of threads.
bool calls_plain_object(const Node& call) {
  const Variable object = variable_named(call["function"]);
  Nodes operators = call.file().find("function_definition", "operator");
  std::erase_if(operators, [](const Node* one) { return function_name(*one).squeezed() != "operator()"; });
  const auto is_plain = [](const Node* one) { return !mentions(*one, kThreadNames) && has_only_plain_calls(*one); };
  return object.value->is("lambda_expression") ||
         (object && object.pointers == 0 && !operators.empty() && std::ranges::all_of(operators, is_plain));
}

// With no <<<...>>>, it calls a host function of the same name. The runtime's queries launch nothing either.
bool is_in_plain_call(const Node& name) {
  static const RE2 kQuery{R"(cudaFunc[SG]et\w+|cudaOccupancy\w+)"};
  const Node& call = name.enclosing("call_expression");
  return !call.is_broken && call.part(1).is("argument_list") &&
         (&callee_of(call) == &name || RE2::FullMatch(callee_of(call).str(), kQuery));
}

void find_launches(Kernel& kernel) {
  const RE2 word{"\\b" + RE2::QuoteMeta(kernel.setting.name) + "\\b", RE2::Latin1};
  const auto is_in_macro = [&](const Node* body) { return RE2::PartialMatch(body->str(), word); };
  bool all_seen =
      !kernel.setting.is_declared_elsewhere && std::ranges::none_of(kernel.file().find("preproc_arg"), is_in_macro);
  for (const Node* name : mentions_of(kernel.file(), kernel.setting.name)) {
    if (const auto site = launch_site_of(*name)) {
      kernel.launches.push_back(*site);
    } else if (!name->parent().is("function_declarator") && !is_in_plain_call(*name)) {
      all_seen = false;
    }
  }
  kernel.owns_launches = all_seen && !kernel.launches.empty();
}

}  // namespace

Nodes Kernel::find(std::string_view kind) const {
  Nodes found;
  for (const Node* function : functions) {
    const Nodes conditional = conditional_parts(*function);
    std::ranges::copy_if((*function)["body"].find(kind), std::back_inserter(found),
                         [&](const Node* node) { return !lies_in(*node, conditional); });
  }
  return found;
}

Nodes Kernel::calls(const std::string& pattern) const {
  const RE2 wanted{pattern};
  Nodes found = find("call_expression");
  std::erase_if(found, [&](const Node* call) { return !RE2::FullMatch(callee_of(*call).str(), wanted); });
  return found;
}

bool Kernel::mentions(const std::string& pattern) const {
  return std::ranges::any_of(reached, [&](const Node* function) { return fix::mentions(*function, pattern); });
}

Nodes Kernel::blamed(Nodes nodes) const {
  const auto is_spared = [&](const Node* node) {
    const auto line = setting.blamed_lines.lower_bound(node->line);
    return line == setting.blamed_lines.end() || *line > node->line + std::ranges::count(node->text, '\n');
  };
  if (!std::ranges::all_of(nodes, is_spared)) std::erase_if(nodes, is_spared);
  return nodes;
}

std::optional<long long> Kernel::block_threads() const {
  const auto agrees = [&](const LaunchSite& site) { return site.block.constants == launches[0].block.constants; };
  return owns_launches && std::ranges::all_of(launches, agrees) ? launches[0].block.volume() : std::nullopt;
}

bool Kernel::has_flat_blocks() const {
  return owns_launches && std::ranges::all_of(launches, [](const LaunchSite& site) { return site.block.is_flat(); });
}

bool Kernel::is_self_contained(const std::string& builtins) const {
  static const RE2 kKnown{std::string{kCooperation} +
                          R"(|atomic[A-Z]\w*|__(ld|st)\w\w|sincos\w*|__sincosf|fetch_\w+|printf|__trap)"};
  const auto is_seen = [&](const Node* call) {
    const Node& name = callee_of(*call);
    const auto defines_it = [&](const Node* function) { return function_name(*function).text == name.text; };
    return is_plain_function(*call) || RE2::FullMatch(name.str(), kKnown) || std::ranges::any_of(reached, defines_it) ||
           macro_named(name) || calls_plain_object(*call);
  };
  const RE2 builtin{builtins};
  const auto is_taken_whole = [&](const Node* name) {
    return RE2::FullMatch(name->str(), builtin) && name->field != "argument";
  };
  if (std::ranges::any_of(body().find("identifier"), is_taken_whole) || mentions(R"(this_\w+)")) return false;
  return std::ranges::all_of(reached, [&](const Node* function) {
    return function->find("gnu_asm_expression").empty() &&
           std::ranges::all_of(function->find("call_expression"), is_seen) &&
           (function == definition || (!fix::mentions(*function, builtins) && hiding_macro(*function, file()).empty()));
  });
}

bool Kernel::has_barriers() const {
  const auto shares = [](const Node* function) { return contains(function->text, "__shared__"); };
  const auto is_used_here = [&](const Node* declaration) {
    return !declaration->enclosing("function_definition") &&
           std::ranges::any_of(variables_of(*declaration), [&](const Variable& one) { return mentions(one.name); });
  };
  return mentions(R"(__syncthreads\w*|this_\w+|__threadfence\w*|atomic\w+_block|thread_scope_block)") ||
         std::ranges::any_of(reached, shares) ||
         std::ranges::any_of(file().find("declaration", "__shared__"), is_used_here);
}

std::vector<Variable> Kernel::dynamic_arrays() const {
  std::vector<Variable> arrays;
  for (const Node* declaration : file().find("declaration", "__shared__")) {
    for (Variable& array : variables_of(*declaration)) {
      const bool is_ours =
          declaration->enclosing("function_definition") ? lies_in(*declaration, reached) : mentions(array.name);
      if (array.has("extern") && is_ours) arrays.push_back(std::move(array));
    }
  }
  return arrays;
}

bool Kernel::has_volatiles() const {
  return std::ranges::any_of(reached, [](const Node* function) { return contains(function->text, "volatile"); });
}

bool Kernel::cooperates() const { return has_barriers() || mentions(kCooperation); }

bool Kernel::has_to_itself(const Node& node) const {
  const auto [first, last] = std::minmax(node.begin, definition->begin);
  return !setting.is_in_header && !contains(file().text.substr(first, last - first), kNextFile);
}

std::string Kernel::fresh(const std::string& wanted) const {
  std::string name = wanted;
  for (int number = 2; mentions(name); ++number) name = wanted + std::to_string(number);
  return name;
}

bool is_device_function(const Node& function) { return has_keyword(function, "__device__"); }

const Node& with_template(const Node& function) {
  return *(function.parent().is("template_declaration") ? function.above : &function);
}

Nodes kernels_named(const Node& file, std::string_view name) {
  Nodes found = file.find("function_definition", name);
  std::erase_if(found,
                [&](const Node* one) { return !has_keyword(*one, "__global__") || function_name(*one).text != name; });
  return found;
}

std::optional<Kernel> find_kernel(Tree& tree, const Setting& setting, std::string& reason) {
  const Node& file = tree.root();
  const Nodes found = kernels_named(file, setting.name);
  reason = why_untouchable(found);
  if (!reason.empty()) return std::nullopt;
  tree.set_type_names(type_names(*found[0], setting));
  Kernel kernel{.setting = setting, .definition = found[0], .reached = reached_from(*found[0], file)};
  kernel.functions = used_only_here(kernel.reached, file, setting);
  kernel.hidden = why_hidden(kernel);
  find_launches(kernel);
  return kernel;
}

}  // namespace krnopt::fix
