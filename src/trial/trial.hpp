#pragma once

#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "advise/compare/changes.hpp"
#include "protocol/trial_messages.hpp"
#include "trial/candidate.hpp"

namespace krnopt::trial {

enum class Verdict { faster, slower, same, unclear, less_precise, unproven, wrong, failed };

std::string to_string(Verdict verdict);
inline bool is_correct(Verdict verdict) { return verdict <= Verdict::unclear; }

struct JudgedCandidate {
  Candidate candidate;
  protocol::Result result;
  Verdict verdict = Verdict::failed;
  std::optional<protocol::Gain> gain;  // A wrong or failed candidate has none.
  advise::Changes changes;
  bool made_by_krnopt = false;
};

JudgedCandidate judge_candidate(Candidate candidate, protocol::Result result, const protocol::Performance& original);

struct Trial {
  Target target;
  std::string kernel;
  protocol::Reached launch;
  protocol::Checking checking;
  bool cold_cache = false;
  std::vector<Finding> findings;  // The original's, from its code.
  protocol::Performance original;
  std::vector<protocol::Output> outputs;
  std::vector<std::string> states;
  std::vector<JudgedCandidate> candidates;
  std::vector<std::string> notes;

  // The fastest of the faster ones. One that changes results wins only if it clearly beats all that do not.
  [[nodiscard]] const JudgedCandidate* winner() const;
  // Whether a candidate of the user's is not correct, or no variant is.
  [[nodiscard]] bool has_bad_candidate() const;
};

struct Options {
  std::vector<std::string> program;
  std::string kernel;
  std::optional<std::uint64_t> launch;   // Unset takes the second, or the first if there is no other.
  std::optional<protocol::Shape> shape;  // Only launches of its grid and block count.
  std::vector<Candidate> candidates;
  // Makes further candidates from what is known so far, until it gives none. It is called on another thread, while the
  // program waits at the launch.
  std::function<std::vector<Candidate>(const Trial&)> next_round;
  code::Options build;
  protocol::Checking checking;
  std::vector<fs::path> rule_folders;  // For the findings that are compared.
  std::vector<std::string> ignored;
  bool cold_cache = false;
  bool counters = true;
  bool sanitize = true;
  bool compares_findings = true;  // It takes half as long as compiling.
  double hang_seconds = 0;
  double timing_seconds = 10;  // At most, for each round.
  std::optional<double> timeout_seconds;
  Progress progress;
};

// Runs the program up to the launch, and again after each kernel that hangs or faults. Throws InputError or
// MachineError when the original cannot be tried.
Trial run_trial(const Options& options);

}  // namespace krnopt::trial
