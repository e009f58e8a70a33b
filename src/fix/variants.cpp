#include "fix/variants.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "base/paths.hpp"
#include "base/yaml.hpp"
#include "code/names.hpp"
#include "fix/patch/diff.hpp"
#include "fix/syntax/macros.hpp"

namespace krnopt::fix {
namespace {

trial::Candidate setting_variant(const Yaml& rule, const Yaml& value, const fs::path& file) {
  trial::Candidate variant{.file = file, .changes_results = rule["changes_results"].flag_or(false)};
  const std::string kind = rule["kind"].text();
  if (kind == "carveout") {
    variant.carveout_percent = static_cast<int>(value.number());
    variant.name = fmt::format("carve-out {}%", variant.carveout_percent);
  } else if (kind == "flag") {
    variant.name = variant.flag = value.text();
  } else {
    rule["kind"].fail("this is no kind of variant");
  }
  return variant;
}

std::vector<trial::Candidate> variants_answering(const std::vector<std::string>& ids, const trial::Trial& trial,
                                                 const fs::path& file) {
  const std::string text = read_file(file);
  const Sources sources{file, code::base_name(trial.launch.symbol)};
  Setting setting = sources.setting(trial.launch.symbol, trial.findings, trial.target, text);
  setting.shape = trial.launch.shape;
  std::vector<trial::Candidate> variants;
  std::string reason;
  for (const Change& change : changes_for(text, setting, ids, reason)) {
    variants.push_back(candidate_of({{change}}, sources, trial.launch.shape));
    variants.back().patch = unified_diff(relative_name(file), text, change.source);
  }
  const Yaml rules = Yaml::load(data_dir() / "rules/try.yaml");
  rules.require_version(1);
  for (const Yaml& rule : rules["variants"].items()) {
    const std::vector<std::string> answered = rule["for"].texts();
    if (std::ranges::find_first_of(answered, ids) == answered.end()) continue;
    for (const Yaml& value : rule["values"].items()) variants.push_back(setting_variant(rule, value, file));
  }
  return variants;
}

}  // namespace

// A loop's head that is a macro is read, but an edit that would change it is declined.
std::vector<Change> changes_for(const std::string& text, const Setting& setting, const std::vector<std::string>& ids,
                                std::string& reason, Proposer propose) {
  const Unfolded unfolded = with_loops_unfolded(text);
  Tree tree{unfolded.text};
  const auto kernel = find_kernel(tree, setting, reason);
  if (!kernel) return {};
  reason = kernel->hidden;
  std::vector<Change> changes = propose(*kernel, ids);
  std::erase_if(changes, [&](const Change& change) { return !unfolded.is_whole_in(change.source); });
  for (Change& change : changes) {
    change.source = unfolded.folded(change.source);
    change.general_source = unfolded.folded(change.general_source);
  }
  return changes;
}

trial::Candidate candidate_of(const Version& version, const Sources& sources, const protocol::Shape& original) {
  const protocol::Shape shape = version.reshaped(original);
  Launch launch = shape == original ? Launch{} : code::launch_of(shape);
  if (shape.dynamic_shared_bytes == original.dynamic_shared_bytes) launch.dynamic_shared_bytes.reset();
  return {.name = version.changes.back().description,
          .file = sources.unit(),
          .launch = launch,
          .edited_source = sources.unit_text(version.changes.back().source),
          .flag = version.flag,
          .changes_results = version.changes_results()};
}

std::vector<trial::Candidate> variants_for(const trial::Trial& trial, const fs::path& source) {
  const auto called_for = variants_answering(rules_of(advise::findings_only_in(trial.findings, {})), trial, source);
  return called_for.empty() ? variants_answering(answered_rules(), trial, source) : called_for;
}

}  // namespace krnopt::fix
