#include "rules/check.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <set>

#include "base/error.hpp"
#include "base/text.hpp"
#include "evidence/declarations.hpp"
#include "rules/syntax.hpp"

namespace krnopt::rules {
namespace {

const Declaration kAnyNumber{};
const Declaration kAnyText{.type = Declaration::Type::text};

bool is_text(const Declaration* type) { return type != nullptr && type->type == Declaration::Type::text; }

// Follows the names in scope through one rule. A null type is one that a mistake left open.
class Checker {
 public:
  Checker(std::string file, std::vector<const DeclaredFacts*> layers, std::vector<Mistake>& mistakes)
      : file_{std::move(file)}, layers_{std::move(layers)}, mistakes_{mistakes} {
    layers_.insert(layers_.end(), {&declarations().program, &declarations().gpu});
  }

  void add_layer(const DeclaredFacts& facts) { layers_.insert(layers_.begin(), &facts); }

  void define(const std::vector<Definition>& definitions) {
    for (const auto& [name, expression] : definitions) {
      const Declaration* type = nullptr;
      line_ = expression.line();
      for (const Node& node : expression.alternatives()) type = type_of(node);
      named_[name] = type;
    }
  }

  // The model of time turns these into `gain`.
  void leaves(const std::vector<Definition>& parts) {
    for (const auto& [name, expression] : parts) {
      number(expression);
      look_up(name);
      named_["gain"] = &kAnyNumber;
    }
  }

  void number(const std::optional<Expression>& expression) {
    if (!expression) return;
    line_ = expression->line();
    for (const Node& node : expression->alternatives()) require_number(node);
  }

  void phrase(const Phrase& phrase) {
    for (const auto& [when, text] : phrase.alternatives()) {
      number(when.condition());
      line_ = text.line();
      for (const std::string& name : text.facts()) look_up(name);
    }
  }

 private:
  void report(std::string cause, std::string next_step) {
    mistakes_.push_back({file_, line_, std::move(cause), std::move(next_step)});
  }

  const Declaration* look_up(const std::string& name) {
    if (const auto found = named_.find(name); found != named_.end()) return found->second;
    for (const DeclaredFacts* layer : layers_) {
      if (const auto found = layer->find(name); found != layer->end()) return &found->second;
    }
    std::vector<std::string> names;
    for (const auto& [known, type] : named_) names.push_back(known);
    for (const DeclaredFacts* layer : layers_) {
      for (const auto& [known, type] : *layer) names.push_back(known);
    }
    report(fmt::format("there is no fact `{}` here", name), suggest_names(name, names));
    return named_[name] = nullptr;
  }

  void require_number(const Node& node) {
    if (is_text(type_of(node))) report("a text stands where a number is due", R"(compare it: name == "text")");
  }

  void check_comparison(const Node& node) {
    const std::array types{type_of(node.operands[0]), type_of(node.operands[1])};
    if (types[0] == nullptr || types[1] == nullptr) return;
    if (is_text(types[0]) != is_text(types[1])) report("a text is compared with a number", "correct that line");
    for (std::size_t side = 0; side < 2; ++side) {
      const auto* literal = std::get_if<std::string>(&node.operands[1 - side].literal);
      const std::vector<std::string>& values = types[side]->values;
      if (literal == nullptr || values.empty() || std::ranges::count(values, *literal) > 0) continue;
      report(fmt::format("`{}` is never '{}'", node.operands[side].name, *literal), suggest_names(*literal, values));
    }
  }

  const Declaration* type_of(const Node& node) {
    switch (node.kind) {
      case Node::Kind::literal:
        return std::holds_alternative<double>(node.literal) ? &kAnyNumber : &kAnyText;
      case Node::Kind::name:
        return look_up(node.name);
      case Node::Kind::known:
        look_up(node.name);
        break;
      case Node::Kind::choice: {
        require_number(node.operands[0]);
        const std::array types{type_of(node.operands[1]), type_of(node.operands[2])};
        if (types[0] == nullptr || types[1] == nullptr) return nullptr;
        if (is_text(types[0]) != is_text(types[1]))
          report("one branch is a text, and one a number", "correct that line");
        return is_text(types[0]) ? &kAnyText : &kAnyNumber;
      }
      case Node::Kind::equal:
      case Node::Kind::unequal:
        check_comparison(node);
        break;
      default:
        for (const Node& operand : node.operands) require_number(operand);
    }
    return &kAnyNumber;
  }

  std::string file_;
  std::vector<const DeclaredFacts*> layers_;
  std::vector<Mistake>& mistakes_;
  std::map<std::string, const Declaration*> named_;
  int line_ = 0;
};

// Null, after a report, for a kind that the rule's scope does not have.
const DeclaredFacts* site_facts(const Rule& rule, const std::string& kind, std::vector<Mistake>& mistakes) {
  std::vector<std::string> kinds;
  for (const auto& [name, site] : declarations().sites) {
    if (site.of_program != rule.of_program) continue;
    if (name == kind) return &site.facts;
    kinds.push_back(name);
  }
  mistakes.push_back({rule.file, rule.line,
                      fmt::format("a {} has no site `{}`", rule.of_program ? "program" : "kernel", kind),
                      suggest_names(kind, kinds)});
  return nullptr;
}

void check_names(const Rule& rule, const DeclaredFacts& static_ranks, std::vector<Mistake>& mistakes) {
  DeclaredFacts defaults;
  for (const auto& [name, value] : rule.defaults) defaults[name];
  std::vector<const DeclaredFacts*> layers{&defaults};
  if (!rule.of_program) layers.insert(layers.begin(), {&declarations().kernel, &static_ranks});
  if (const auto* facts = rule.at ? site_facts(rule, rule.at->each, mistakes) : nullptr) {
    Checker pointer{rule.file, layers, mistakes};
    pointer.add_layer(*facts);
    pointer.number(rule.at->by);
  }
  Checker checker{rule.file, layers, mistakes};
  if (!rule.of_program && rule.basis == Basis::measured) checker.add_layer(declarations().sites.at(kLineSite).facts);
  if (!rule.each.empty()) {
    const DeclaredFacts* facts = site_facts(rule, rule.each, mistakes);
    if (facts == nullptr) return;
    checker.add_layer(*facts);
  }
  checker.define(rule.let);
  checker.leaves(rule.leaves);
  for (const auto& expression : {std::optional{rule.when}, rule.warn_when, rule.error_when, rule.rank})
    checker.number(expression);
  if (rule.speedup) {
    for (const auto& bound : {std::optional{rule.speedup->likely}, rule.speedup->low, rule.speedup->high}) {
      checker.number(bound);
    }
  }
  for (const Phrase* text : {&rule.message, &rule.seen, &rule.change}) checker.phrase(*text);
}

DeclaredFacts static_ranks_of(const std::vector<Rule>& rules) {
  DeclaredFacts ranks;
  for (const Rule& rule : rules) ranks[static_rank_fact(rule.category)];
  return ranks;
}

}  // namespace

std::vector<Mistake> check_rules(const std::vector<Rule>& rules) {
  const DeclaredFacts static_ranks = static_ranks_of(rules);
  std::vector<std::string> ids;
  for (const Rule& rule : rules) ids.push_back(rule.id);
  std::vector<Mistake> mistakes;
  std::set<std::string> categories;
  for (const Rule& rule : rules) {
    check_names(rule, static_ranks, mistakes);
    for (const std::string& id : rule.same_as) {
      if (std::ranges::count(ids, id) > 0) continue;
      mistakes.push_back({rule.file, rule.line, fmt::format("there is no rule `{}`", id), suggest_names(id, ids)});
    }
    for (const std::string& category : rule.supersedes) {
      if (rule.of_program ? std::ranges::count(rules, category, &Rule::category) > 0 : category == "all") continue;
      mistakes.push_back({rule.file, rule.line, fmt::format("this rule cannot supersede `{}`", category),
                          "give it `scope: program`, and name a category that some rule has"});
    }
    if (!categories.insert(rule.category).second) continue;
    // Any name makes a category, so a slip of one letter would make one too.
    for (const std::string& other : categories) {
      if (edit_distance(rule.category, other) != 1) continue;
      mistakes.push_back({rule.file, rule.line, fmt::format("`{}` starts a new category", rule.category),
                          fmt::format("write `{}` if that was meant", other)});
    }
  }
  return mistakes;
}

std::vector<Mistake> check_definitions(const std::vector<Definition>& definitions, const std::string& file,
                                       const std::vector<Rule>& rules) {
  const DeclaredFacts static_ranks = static_ranks_of(rules);
  std::vector<Mistake> mistakes;
  Checker{file, {&declarations().kernel, &static_ranks}, mistakes}.define(definitions);
  return mistakes;
}

void refuse(const std::vector<Mistake>& mistakes) {
  if (!mistakes.empty()) throw InputError{mistakes.front().text(), mistakes.front().next_step};
}

}  // namespace krnopt::rules
