// Fixes that rest on the compiler alone.
#include <algorithm>
#include <ranges>

#include "advise/compare/changes.hpp"
#include "base/error.hpp"
#include "code/names.hpp"
#include "evidence/fact_names.hpp"
#include "fix/fix.hpp"
#include "fix/patch/diff.hpp"
#include "fix/source_search.hpp"
#include "fix/sources.hpp"

namespace krnopt::fix {
namespace {

// Each costs a compilation.
constexpr std::size_t kAttemptsForFix = 4;
constexpr std::size_t kAttemptsForAdvice = 2;
constexpr std::size_t kKernelsWithSuggestion = 3;

struct Cleared {
  Change change;
  std::vector<Finding> findings;  // What the kernel has afterwards.
};

bool is_warning(const Finding& finding) { return finding.severity == Severity::warning; }

// One kernel's file, compiled again with each edit.
class Recompiler {
 public:
  Recompiler(const KernelEvidence& kernel, const Sources& sources, const Target& target, const code::Options& build)
      : symbol_{kernel.mangled_name},
        name_{kernel.name},
        registers_{kernel.facts.number(fact::kRegisters)},
        sources_{sources},
        build_{sources.flags(build)} {
    build_.target = target;
    build_.progress = {};  // It would name a temporary copy.
    build_.kernel_filter = code::base_name(symbol_);
  }

  // `reason` says why the kernel cannot be edited at all.
  std::optional<Cleared> clear(const Finding& finding, const std::vector<Finding>& findings, const std::string& text,
                               Effect effect, std::size_t attempts, std::string& reason) const {
    Tree tree{text};
    auto kernel = find_kernel(tree, sources_.setting(symbol_, {finding}, build_.target, text), reason);
    if (!kernel) return std::nullopt;
    reason = kernel->hidden;
    kernel->setting.shape = written_shape(*kernel);
    kernel->setting.registers = registers_;
    for (Change& change : propose_changes(*kernel, rules_of({finding}))) {
      if (change.effect != effect) continue;
      if (attempts-- == 0) break;
      const auto after = findings_with(change.source);
      // An edited launch may be one that the analysis cannot read, and a finding on a guessed launch is only a note.
      const auto remains = [&](const Finding& one) {
        return is_warning(one) ? one.category == finding.category : change.reshape && one.rule == finding.rule;
      };
      if (after && std::ranges::none_of(*after, remains) && advise::findings_only_in(*after, findings).empty())
        return Cleared{change, *after};
    }
    return std::nullopt;
  }

  [[nodiscard]] std::optional<std::vector<Finding>> findings_with(const std::string& text) const {
    static const advise::Judge judge;  // Most runs compile no edit, and need not read the rules again.
    const TempDir folder;
    const fs::path copy = folder / sources_.unit().filename();
    write_file_atomically(copy, sources_.unit_text(text));
    try {
      for (KernelEvidence& kernel : code::inspect_file(copy, build_).kernels) {
        if (kernel.name != name_) continue;
        std::vector<Finding> findings = judge.judge(kernel, {}, build_.target, {}).findings;
        for (Finding& finding : findings)
          finding.location = Location{sources_.path(), finding.location ? finding.location->line : 0};
        return findings;
      }
    } catch (const InputError&) {  // NOLINT(bugprone-empty-catch): an edit that does not compile is declined.
    }
    return std::nullopt;
  }

 private:
  // A grid that the source does not give counts as one block.
  static std::optional<protocol::Shape> written_shape(const Kernel& kernel) {
    if (!kernel.block_threads()) return std::nullopt;
    protocol::Shape shape;
    const auto size = [](std::optional<long long> constant) { return std::max(constant.value_or(1), 1LL); };
    std::ranges::transform(kernel.launches[0].grid.constants, shape.grid.begin(), size);
    std::ranges::transform(kernel.launches[0].block.constants, shape.block.begin(), size);
    return shape;
  }

  std::string symbol_;
  std::string name_;
  std::optional<double> registers_;
  const Sources& sources_;
  code::Options build_;
};

std::optional<fs::path> source_of_warnings(const advise::KernelAdvice& advice) {
  const bool is_wanted = advice.kernel.location && std::ranges::any_of(advice.judgement.findings, is_warning);
  const auto file = is_wanted ? find_source(advice.kernel, {}) : std::nullopt;
  return file && file->extension() != ".py" ? file : std::nullopt;
}

void clear_findings(const advise::KernelAdvice& advice, const fs::path& file, const code::Options& build, Fix& fix) {
  KernelFix& result = fix.kernels.back();
  Sources sources{file, code::base_name(advice.kernel.mangled_name)};
  sources.gather(build);
  const Recompiler recompiler{advice.kernel, sources, fix.target, build};
  std::vector<Finding> findings = advice.judgement.findings;
  // An edit for another kernel, or another instance of this one, moves the lines and may have cleared the findings.
  if (const std::string text = sources.text_in(fix.files); !fix.files.patch().empty())
    findings = recompiler.findings_with(text).value_or(findings);
  std::string reason;
  for (const Finding& original : advice.judgement.findings) {
    const auto current = std::ranges::find(findings, original.rule, &Finding::rule);
    if (current == findings.end() || !is_warning(*current)) continue;
    const std::string text = sources.text_in(fix.files);
    if (auto cleared = recompiler.clear(*current, findings, text, Effect::none, kAttemptsForFix, reason)) {
      result.edits.push_back(sources.record_of(cleared->change, text, {original}));
      fix.files.edit(sources.texts_of(cleared->change.source));
      findings = std::move(cleared->findings);
    } else if (!result.offered) {
      const auto rougher = recompiler.clear(*current, findings, text, Effect::less_precise, kAttemptsForFix, reason);
      if (rougher)
        result.offered = {rougher->change.description, fix.files.patch_with(sources.texts_of(rougher->change.source))};
    }
  }
  std::erase_if(result.left, [&](const Finding& one) {
    return is_warning(one) &&
           std::ranges::none_of(findings, [&](const Finding& now) { return now.rule == one.rule && is_warning(now); });
  });
  if (!reason.empty() && result.edits.empty()) result.notes.push_back("it is not edited: " + reason);
}

}  // namespace

Fix fix_sources(const advise::Advice& advice, const code::Options& build) {
  Fix fix{.target = advice.target, .notes = advice.notes};
  for (const advise::KernelAdvice& kernel : advice.kernels) {
    fix.kernels.push_back(
        {.name = kernel.kernel.name, .left = advise::findings_only_in(kernel.judgement.findings, {})});
    if (const auto file = source_of_warnings(kernel)) clear_findings(kernel, *file, build, fix);
  }
  return fix;
}

std::vector<advise::SuggestedEdit> suggest_edits(const advise::Advice& advice, const code::Options& build) {
  std::vector<advise::SuggestedEdit> edits;
  for (const advise::KernelAdvice& kernel : advice.kernels | std::views::take(kKernelsWithSuggestion)) {
    const auto file = source_of_warnings(kernel);
    const std::vector<Finding>& findings = kernel.judgement.findings;
    const auto finding = std::ranges::find_if(findings, is_warning);
    if (!file || finding->basis != Basis::static_analysis) continue;
    const std::string text = read_file(*file);
    std::string reason;
    const Sources sources{*file, code::base_name(kernel.kernel.mangled_name)};
    const auto cleared = Recompiler{kernel.kernel, sources, advice.target, build}.clear(
        *finding, findings, text, Effect::none, kAttemptsForAdvice, reason);
    if (!cleared) continue;
    const Change& change = cleared->change;
    edits.push_back({finding->kernel, finding->rule,
                     change.description + (change.assumes.empty() ? "" : "; this assumes that " + change.assumes),
                     *file, differences(text, change.source)});
  }
  return edits;
}

}  // namespace krnopt::fix
