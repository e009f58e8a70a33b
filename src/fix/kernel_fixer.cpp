#include "fix/kernel_fixer.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cmath>
#include <ranges>

#include "base/error.hpp"
#include "base/text.hpp"
#include "code/names.hpp"
#include "code/source_lines.hpp"
#include "evidence/fact_names.hpp"
#include "fix/syntax/macros.hpp"
#include "fix/triton/configurations.hpp"
#include "fix/variants.hpp"
#include "fix/writer/writer.hpp"

namespace krnopt::fix {
namespace {

using Clock = std::chrono::steady_clock;

constexpr double kTimingSeconds = 3;
constexpr int kWriterPatience = 3;
// What is kept back from the search: a round for each kind of launch, and compute-sanitizer's limit.
constexpr std::chrono::seconds kRoundOfOne{4};
constexpr std::chrono::seconds kSanitizerTime{10};
// Of the time that is left. An unrolled loop can keep the compiler busy for minutes, and the rest must not wait for it.
constexpr double kCompilingShare = 0.45;
constexpr double kTritonShareOfBudget = 0.25;  // For compiling, which two more starts of the program must follow.

std::string why_not(const trial::JudgedCandidate& judged) {
  const std::string& detail = judged.result.failure.empty() ? judged.result.reason : judged.result.failure;
  return to_string(judged.verdict) + (detail.empty() ? "" : fmt::format(" ({:.300})", detail));
}

class KernelFixer {
 public:
  KernelFixer(const RunningKernel& kernel, const Options& options, Fix& fix)
      : kernel_{kernel}, options_{options}, fix_{fix}, trial_{options.trial} {
    trial_.build.target = fix.target;
    trial_.counters = false;
    trial_.timing_seconds = kTimingSeconds;
    if (!options.writer.empty()) writer_.emplace(options.writer, kernel.advice, fix.target);
  }

  void run() {
    std::optional<Search> search;
    attempt([&] { search = kernel_.file.extension() == ".py" ? triton_search() : cuda_search(); });
    if (!search) return;
    attempt([&] { climb(*search); });
    result_.candidates = searched_.candidates;
    add_notes(*search);
    const double own_gain = search->kept().front().speedups.back();
    if (const Version* rougher = search->rougher()) {
      result_.offered = {rougher->changes.back().description, fix_.files.patch_with(texts_of(rougher->changes.back())),
                         rougher->speedups.back() / own_gain, rougher->judged.result.error};
    }
    for (const Version& version : search->kept() | std::views::drop(1) | std::views::reverse) {
      std::optional<double> speedup;
      attempt([&] { speedup = confirm(version, *search); });
      if (speedup >= own_gain * kWorthwhileGain) return adopt(version, *speedup / own_gain);
    }
  }

 private:
  void add_note(const std::string& note) {
    if (std::ranges::count(result_.notes, note) == 0) result_.notes.push_back(note);
  }

  // What earlier steps have found still stands if one fails.
  template <class Step>
  void attempt(const Step& step) {
    try {
      step();
    } catch (const Error& error) {
      if (contains(error.what(), "was interrupted")) throw;
      add_note(seconds_left() <= 0 ? kOutOfBudget : fmt::format("{}; {}", error.what(), error.next_step()));
    }
  }

  [[nodiscard]] double seconds_left() const {
    return std::chrono::duration<double>{options_.deadline - Clock::now()}.count();
  }

  [[nodiscard]] trial::Options options_for(const LaunchKind& kind) const {
    trial::Options options = trial_;
    options.kernel = kind.symbol;
    options.shape = kind.shape;
    options.launch = kind.launches > 1 ? 2 : 1;
    options.timeout_seconds = seconds_left();
    if (options.timeout_seconds <= 0) throw InputError{"the budget ran out", "raise --budget"};
    return options;
  }

  [[nodiscard]] Texts texts_of(const Change& change) const {
    return sources_ ? sources_->texts_of(change.source) : Texts{{launching_file_, change.source}};
  }

  // The lines that were blamed hold only until the first edit.
  [[nodiscard]] Setting setting_for(const Version& best, const trial::Trial& so_far) const {
    Setting setting =
        sources_->setting(so_far.launch.symbol, best.changes.size() == 1 ? findings_ : std::vector<Finding>{},
                          fix_.target, best.changes.back().source);
    setting.shape = best.reshaped(so_far.launch.shape);
    setting.arguments = kernel_.kinds.front().arguments;
    if (best.changes.size() == 1) setting.registers = kernel_.advice.kernel.facts.number(fact::kRegisters);
    return setting;
  }

  // Those that the findings call for come first. The rest go with them, since a small gain that is taken early may
  // leave the code in a form that a large one no longer fits.
  std::vector<Change> edits_for(const Version& best, const trial::Trial& so_far) {
    if (so_far.candidates.empty()) findings_.insert(findings_.end(), so_far.findings.begin(), so_far.findings.end());
    std::vector<std::string> rules = rules_of(findings_);
    std::ranges::copy(answered_rules(), std::back_inserter(rules));
    const Change& last = best.changes.back();
    if (last.general_source.empty()) return changes_for(last.source, setting_for(best, so_far), rules, declined_);
    return changes_for(last.general_source, setting_for(best, so_far), rules, declined_, propose_under_usual_path);
  }

  std::vector<Change> cuda_rewrites(const Version& best, const trial::Trial& so_far) {
    Tree tree{best.changes.back().source};
    const auto kernel = find_kernel(tree, setting_for(best, so_far), declined_);
    return kernel ? writer_->propose(cuda_task(*kernel), so_far, search_ends_) : std::vector<Change>{};
  }

  // An answer that does not compile is refused at once, so that the writer hears why.
  std::vector<Change> triton_rewrites(const Version& best, const trial::Trial& so_far) {
    const std::string& text = best.changes.size() == 1 ? fix_.files.text(launching_file_) : best.changes.back().source;
    WriterTask task = triton_task(text, kernel_.kinds.front().symbol, so_far.launch.shape);
    task.take = [&, take = task.take](std::string_view answer) {
      Change change = take(answer);
      change.description = "it";
      triton_->candidate_of(change, so_far.launch.shape);
      return change;
    };
    return writer_->propose(task, so_far, search_ends_);
  }

  Search cuda_search() {
    sources_.emplace(kernel_.file, code::base_name(kernel_.kinds.front().symbol)).gather(trial_.build);
    for (const fs::path& file : sources_->files()) {
      if (code::was_edited_after(file, kernel_.built_at))
        throw InputError{relative_name(file) + " has changed since the program was built", "build it again"};
    }
    trial_.build = sources_->flags(trial_.build);
    const std::string text = sources_->text_in(fix_.files);
    if (Tree tree{with_loops_unfolded(text).text};
        !find_kernel(tree, {code::base_name(kernel_.kinds.front().symbol)}, declined_))
      throw InputError{"it is not edited: " + declined_, "`krnopt try` can judge a change of your own"};
    std::vector<Stage> stages{{std::bind_front(&KernelFixer::edits_for, this)}};
    if (writer_) stages.push_back({std::bind_front(&KernelFixer::cuda_rewrites, this), kWriterPatience});
    make_ = [this](const Version& version, const protocol::Shape& shape) {
      return candidate_of(version, *sources_, shape);
    };
    return {std::move(stages), make_, text};
  }

  Search triton_search() {
    triton_.emplace(options_for(kernel_.kinds.front()), kernel_.kinds.front().symbol);
    const TritonSearch found =
        triton_->search(kernel_.kinds.front().shape, fix_.files, kTritonShareOfBudget * seconds_left());
    if (found.changes.empty() && !writer_)
      throw InputError{"its configuration is not searched: " + found.reason, "`krnopt try` can judge one of your own"};
    launching_file_ = found.file.empty() ? kernel_.file : found.file;
    make_ = [this](const Version& version, const protocol::Shape& shape) {
      return triton_->candidate_of(version.changes.back(), shape);
    };
    // Each is a whole configuration, so it is tried against the best so far and not on top of it.
    const auto every = [changes = found.changes](const Version& /*best*/, const trial::Trial& /*so_far*/) {
      return changes;
    };
    std::vector<Stage> stages{{every}};
    if (writer_) stages.push_back({std::bind_front(&KernelFixer::triton_rewrites, this), kWriterPatience});
    return {std::move(stages), make_, std::nullopt};
  }

  // The time that the program takes to reach the launch says how long confirming will take.
  void climb(Search& search) {
    const Clock::time_point began = Clock::now();
    trial::Options rounds = options_for(kernel_.kinds.front());
    rounds.sanitize = false;
    rounds.compares_findings = writer_.has_value();
    rounds.next_round = [&](const trial::Trial& so_far) {
      if (so_far.candidates.empty()) {
        search_ends_ =
            options_.deadline - kSanitizerTime -
            (Clock::now() - began + kRoundOfOne) * std::ranges::count(kernel_.kinds, true, &LaunchKind::must_be_tried);
        search.stop_by(search_ends_);
      }
      searched_ = so_far;
      std::vector<trial::Candidate> candidates = search.next_round(so_far);
      const std::chrono::milliseconds share{std::llround(1000 * kCompilingShare * seconds_left())};
      for (trial::Candidate& candidate : candidates) candidate.compile_by = Clock::now() + share;
      return candidates;
    };
    trial::run_trial(rounds);
  }

  void add_notes(const Search& search) {
    if (!declined_.empty()) add_note("most edits decline it: " + declined_);
    if (search.mismatch()) {
      add_note(
          fmt::format("{} as it is does not pass for the program's kernel: it is {}; build the program again, "
                      "or give its flags with -I, -D, --nvcc-flag or --compile-commands",
                      relative_name(kernel_.file), why_not(*search.mismatch())));
    }
    if (search.ran_out_of_time()) add_note(kOutOfBudget);
    if (writer_) std::ranges::copy(writer_->notes(), std::back_inserter(result_.notes));
    const auto doubted = std::ranges::find_if(searched_.candidates, [&](const trial::JudgedCandidate& one) {
      return one.verdict == trial::Verdict::unproven && one.gain &&
             one.gain->speedup > search.kept().back().speedups.back() * kWorthwhileGain;
    });
    if (doubted != searched_.candidates.end())
      add_note(fmt::format("`{}` gains {:.2f}x, but is {}", doubted->candidate.name, doubted->gain->speedup,
                           why_not(*doubted)));
  }

  // Tries it afresh on every kind of launch, so that the luck of winning among many does not count. Returns its gain
  // over all of them.
  std::optional<double> confirm(const Version& version, const Search& search) {
    double before = 0;
    double after = 0;
    confirmation_notes_.clear();
    confirmed_kinds_ = 0;
    Clock::duration last_trial{};
    for (const LaunchKind& kind : kernel_.kinds) {
      const Clock::time_point began = Clock::now();
      if (!kind.must_be_tried && began + 2 * last_trial > options_.deadline) {
        confirmation_notes_.push_back(fmt::format("{} more of its grids were not tried, as {}",
                                                  kernel_.kinds.size() - confirmed_kinds_, kOutOfBudget));
        break;
      }
      trial::Options options = options_for(kind);
      options.candidates = {make_(version, kind.shape)};
      options.candidates[0].compile_by = options_.deadline;
      options.sanitize = &kind == kernel_.kinds.data();
      const trial::Trial tried = trial::run_trial(options);
      const trial::JudgedCandidate& judged = tried.candidates.front();
      if (!search.is_right(version, judged)) {
        add_note(fmt::format("`{}` is left out: on a grid of {} it is {}", judged.candidate.name,
                             fmt::join(kind.shape.grid, "x"), why_not(judged)));
        return std::nullopt;
      }
      if (options.sanitize) {
        confirmation_notes_ = tried.notes;
        fixed_ = judged.changes.fixed;
      }
      if (!trial::is_correct(judged.verdict)) {
        confirmation_notes_.push_back(fmt::format(
            "it differs from the original by up to {:.1g}, about as much as two runs of that do", judged.result.error));
      }
      const double weight = std::max(kind.total_us, 1e-3);
      before += weight;
      after += weight / judged.gain->speedup;
      ++confirmed_kinds_;
      last_trial = Clock::now() - began;
    }
    return before / after;
  }

  void adopt(const Version& version, double speedup) {
    const std::vector<Change>& changes = version.changes;
    std::size_t first = changes.size() - 1;  // A Triton configuration replaces all that came before it.
    while (first > 1 && changes[first].edit != kTritonConfiguration) --first;
    for (std::size_t i = first; i < changes.size(); ++i) {
      const std::size_t base = i == first ? 0 : i - 1;
      result_.edits.push_back(sources_ ? sources_->record_of(changes[i], changes[base].source, findings_)
                                       : record_of(changes[i], launching_file_,
                                                   base == 0 ? fix_.files.text(launching_file_) : changes[base].source,
                                                   changes[i].source, findings_));
      result_.edits.back().speedup = version.speedups[i] / version.speedups[base];
    }
    // The first gets what the others leave of the confirmed gain.
    result_.edits.front().speedup = speedup * version.speedups[first] / version.speedups.back();
    fix_.files.edit(texts_of(changes.back()));
    result_.speedup = speedup;
    result_.launches = confirmed_kinds_;
    for (const std::string& note : confirmation_notes_) add_note(note);
    std::erase_if(result_.left, [&](const Finding& finding) {
      const auto has_it = [&](const std::vector<Finding>& list) {
        return std::ranges::count(list, finding.category, &Finding::category) > 0;
      };
      const auto answers_it = [&](const AppliedEdit& edit) { return answers(edit.edit, finding); };
      const bool is_in_code = has_it(advise::findings_only_in(searched_.findings, {}));
      return finding.severity != Severity::error &&
             (is_in_code ? has_it(fixed_) : std::ranges::any_of(result_.edits, answers_it));
    });
  }

  const RunningKernel& kernel_;
  const Options& options_;
  Fix& fix_;
  KernelFix& result_ = fix_.kernels.back();
  trial::Options trial_;
  std::vector<Finding> findings_ = kernel_.advice.judgement.findings;
  std::optional<Sources> sources_;  // Of a CUDA kernel.
  std::optional<Writer> writer_;
  std::optional<TritonBuilder> triton_;
  fs::path launching_file_;  // Of a Triton kernel.
  CandidateMaker make_;
  Clock::time_point search_ends_;
  trial::Trial searched_;
  std::string declined_;
  std::vector<std::string> confirmation_notes_;
  std::vector<Finding> fixed_;  // In the code of the version that was confirmed last.
  std::size_t confirmed_kinds_ = 0;
};

}  // namespace

void fix_kernel(const RunningKernel& kernel, const Options& options, Fix& fix) {
  KernelFixer{kernel, options, fix}.run();
}

}  // namespace krnopt::fix
