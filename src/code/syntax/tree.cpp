#include "code/syntax/tree.hpp"

#include <fmt/format.h>
#include <re2/re2.h>
#include <tree_sitter/api.h>

#include <algorithm>
#include <array>
#include <cctype>
#include <memory>

extern "C" const TSLanguage* tree_sitter_cuda();

namespace krnopt::syntax {
namespace {

constexpr int kDeepestNode = 300;  // Every walk of the tree recurses.

// Writes `patch` over the start of each match's group, and spaces over its rest, so that every offset stays.
void hide(const RE2& pattern, std::string_view patch, std::string& source) {
  std::array<re2::StringPiece, 2> match;
  for (std::size_t at = 0; pattern.Match(source, at, source.size(), RE2::UNANCHORED, match.data(), 2);) {
    at = match[1].data() - source.data();
    source.replace(at, match[1].size(), fmt::format("{:<{}}", patch, match[1].size()));
  }
}

// The grammar lacks some attributes, and a pragma before a body that has no braces. That one becomes a comment.
std::string parsable(std::string source) {
  static const RE2 kAttribute{R"(\b(__(?:align|cluster_dims|maxnreg)__\s*\((?:[^()\n]|\([^()\n]*\))*\)))", RE2::Latin1};
  static const RE2 kBarePragma{R"((?:\)|\belse)\s*\n[ \t]*(#[ \t]*pragma[ \t]+unroll))", RE2::Latin1};
  hide(kAttribute, "", source);
  hide(kBarePragma, "//", source);
  return source;
}

void copy_node(TSTreeCursor& cursor, std::string_view source, int depth, Node& node) {
  const TSNode parsed = ts_tree_cursor_current_node(&cursor);
  const char* field = ts_tree_cursor_current_field_name(&cursor);
  node.kind = ts_node_type(parsed);
  node.field = field != nullptr ? field : "";
  node.begin = ts_node_start_byte(parsed);
  node.text = source.substr(node.begin, ts_node_end_byte(parsed) - node.begin);
  node.line = static_cast<int>(ts_node_start_point(parsed).row) + 1;
  node.is_named = ts_node_is_named(parsed) && !node.is("comment");
  node.is_broken = ts_node_has_error(parsed) || depth == kDeepestNode;
  if (depth == kDeepestNode || !ts_tree_cursor_goto_first_child(&cursor)) return;
  node.children.resize(ts_node_child_count(parsed));
  for (Node& child : node.children) {
    child.above = &node;
    copy_node(cursor, source, depth + 1, child);
    node.is_broken = node.is_broken || child.is_broken;
    ts_tree_cursor_goto_next_sibling(&cursor);
  }
  ts_tree_cursor_goto_parent(&cursor);
}

void parse_into(Node& root, const std::string& plain, std::string_view source) {
  const std::unique_ptr<TSParser, void (*)(TSParser*)> parser{ts_parser_new(), ts_parser_delete};
  ts_parser_set_language(parser.get(), tree_sitter_cuda());
  const std::unique_ptr<TSTree, void (*)(TSTree*)> parsed{
      ts_parser_parse_string(parser.get(), nullptr, plain.data(), plain.size()), ts_tree_delete};
  TSTreeCursor cursor = ts_tree_cursor_new(ts_tree_root_node(parsed.get()));
  root = {};
  copy_node(cursor, source, 0, root);
  ts_tree_cursor_delete(&cursor);
  root.kind = "translation_unit";  // A file that is broken from end to end is one ERROR to the grammar.
  root.begin = 0;
  root.text = source;
}

// The grammar takes `dim3 grid(rows, columns)` for a function, since it does not know which names are types.
bool is_misread_variable(const Node& declarator) {
  const Node& declaration = declarator.parent();
  const Nodes parameters = declarator["parameters"].parts();
  const auto is_typed = [](const Node* one) {
    return !one->find("primitive_type").empty() || (*one)["declarator"].is("identifier") ||
           one->part(0).field != "type";
  };
  return declaration.is("declaration") && declarator["declarator"].is("identifier") && !parameters.empty() &&
         (declaration.enclosing("compound_statement") || declaration["type"].text == "dim3") &&
         std::ranges::none_of(parameters, is_typed);
}

// Gives them braces in place of their parentheses. False where there are none.
bool brace_misread_variables(const Node& root, std::string& plain) {
  Nodes misread = root.find("function_declarator");
  std::erase_if(misread, [](const Node* one) { return one->is_broken || !is_misread_variable(*one); });
  for (const Node* one : misread) {
    plain[(*one)["parameters"].begin] = '{';
    plain[(*one)["parameters"].end() - 1] = '}';
  }
  return !misread.empty();
}

void collect_nodes(const Node& node, std::string_view kind, std::string_view word, Nodes& found) {
  if (!word.empty() && node.text.find(word) == std::string_view::npos) return;
  if (node.is(kind)) found.push_back(&node);
  for (const Node& child : node.children) collect_nodes(child, kind, word, found);
}

void explain_types(Node& node, const std::map<std::string, std::string, std::less<>>& meanings) {
  if (const auto known = meanings.find(node.text); node.is("type_identifier") && known != meanings.end())
    node.meaning = known->second;
  for (Node& child : node.children) explain_types(child, meanings);
}

}  // namespace

const Node& Node::none() {
  static const Node kNone;
  return kNone;
}

std::string Node::squeezed() const {
  std::string dense{text};
  std::erase_if(dense, [](unsigned char c) { return std::isspace(c) != 0; });
  return dense;
}

const Node& Node::operator[](std::string_view name) const {
  const auto child = std::ranges::find(children, name, &Node::field);
  return child != children.end() ? *child : none();
}

const Node& Node::enclosing(std::string_view wanted) const {
  const Node* outer = above;
  while (outer != nullptr && !outer->is(wanted)) outer = outer->above;
  return outer != nullptr ? *outer : none();
}

Nodes Node::parts() const {
  Nodes named;
  for (const Node& child : children) {
    if (child.is_named) named.push_back(&child);
  }
  return named;
}

const Node& Node::part(std::size_t index) const {
  const Nodes named = parts();
  return index < named.size() ? *named[index] : none();
}

const Node& Node::next() const {
  const Nodes siblings = parent().parts();
  const auto own = std::ranges::find(siblings, this);
  return siblings.end() - own > 1 ? *own[1] : none();
}

Nodes Node::find(std::string_view wanted, std::string_view word) const {
  Nodes found;
  collect_nodes(*this, wanted, word, found);
  return found;
}

bool lies_in(const Node& node, const Nodes& scopes) {
  return std::ranges::any_of(scopes, [&](const Node* scope) { return scope->holds(node); });
}

void Tree::set_type_names(std::map<std::string, std::string, std::less<>> meanings) {
  meanings_ = std::move(meanings);
  explain_types(root_, meanings_);
}

Tree::Tree(std::string source) : source_{std::move(source)} {
  std::string plain = parsable(source_);
  parse_into(root_, plain, source_);
  if (brace_misread_variables(root_, plain)) parse_into(root_, plain, source_);
}

}  // namespace krnopt::syntax
