#include "fix/syntax/macros.hpp"

#include <re2/re2.h>

#include <algorithm>
#include <ranges>

#include "base/text.hpp"

namespace krnopt::fix {
namespace {

// On one line. A name needs no parentheses, and with them may read as a cast.
std::string written_out(const Node& call, const Node& macro) {
  static const RE2 kBreak{R"(\s*\\\r?\n\s*)", RE2::Latin1};
  static const RE2 kPiece{R"((?s)(\w+\(|\(\w+\)|\w+|.))", RE2::Latin1};
  std::string body = macro["value"].str();
  RE2::GlobalReplace(&body, kBreak, " ");
  const Nodes names = macro["parameters"].parts();
  std::string code;
  re2::StringPiece rest{body};
  for (std::string piece; RE2::Consume(&rest, kPiece, &piece);) {
    const bool is_wrapped = piece.size() > 2 && piece.starts_with('(');
    const auto name = std::ranges::find(names, is_wrapped ? piece.substr(1, piece.size() - 2) : piece, &Node::text);
    const Node& argument = call["arguments"].part(name - names.begin());
    const bool is_simple = argument.children.empty() || argument.is("field_expression");
    code += name == names.end() ? piece : is_wrapped && !is_simple ? "(" + argument.str() + ")" : argument.str();
  }
  return std::string{trim(code)};
}

bool can_write_out(const Node& call, const Node& macro) {
  const std::string_view body = macro["value"].text;
  return macro.is("preproc_function_def") && !contains(body, "#") && !contains(body, "//") &&
         !contains(call.text, "\n") && !call.is_broken &&
         macro["parameters"].parts().size() == call["arguments"].parts().size() &&
         macro_named(macro["name"]).begin == macro.begin && macro.parent().is("translation_unit");
}

bool is_loop_head(const Node& macro) {
  static const RE2 kHead{R"((?s)[\s\\]*for\s*\(.*\)\s*)", RE2::Latin1};
  return RE2::FullMatch(macro["value"].str(), kHead);
}

}  // namespace

std::string Unfolded::folded(std::string edited) const {
  for (const auto& [code, use] : uses) {
    for (std::size_t at = 0; (at = edited.find(code, at)) != std::string::npos; at += use.size()) {
      const std::string_view before = std::string_view{edited}.substr(0, at);
      const std::string_view lead = trim(before.substr(before.rfind('\n') + 1));
      const bool is_definition = lead.starts_with('#') || trim(before).ends_with('\\');
      if (!is_definition && (code.starts_with("for") || before.ends_with('['))) edited.replace(at, code.size(), use);
    }
  }
  return edited;
}

bool Unfolded::is_whole_in(const std::string& edited) const {
  const std::string back = folded(edited);
  return std::ranges::all_of(uses, [&](const auto& use) { return contains(back, use.second); });
}

// The grammar reads such a use in several ways, so it is found by its name and parsed alone.
Unfolded with_loops_unfolded(const std::string& text) {
  Unfolded result{text};
  if (!contains(text, "define")) return result;
  const Tree tree{text};
  for (const Node* macro : tree.root().find("preproc_function_def")) {
    if (!is_loop_head(*macro)) continue;
    const RE2 use{R"((?m)^[ \t]*()" + (*macro)["name"].str() + R"( ?\((?:[^()\n]|\([^()\n]*\))*\)))", RE2::Latin1};
    re2::StringPiece rest{text};
    for (std::string written; RE2::FindAndConsume(&rest, use, &written);) {
      const Tree alone{"int value = " + written + ";"};
      const Node& call = alone.root().part(0)["declarator"]["value"];
      if (!can_write_out(call, *macro)) continue;
      result.uses.emplace_back(written_out(call, *macro), written);
      RE2::Replace(&result.text, RE2{R"((?m)^([ \t]*))" + RE2::QuoteMeta(written), RE2::Latin1},
                   "\\1" + result.uses.back().first);
    }
  }
  return result;
}

Unfolded with_indices_unfolded(const Node& function) {
  Unfolded result{function.file().str()};
  const Nodes calls = contains(result.text, "define") ? function.find("call_expression") : Nodes{};
  std::size_t done_from = result.text.size();
  for (const Node* call : calls | std::views::reverse) {
    if (!call->parent().is("subscript_argument_list") || call->end() > done_from) continue;
    const Node& macro = macro_named((*call)["function"]);
    if (!can_write_out(*call, macro) || !trim(macro["value"].text).starts_with('(') || !is_pure(*call)) continue;
    result.uses.emplace_back(written_out(*call, macro), call->str());
    result.text.replace(call->begin, call->text.size(), result.uses.back().first);
    done_from = call->begin;
  }
  return result;
}

}  // namespace krnopt::fix
