#include "advise/account/names.hpp"

#include <fmt/format.h>
#include <re2/re2.h>

#include <algorithm>
#include <map>

#include "base/text.hpp"
#include "code/syntax/expressions.hpp"

namespace krnopt::advise {
namespace {

constexpr std::size_t kLongestQuote = 64;           // A cure has 300 characters in all.
constexpr std::size_t kLongestLine = 400;           // Generated code may have lines of any length.
constexpr std::size_t kLargestNamedFile = 1 << 20;  // A tree takes about 70 times its text.
constexpr int kLongestSignature = 30;               // In lines.

// A kernel's lines are asked for one after another, so the last tree is kept.
const syntax::Node& parsed_once(std::string text) {
  thread_local std::optional<syntax::Tree> tree;
  if (text.size() > kLargestNamedFile) return syntax::Node::none();
  if (!tree || tree->root().text != text) tree.emplace(std::move(text));
  return tree->root();
}

std::string python_at(const Sources& sources, const Location& at) {
  const std::string text = sources.line(at).value_or("").substr(0, kLongestLine);
  return text.substr(0, text.find('#'));
}

// The nodes that start on one line. A statement of Triton reads as C++, so it is parsed alone.
class CodeLine {
 public:
  CodeLine(const Sources& sources, const Location& at)
      : line_{at.file.ends_with(".py") ? 1 : at.line},
        root_{parsed_once(at.file.ends_with(".py") ? "void f() { " + python_at(sources, at) + "\n;}"
                                                   : join(sources.lines(at.file), "\n"))} {
    if (sources.line(at).value_or("").size() <= kLongestLine) gather(root_);
  }

  [[nodiscard]] syntax::Nodes all(std::string_view kind) const {
    syntax::Nodes found;
    std::ranges::copy_if(nodes_, std::back_inserter(found), [&](const syntax::Node* one) { return one->is(kind); });
    return found;
  }
  [[nodiscard]] const syntax::Nodes& all() const { return nodes_; }

 private:
  void gather(const syntax::Node& node) {
    if (node.line == line_) nodes_.push_back(&node);
    const auto first = std::ranges::lower_bound(node.children, line_, {}, &syntax::Node::line);
    for (auto child = first == node.children.begin() ? first : first - 1;
         child != node.children.end() && child->line <= line_; ++child)
      gather(*child);
  }

  int line_;
  const syntax::Node& root_;
  syntax::Nodes nodes_;
};

void quote(Facts& facts, const char* name, std::string_view text) {
  if (!text.empty() && text.size() <= kLongestQuote && !contains(text, "\n") && facts.find(name) == nullptr)
    facts.set_text(name, std::string{text});
}

// `table` or `table.entries`.
bool is_dotted_name(const syntax::Node& node) {
  return node.is("identifier") || (node.is("field_expression") && is_dotted_name(node["argument"]));
}

struct Indexing {
  const syntax::Node* array = nullptr;
  const syntax::Node* element = nullptr;  // With all its indices.
};

std::vector<Indexing> indexings_in(const CodeLine& line) {
  std::vector<Indexing> found;
  for (const syntax::Node* element : line.all("subscript_expression")) {
    const syntax::Node& array = (*element)["argument"];
    while (element->field == "argument" && element->parent().is("subscript_expression")) element = element->above;
    if (is_dotted_name(array) && !element->is_broken) found.push_back({&array, element});
  }
  return found;
}

bool is_assigned(const syntax::Node& element) {
  const syntax::Node& place = syntax::access_of(element);
  return (place.field == "left" && place.parent().is("assignment_expression")) ||
         place.parent().is("update_expression");
}

// One that no scope around it declares may be a member, or stand in a namespace or under an #if.
syntax::Variable declared_as(const syntax::Node& name) {
  if (syntax::Variable variable = syntax::variable_named(name)) return variable;
  for (const auto* kind : {"field_declaration", "declaration"}) {
    for (const syntax::Node* declaration : name.file().find(kind, name.text)) {
      for (const syntax::Variable& variable : syntax::variables_of(*declaration)) {
        if (variable.name == name.text && !variable.is_local()) return variable;
      }
    }
  }
  return {};
}

enum class Home { global, shared, constant, local };

Home home_of(const syntax::Node& array, const syntax::Variable& root) {
  const bool is_member = array.is("field_expression");
  if (root.has("__shared__")) return Home::shared;
  if (!root || root.pointers > 0 || (is_member && syntax::element_named(array).pointers > 0)) return Home::global;
  if (root.has("__constant__") || root.has("__grid_constant__")) return Home::constant;
  return !root.has("__device__") && (is_member || !root.extents.empty()) ? Home::local : Home::global;
}

// A row grows by one bank, or by one access where that is wider. Empty for an array with no rows, or
// whose rows are padded already.
std::string padded(const syntax::Variable& array, int access_bytes) {
  constexpr int kBankBytes = 4;
  if (array.extents.size() < 2) return "";
  const int pad =
      std::max(std::max(access_bytes, kBankBytes) / syntax::size_of_type(array.plain).value_or(kBankBytes), 1);
  const syntax::Node& width = *array.extents.back();
  const auto number = parse_integer(width.text);
  if (number ? *number % (2LL * pad) != 0 : contains(width.text, "+")) return "";
  std::string text = array.name;
  for (std::size_t i = 0; i + 1 < array.extents.size(); ++i) text += fmt::format("[{}]", array.extents[i]->text);
  return text + (number && *number < INT32_MAX ? fmt::format("[{}]", *number + pad)
                                               : fmt::format("[{} + {}]", width.text, pad));
}

// Nothing ties a name on a line to one of its instructions. So a global array is named only where it is the line's one
// array, or the one whose index has a product, which is what makes a stride.
const Indexing* sole_suspect(std::vector<Indexing>& found) {
  const auto is_plain = [](const Indexing& one) { return one.element->find("*").empty(); };
  if (!std::ranges::all_of(found, is_plain)) std::erase_if(found, is_plain);
  const auto is_first = [&](const Indexing& one) { return one.array->text == found.front().array->text; };
  return !found.empty() && std::ranges::all_of(found, is_first) ? &found.front() : nullptr;
}

void add_global_arrays(std::vector<Indexing> loads, std::vector<Indexing> stores, bool blames_store, Facts& facts) {
  const Indexing* load = sole_suspect(loads);
  const Indexing* store = sole_suspect(stores);
  if (load != nullptr) quote(facts, "line_loaded", load->array->text);
  if (store != nullptr) quote(facts, "line_stored", store->element->text);
  if (const Indexing* blamed = blames_store || loads.empty() ? store : load)
    quote(facts, "line_access", blamed->element->text);
}

void add_arrays(const CodeLine& line, const LineAccesses& accesses, Facts& facts) {
  std::vector<Indexing> loads;
  std::vector<Indexing> stores;
  std::map<const char*, std::vector<std::string>> names;  // By fact.
  const auto add = [&](const char* fact, const std::string& name) {
    if (!name.empty() && std::ranges::count(names[fact], name) == 0) names[fact].push_back(name);
  };
  for (const Indexing& one : indexings_in(line)) {
    const syntax::Variable root = declared_as(syntax::base_of(*one.array));
    const Home home = home_of(*one.array, root);
    if (home == Home::global) (is_assigned(*one.element) ? stores : loads).push_back(one);
    if (home == Home::constant) add("line_constant", one.array->str());
    if (home == Home::local) add("line_local", one.array->str());
    if (home != Home::shared) continue;
    add("line_shared", one.array->str());
    if (one.array->is("identifier")) add("line_padded", padded(root, accesses.shared_bytes));
  }
  for (const syntax::Node* declarator : line.all("array_declarator")) {
    const syntax::Variable array = syntax::variable_named((*declarator)["declarator"]);
    if (array.is_local() && !array.is_parameter()) add("line_local", array.name);
  }
  for (const auto& [fact, some] : names) quote(facts, fact, join(some, ", "));
  add_global_arrays(std::move(loads), std::move(stores), accesses.stores_waste_most, facts);
}

// `table.entries` for &table.entries[i].x or table.entries + i.
const syntax::Node& array_behind(const syntax::Node& address) {
  const syntax::Node* node = &address;
  while (*node && !is_dotted_name(*node)) node = &syntax::towards_base(*node);
  return *node;
}

void add_call(const syntax::Node& call, Facts& facts) {
  static const RE2 kConversion{R"(sizeof|\w+_cast|float|double|int|make_\w+)"};
  static const RE2 kRoutine{"curand_init|malloc|free|printf|memcpy|memset"};
  static const RE2 kMaths{
      R"((a?(sin|cos|tan)h?|atan2|sincos|exp(2|10|m1)?|log(2|10|1p)?|pow|sqrt|cbrt|erfc?|fmod|hypot|[lt]gamma)f?)"};
  static const RE2 kAtomic{R"(atomic[A-Z_]\w*|fetch_\w+|__threadfence\w*)"};
  const syntax::Node& function = call["function"];
  const syntax::Node& callee = syntax::callee_of(call);
  const std::string name = callee.str();
  if (RE2::FullMatch(name, kConversion) || !callee.kind.ends_with("identifier")) return;
  quote(facts, "line_callee", function.text.substr(0, callee.end() - function.begin));
  if (RE2::FullMatch(name, kRoutine)) quote(facts, "line_routine", name);
  if (RE2::FullMatch(name, kMaths) && (!function.is("field_expression") || function["argument"].text == "tl"))
    quote(facts, "line_function", name);
  if (!RE2::FullMatch(name, kAtomic)) return;
  quote(facts, "line_atomic", name);
  if (name.starts_with("atomic") && call["arguments"].part(1))
    quote(facts, "line_target", array_behind(call["arguments"].part(0)).text);
}

void add_operands(const syntax::Node& node, Facts& facts) {
  static const RE2 kDouble{R"(-?(\d+\.\d*(?:e[-+]?\d+)?|\d+e[-+]?\d+|M_[A-Z_0-9]+))"};
  const std::string_view sign = node["operator"].text.substr(0, 1);
  const syntax::Node& right = node["right"];
  if (node.is("new_expression") || node.is("delete_expression"))
    quote(facts, "line_routine", node.kind.substr(0, node.kind.find('_')));
  if ((sign == "/" || sign == "%") && is_dotted_name(right.is("subscript_expression") ? right["argument"] : right))
    quote(facts, "line_divisor", right.text);
  if (std::string literal; node.children.empty() && RE2::FullMatch(node.str(), kDouble, &literal))
    quote(facts, "line_double", literal);
}

// The compiler gives the line of the kernel's name, which may be the second or third of its definition.
const syntax::Node& kernel_starting_at(const syntax::Node& file, int line) {
  for (const syntax::Node* function : file.find("function_definition", "__global__")) {
    if (function->line <= line && line <= (*function)["body"].line) return *function;
  }
  return syntax::Node::none();
}

void add_parameters(const syntax::Node& kernel, Facts& facts) {
  static const RE2 kScalar{R"(\w*half\w*|\w+_t|[a-z]+[1-4]|[A-Z])"};
  std::vector<std::string> pointers;
  for (const syntax::Variable& one : syntax::parameters_of(kernel)) {
    if (one.pointers > 0 && !contains(one.declaration->text, "__restrict")) pointers.push_back(one.name);
    if (one.is_scalar() && !syntax::size_of_type(one.type) && !RE2::FullMatch(one.type, kScalar) &&
        !one.has("__grid_constant__"))
      quote(facts, "object_parameter", one.type + " " + one.name);
  }
  quote(facts, "plain_pointers", join(pointers, ", "));
}

// The grammar does not know __maxnreg__.
void add_register_bound(const syntax::Node& kernel, Facts& facts) {
  static const RE2 kCap{R"((__maxnreg__\([^()]*\)))"};
  for (const syntax::Node* bounds : kernel.find("launch_bounds")) {
    if (bounds->part(1)) quote(facts, "register_bound", bounds->text);
  }
  if (std::string cap; RE2::PartialMatch(kernel.str(), kCap, &cap)) quote(facts, "register_bound", cap);
}

Facts triton_names(const Sources& sources, const Location& start) {
  static const RE2 kTile{R"(\b(\w*(?:BLOCK|TILE)\w*|B[MNS])\s*:\s*tl\.constexpr)"};
  Facts facts;
  std::string head;
  for (int at = start.line; at < start.line + kLongestSignature; ++at) head += python_at(sources, {start.file, at});
  if (contains(head, "tl.")) facts.set_text("language", "Triton");
  if (std::string tile; RE2::PartialMatch(head, kTile, &tile)) quote(facts, "tile_parameter", tile);
  return facts;
}

}  // namespace

Facts kernel_names(const Sources& sources, const Location& start) {
  if (start.file.ends_with(".py")) return triton_names(sources, start);
  Facts facts;
  const syntax::Node& kernel = kernel_starting_at(parsed_once(join(sources.lines(start.file), "\n")), start.line);
  if (!kernel) return facts;
  facts.set_text("language", "CUDA C++");
  add_register_bound(kernel, facts);
  add_parameters(kernel, facts);
  return facts;
}

Facts line_names(const Sources& sources, const Location& line, const LineAccesses& accesses) {
  const CodeLine code{sources, line};
  Facts facts;
  add_arrays(code, accesses, facts);
  for (const syntax::Node* call : code.all("call_expression")) add_call(*call, facts);
  for (const syntax::Node* node : code.all()) add_operands(*node, facts);
  return facts;
}

}  // namespace krnopt::advise
