#pragma once

#include <cstddef>
#include <functional>
#include <vector>

#include "base/files.hpp"
#include "evidence/target.hpp"
#include "evidence/verdict.hpp"
#include "verify/setup.hpp"

// Most of an experiment's second or two goes to starting a process, its context and its libraries. So several start
// side by side, and take turns at the GPU.
namespace krnopt::verify {

// The other workers of this run that may be alive beside one. The default is none.
struct Company {
  int workers = 0;
  fs::path turns;  // The folder through which they take turns.
};

// As many as this GPU's memory and the host's cores have ample room for.
std::size_t workers_at_once(const Target& target);

// Calls `run` for each setup, on up to `at_once` threads, and `take` with each verdict, in order and on this thread.
// A setup that others could disturb runs alone. So does, again, one that could not start in company.
void run_in_company(const std::vector<RunSetup>& setups, std::size_t at_once,
                    const std::function<Verdict(std::size_t, const Company&)>& run,
                    const std::function<void(std::size_t, Verdict)>& take);

}  // namespace krnopt::verify
