#include "fix/patch/answers.hpp"

#include <algorithm>

#include "base/paths.hpp"
#include "base/yaml.hpp"

namespace krnopt::fix {
namespace {

struct RuleEdits {
  std::string rule;
  std::vector<std::string> edits;
};

std::vector<RuleEdits> read_rule_edits() {
  const Yaml file = Yaml::load(data_dir() / "rules/edits.yaml");
  file.require_version(1);
  std::vector<RuleEdits> all;
  for (const Yaml& entry : file["answers"].items()) {
    entry.allow_keys({"rules", "edits"});
    for (const std::string& rule : entry["rules"].texts()) all.push_back({rule, entry["edits"].texts()});
  }
  return all;
}

const std::vector<RuleEdits>& rule_edits() {
  static const std::vector<RuleEdits> kAll = read_rule_edits();
  return kAll;
}

}  // namespace

std::vector<std::string> edits_answering(const std::string& rule) {
  const auto found = std::ranges::find(rule_edits(), rule, &RuleEdits::rule);
  return found != rule_edits().end() ? found->edits : std::vector<std::string>{};
}

std::vector<std::string> answered_rules() {
  std::vector<std::string> rules;
  std::ranges::transform(rule_edits(), std::back_inserter(rules), &RuleEdits::rule);
  return rules;
}

std::vector<std::string> rules_of(const std::vector<Finding>& findings) {
  std::vector<std::string> rules;
  for (const Finding& finding : findings) {
    rules.push_back(finding.rule);
    std::ranges::copy(finding.same_as, std::back_inserter(rules));
  }
  return rules;
}

bool answers(const std::string& edit, const Finding& finding) {
  return std::ranges::any_of(rules_of({finding}), [&](const std::string& rule) {
    return std::ranges::count(edits_answering(rule), edit) > 0;
  });
}

}  // namespace krnopt::fix
