#include "fix/search.hpp"

#include <algorithm>
#include <limits>
#include <thread>

namespace krnopt::fix {
namespace {

constexpr std::size_t kMostCandidatesInRound = 32;
constexpr std::size_t kFewestInFirstRound = 8;
constexpr double kChanceFactor = 2;     // One sample of the largest error says little of the next.
constexpr double kNewBottleneck = 1.3;  // After such a gain, a change that did nothing may meet another limit.
constexpr double kHopeless = 0.75;      // A change that leaves no more of the speed is not tried again.
constexpr double kNever = std::numeric_limits<double>::infinity();
constexpr auto kFastMath = "--use_fast_math";

// Of two that are about as fast, the one that keeps results wins, and then the earlier, which is the smaller.
bool is_better(const Version& one, const Version& other) {
  constexpr double kNoise = 1.02;
  const bool is_rougher =
      one.changes.back().effect == Effect::less_precise && other.changes.back().effect != Effect::less_precise;
  return one.speedups.back() > other.speedups.back() * (is_rougher ? kWorthwhileGain : kNoise);
}

}  // namespace

protocol::Shape Version::reshaped(protocol::Shape shape) const {
  for (const Change& change : changes) {
    if (change.reshape) shape = change.reshape(shape);
  }
  return shape;
}

bool Version::changes_results() const {
  return std::ranges::any_of(changes, [](const Change& change) { return change.effect >= Effect::reorders; });
}

Search::Search(std::vector<Stage> stages, CandidateMaker make, std::optional<std::string> unchanged)
    : stages_{std::move(stages)},
      make_{std::move(make)},
      unchanged_{std::move(unchanged)},
      kept_{Version{{Change{.description = "the file as it is", .source = unchanged_.value_or("")}}, {1}}} {}

bool Search::is_right(const Version& version, const trial::JudgedCandidate& judged) const {
  return trial::is_correct(judged.verdict) ||
         (judged.verdict == trial::Verdict::less_precise && judged.result.error < kChanceFactor * chance_error_ &&
          std::ranges::count(version.changes, Effect::less_precise, &Change::effect) == 0);
}

const Version* Search::rougher() const {
  return rougher_ && rougher_->speedups.back() >= kept_.back().speedups.back() * kWorthwhileGain ? &*rougher_ : nullptr;
}

// Fast math is the one common flag that changes results, so a file that differs gets a second chance with it.
void Search::take_control(const Version& control, const trial::Trial& so_far) {
  const trial::Verdict verdict = control.judged.verdict;
  const bool is_chance =
      verdict == trial::Verdict::less_precise && !std::ranges::all_of(so_far.outputs, &protocol::Output::repeats);
  if (trial::is_correct(verdict) || is_chance) {
    if (verdict == trial::Verdict::faster || verdict == trial::Verdict::slower)
      kept_[0].speedups = {control.judged.gain->speedup};
    if (is_chance) chance_error_ = control.judged.result.error;
    unchanged_.reset();
    mismatch_.reset();
    return;
  }
  if (!mismatch_) mismatch_ = control.judged;
  const bool may_be_flag = kept_[0].flag.empty() && verdict != trial::Verdict::failed;
  kept_[0].flag = kFastMath;
  stage_ = may_be_flag ? 0 : stages_.size();
  tried_sources_.clear();
  running_.clear();
}

// On a GPU that others use, or that grows hot, the same kernel can gain twice as much in one round as in the next.
double Search::drift_of_round() const {
  const std::optional<protocol::Gain>& again = running_.front().judged.gain;
  return kept_.size() > 1 && again && again->speedup > 0 ? again->speedup / kept_.back().speedups.back() : 1;
}

void Search::take_verdicts(const trial::Trial& so_far) {
  auto judged = so_far.candidates.end() - std::ssize(running_);
  for (Version& version : running_) version.judged = *judged++;
  if (unchanged_) take_control(running_.front(), so_far);
  if (mismatch_) return;
  const double drift = drift_of_round();
  const Version* best = nullptr;
  for (Version& version : running_) {
    if (version.changes.size() == kept_.back().changes.size()) continue;
    version.speedups.push_back(version.judged.gain ? version.judged.gain->speedup / drift : 0);
    const bool gains = version.speedups.back() >= kept_.back().speedups.back() * kWorthwhileGain;
    const bool passes =
        gains && is_right(version, version.judged) &&
        (version.judged.verdict == trial::Verdict::faster || !trial::is_correct(version.judged.verdict));
    const bool may_gain_later =
        is_right(version, version.judged) && version.speedups.back() > kept_.back().speedups.back() * kHopeless;
    retry_from_[version.changes.back().description] = passes           ? 0
                                                      : may_gain_later ? kept_.back().speedups.back() * kNewBottleneck
                                                                       : kNever;
    if (passes && (best == nullptr || is_better(version, *best))) best = &version;
    if (gains && !passes && version.judged.verdict == trial::Verdict::less_precise &&
        (!rougher_ || is_better(version, *rougher_)))
      rougher_ = version;
  }
  if (best != nullptr) {
    kept_.push_back(*best);
    retry_from_[best->changes.back().description] = kNever;
    stage_ = idle_rounds_ = 0;
  } else if (!is_stage_unfinished_ && ++idle_rounds_ >= stages_[stage_].patience) {
    ++stage_;
    idle_rounds_ = 0;
  }
}

void Search::propose(const trial::Trial& so_far, std::size_t most) {
  is_stage_unfinished_ = false;
  for (; stage_ < stages_.size(); ++stage_) {
    for (Change& change : stages_[stage_].propose(kept_.back(), so_far)) {
      if (retry_from_[change.description] > kept_.back().speedups.back() || tried_sources_.contains(change.source))
        continue;
      is_stage_unfinished_ = running_.size() == most;
      if (is_stage_unfinished_) return;
      tried_sources_.insert(change.source);
      running_.emplace_back(kept_.back()).changes.push_back(std::move(change));
    }
    if (!running_.empty()) return;
  }
}

// At the pace of the last round. The first has two for each core, since compiling takes most of the time.
std::size_t Search::candidates_that_fit(std::size_t last_round) const {
  if (last_round == 0)
    return std::clamp<std::size_t>(std::size_t{2} * std::thread::hardware_concurrency(), kFewestInFirstRound,
                                   kMostCandidatesInRound);
  const auto now = std::chrono::steady_clock::now();
  const double rounds = std::chrono::duration<double>{deadline_ - now} / (now - round_began_);
  // A smaller round is not much shorter: the original is run as often.
  const double fitting = rounds < 0.5 ? 0 : static_cast<double>(last_round) * std::min(rounds, 2 * rounds - 1);
  return static_cast<std::size_t>(std::min<double>(fitting, kMostCandidatesInRound));
}

std::vector<trial::Candidate> Search::next_round(const trial::Trial& so_far) {
  const std::size_t most = candidates_that_fit(running_.size());
  if (!running_.empty()) take_verdicts(so_far);
  running_.clear();
  round_began_ = std::chrono::steady_clock::now();
  ran_out_of_time_ = most == 0 && stage_ < stages_.size();
  if (most > 0) propose(so_far, most);
  if ((unchanged_ || kept_.size() > 1) && !running_.empty()) running_.insert(running_.begin(), kept_.back());
  std::vector<trial::Candidate> candidates;
  for (const Version& version : running_) candidates.push_back(make_(version, so_far.launch.shape));
  return candidates;
}

}  // namespace krnopt::fix
