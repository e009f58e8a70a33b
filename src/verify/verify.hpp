#pragma once

#include <string>
#include <vector>

#include "evidence/verdict.hpp"
#include "verify/build.hpp"
#include "verify/company.hpp"
#include "verify/store/results.hpp"

namespace krnopt::verify {

struct RunOptions {
  bool counters = true;
  bool check_only = false;
  bool sanitize = false;
  double launch_timeout_s = 10;
};

// Runs one built setup in a worker on the local GPU. Whatever its kernels do, the answer is a verdict.
Verdict run_setup(const RunSetup& setup, const Build& build, const RunOptions& options, const Company& company);

// What the result store keeps of a verdict.
StoredResult result_to_store(const Verdict& verdict, const Manifest& manifest, const Target& target);

}  // namespace krnopt::verify
