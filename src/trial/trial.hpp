#pragma once

#include <optional>
#include <string>
#include <vector>

#include "replay/messages.hpp"
#include "trial/candidate.hpp"
#include "trial/changes.hpp"

namespace krnopt::trial {

struct Options {
  std::vector<std::string> program;
  std::string kernel;
  std::optional<std::uint64_t> launch;  // Unset takes the second, or the first if there is no other.
  std::vector<Candidate> candidates;
  std::optional<fs::path> source;  // To make variants from.
  inspect::Options build;
  replay::Checking checking;
  bool cold_cache = false;
  bool counters = true;
  double hang_seconds = 0;
  std::optional<double> timeout_seconds;
  Progress progress;
};

enum class Verdict { faster, slower, same, wrong, failed };

std::string to_string(Verdict verdict);

struct Judged {
  Candidate candidate;
  replay::Result result;
  Verdict verdict = Verdict::failed;
  std::optional<timing::Comparison> gain;  // Only a correct candidate has one.
  Changes changes;
  bool made_by_krnopt = false;
};

Judged judge_candidate(Candidate candidate, replay::Result result, const replay::Performance& original);

struct Trial {
  Target target;
  std::string kernel;
  replay::Reached launch;
  bool cold_cache = false;
  replay::Performance original;
  std::vector<replay::Output> outputs;
  std::vector<std::string> states;
  std::vector<Judged> candidates;
  std::vector<std::string> notes;

  // The fastest of the faster ones. One that changes results wins only if it clearly beats all that do not.
  [[nodiscard]] const Judged* winner() const;
  // Whether a candidate of the user's is wrong or failed, or every variant is.
  [[nodiscard]] bool has_bad_candidate() const;
};

// Runs the program up to the launch, and again after each kernel that hangs or faults. Throws InputError or
// MachineError when the original cannot be tried.
Trial run_trial(const Options& options);

}  // namespace krnopt::trial
