#pragma once

#include <chrono>
#include <optional>
#include <string>
#include <vector>

#include "advise/advice.hpp"
#include "advise/suggested_edit.hpp"
#include "fix/patch/change.hpp"
#include "fix/workspace.hpp"
#include "profile/capture/capture.hpp"
#include "trial/trial.hpp"

namespace krnopt::fix {

struct AppliedEdit {
  std::string edit;
  std::string description;
  std::string rule;  // Of the finding that it answers, or else the edit's own name.
  Location location;
  Effect effect = Effect::none;
  std::string assumes;
  std::optional<double> speedup;  // Over the edits before it.
};

// A patch, in place of the main one as far as that had come, that is faster but lowers precision too far.
struct OfferedPatch {
  std::string description;
  std::string patch;
  std::optional<double> speedup;
  std::optional<double> tolerance;  // The --rtol that admits it.
};

struct KernelFix {
  std::string name;
  std::optional<double> speedup;
  std::vector<AppliedEdit> edits;
  std::optional<OfferedPatch> offered;
  std::vector<Finding> left;
  std::vector<trial::JudgedCandidate> candidates;
  std::size_t launches = 0;  // The shapes and instances on which the patch was tried.
  std::vector<std::string> notes;
};

struct Fix {
  Target target;
  bool is_measured = false;
  Workspace files;
  std::vector<KernelFix> kernels;
  std::vector<std::string> notes;
};

struct Options {
  trial::Options trial;           // The program, the build's flags and the tolerance.
  std::vector<fs::path> sources;  // Where to look for a kernel whose code names no file.
  std::chrono::steady_clock::time_point deadline;
  std::string writer;
};

// Judges changes to the program's own kernels on their real launches, round after round, and keeps those that gain.
Fix fix_program(const profile::Capture& capture, const advise::Advice& advice, const Options& options);

// The changes that keep results, and whose finding is gone once they are compiled. It needs no GPU.
Fix fix_sources(const advise::Advice& advice, const code::Options& build);
// One such change for the first warning of each of the first few kernels, each against the file as it is.
std::vector<advise::SuggestedEdit> suggest_edits(const advise::Advice& advice, const code::Options& build);

}  // namespace krnopt::fix
