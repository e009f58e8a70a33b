#include "advise/judge.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "advise/account/blame.hpp"
#include "base/error.hpp"
#include "base/paths.hpp"
#include "base/text.hpp"
#include "evidence/fact_names.hpp"
#include "rules/apply.hpp"

namespace krnopt::advise {
namespace {

fs::path builtin_rules() { return data_dir() / "rules/findings"; }

std::vector<rules::Rule> all_rules(std::vector<fs::path> folders, const std::vector<rules::Rule>& more) {
  folders.insert(folders.begin(), builtin_rules());
  std::vector<rules::Rule> all = rules::load_rules(folders);
  all.insert(all.end(), more.begin(), more.end());
  return all;
}

// A file names a twin on one side only.
void join_twins(std::vector<rules::Rule>& rules) {
  std::map<std::string, std::set<std::string>> twins;
  for (const auto& rule : rules) {
    for (const std::string& other : rule.same_as) {
      twins[rule.id].insert(other);
      twins[other].insert(rule.id);
    }
  }
  for (auto& rule : rules) rule.same_as.assign(twins[rule.id].begin(), twins[rule.id].end());
}

// The strongest static finding of each category, as facts for the measured rules.
Facts static_ranks(const std::vector<Finding>& findings) {
  Facts ranks;
  for (const auto& finding : findings) {
    const std::string name = rules::static_rank_fact(finding.category);
    if (finding.rank > ranks.number(name).value_or(0)) ranks.set(name, finding.rank);
  }
  return ranks;
}

void borrow_location(Finding& measured, const std::vector<Finding>& from_code) {
  const auto twin = std::ranges::find(from_code, measured.category, &Finding::category);
  if (measured.location || twin == from_code.end()) return;
  measured.location = twin->location;
  measured.also_at = twin->also_at;
}

// Amdahl's law, over the program's GPU time.
void add_program_speedup(Finding& finding, const KernelEvidence& kernel, const Facts& program) {
  const auto own = kernel.facts.number(fact::kTotalUs);
  const double all = program.number(fact::kProgramKernelUs).value_or(0);
  if (!finding.estimated_speedup || !own || all <= 0) return;
  const auto whole = [share = std::min(*own / all, 1.0)](double gain) { return 1 / (1 - share + share / gain); };
  const Speedup& part = *finding.estimated_speedup;
  finding.program_speedup = Speedup{whole(part.low), whole(part.likely), whole(part.high)};
}

void keep_strongest_of_each_rule(std::vector<rules::Hit>& hits) {
  std::ranges::stable_sort(hits, rules::reported_before, &rules::Hit::finding);
  std::set<std::string> seen;
  std::erase_if(hits, [&](const rules::Hit& hit) { return !seen.insert(hit.finding.rule).second; });
}

std::vector<Finding> findings_of(const std::vector<rules::Hit>& hits) {
  std::vector<Finding> findings;
  std::ranges::transform(hits, std::back_inserter(findings), &rules::Hit::finding);
  return findings;
}

bool needs_action(const Finding& finding) { return finding.severity != Severity::note; }

// A wrong result comes before a slow one, and a debug build before its symptoms.
bool precedes_any_gain(const Finding& finding, const std::vector<rules::Rule>& rules) {
  const auto supersedes_all = [&](const rules::Rule& rule) {
    return rule.id == finding.rule && std::ranges::count(rule.supersedes, "all") > 0;
  };
  return finding.severity == Severity::error ||
         (needs_action(finding) && (finding.category == "correctness" || std::ranges::any_of(rules, supersedes_all)));
}

// A run says nothing against these: they are not about speed.
bool is_hazard(const Finding& finding, const std::vector<rules::Rule>& rules) {
  return precedes_any_gain(finding, rules) || finding.category == "correctness" || finding.category == "build-target";
}

// Rules on waits come last, because they read what the account left unexplained.
bool reads_waits(const rules::Rule& rule) { return rule.each == kWaitSite; }

bool reads_counters(const rules::Rule& rule) {
  return !rule.of_program && rule.basis == Basis::measured && !reads_waits(rule);
}

}  // namespace

std::string to_string(KernelVerdict verdict) {
  return verdict == KernelVerdict::improvable ? "improvable"
         : verdict == KernelVerdict::at_limit ? "at-limit"
                                              : "no-finding";
}

Judge::Judge(const std::vector<fs::path>& extra_rule_dirs, const std::vector<std::string>& ignored,
             const std::vector<rules::Rule>& page_rules)
    : rules_{all_rules(extra_rule_dirs, page_rules)},
      model_{rules_},
      accountant_{rules_},
      ignored_{ignored.begin(), ignored.end()} {
  for (rules::Mistake& mistake : rules::check_rules(rules_)) {
    if (mistake.file.starts_with((builtin_rules() / "").string())) rules::refuse({mistake});
    mistakes_.push_back(std::move(mistake));
  }
  join_twins(rules_);
  std::vector<std::string> names;
  for (const auto& rule : rules_) names.insert(names.end(), {rule.id, rule.category});
  for (const auto& name : ignored) {
    if (std::ranges::find(names, name) != names.end()) continue;
    throw InputError{fmt::format("there is no rule '{}' to ignore", name), suggest_names(name, names)};
  }
}

rules::Silenced Judge::silencer(const std::optional<Location>& start, const Sources& sources) const {
  return [this, start, &sources](const rules::Rule& rule, const std::optional<Location>& location) {
    const auto names_rule = [&](const std::string& name) {
      return name == rule.id || name == rule.category || std::ranges::count(rule.same_as, name) > 0;
    };
    return std::ranges::any_of(ignored_, names_rule) ||
           (location && std::ranges::any_of(sources.ignored_at(*location), names_rule)) ||
           (start && std::ranges::any_of(sources.ignored_at(*start), names_rule));
  };
}

std::vector<rules::Hit> Judge::apply(const std::function<bool(const rules::Rule&)>& chosen,
                                     const std::vector<Site>& sites, const rules::Scope& scope,
                                     const rules::Silenced& silenced) const {
  const rules::Estimator estimator = [&](const Facts& kept) { return accountant_.estimate(kept, scope); };
  std::vector<rules::Hit> hits;
  for (const auto& rule : rules_) {
    if (!chosen(rule)) continue;
    if (auto hit = rules::apply_rule(rule, sites, scope, silenced, estimator)) hits.push_back(std::move(*hit));
  }
  keep_strongest_of_each_rule(hits);
  return hits;
}

std::vector<Finding> Judge::judge_program(const Facts& program, const std::vector<Site>& sites, const Target& target,
                                          const Sources& sources) const {
  const Facts gpu = gpu_facts(target);
  auto findings =
      findings_of(apply(&rules::Rule::of_program, sites, {{&program, &gpu}}, silencer(std::nullopt, sources)));
  for (auto& finding : findings) finding.program_speedup = std::exchange(finding.estimated_speedup, std::nullopt);
  return findings;
}

std::vector<rules::Hit> Judge::weigh_static(const std::vector<Finding>& from_code,
                                            const std::vector<rules::Hit>& measured, const KernelEvidence& kernel,
                                            const rules::Scope& scope) const {
  std::vector<rules::Hit> standing;
  for (const Finding& finding : from_code) {
    const auto replaces = [&](const rules::Hit& hit) { return hit.finding.category == finding.category; };
    if (is_hazard(finding, rules_)) {
      standing.push_back({finding, {}});
    } else if (std::ranges::none_of(measured, replaces) && !accountant_.refutes(finding.category, scope)) {
      standing.push_back(accountant_.measure(finding, kernel.sites, scope));
    }
  }
  for (auto& [finding, kept] : standing) {
    const auto would_have_shown_it = [&](const rules::Rule& rule) {
      return reads_counters(rule) && rule.category == finding.category;
    };
    if (is_hazard(finding, rules_) || std::ranges::none_of(rules_, would_have_shown_it)) continue;
    for (const rules::Hit& other : measured) {
      if (needs_action(other.finding)) finding.rank = std::min(finding.rank, other.finding.rank);
    }
  }
  return standing;
}

void Judge::judge_run(KernelEvidence& kernel, const rules::Scope& outer, const Sources& sources,
                      Judgement& judgement) const {
  const rules::Scope scope = outer.inside(kernel.facts);
  const rules::Silenced silenced = silencer(kernel.location, sources);
  const std::vector<Finding> from_code = std::move(judgement.findings);
  kernel.facts.merge(static_ranks(from_code));
  judgement.counted = model_.derive(kernel, outer);
  accountant_.derive(kernel, outer, sources);

  bool any_silenced = false;
  std::vector<rules::Hit> hits = apply(reads_counters, kernel.sites, scope, [&](const auto& rule, const auto& line) {
    const bool is_silenced = silenced(rule, line);
    any_silenced = any_silenced || is_silenced;
    return is_silenced;
  });
  for (rules::Hit& hit : hits) borrow_location(hit.finding, from_code);
  accountant_.pair_up(hits, scope);
  const std::vector<rules::Hit> standing = weigh_static(from_code, hits, kernel, scope);
  // A fault that the user has accepted still explains its time.
  const rules::Silenced never = [](const auto&, const auto&) { return false; };
  std::vector<rules::Hit> explaining = any_silenced ? apply(reads_counters, kernel.sites, scope, never) : hits;
  for (auto* some : {&hits, &explaining}) some->insert(some->end(), standing.begin(), standing.end());
  judgement.account = accountant_.settle(explaining, kernel, outer);
  judgement.headroom = kernel.facts.number("gain_at_floor");

  std::vector<Finding>& findings = judgement.findings = findings_of(hits);
  for (const rules::Hit& hit : apply(reads_waits, kernel.sites, scope, silenced)) findings.push_back(hit.finding);
  std::ranges::stable_sort(findings, rules::reported_before);
  std::ranges::stable_partition(findings, [&](const Finding& finding) { return precedes_any_gain(finding, rules_); });
  if (judgement.counted && accountant_.at_limit(scope)) judgement.verdict = KernelVerdict::at_limit;
}

Judgement Judge::judge(KernelEvidence& kernel, const Facts& program, const Target& target,
                       const Sources& sources) const {
  const Facts gpu = gpu_facts(target);
  const rules::Scope outer{{&program, &gpu}};
  const auto is_static = [](const rules::Rule& rule) { return !rule.of_program && rule.basis != Basis::measured; };
  Judgement judgement{.findings = findings_of(apply(is_static, kernel.sites, outer.inside(kernel.facts),
                                                    silencer(kernel.location, sources)))};
  if (kernel.facts.find(fact::kDurationUs) != nullptr) judge_run(kernel, outer, sources, judgement);

  auto& findings = judgement.findings;
  for (auto& finding : findings) {
    if (!finding.location) finding.location = kernel.location;
    finding.kernel = kernel.name;
    add_program_speedup(finding, kernel, program);
  }
  if (std::ranges::any_of(findings, needs_action)) judgement.verdict = KernelVerdict::improvable;
  return judgement;
}

}  // namespace krnopt::advise
