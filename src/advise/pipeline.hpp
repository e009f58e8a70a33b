#pragma once

#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "advise/advice.hpp"
#include "advise/readers.hpp"
#include "code/inspect.hpp"
#include "kb/library.hpp"

namespace krnopt::advise {

struct Request {
  std::vector<fs::path> files;
  std::string program;
  std::function<Evidence()> run_program;  // Empty where no program was named.
  std::optional<std::string> gpu;
  code::Options code;  // Its kernel filter and progress serve every input; its target is set here.
  plan::PlanRequest plan;
  std::vector<fs::path> rule_folders;
  const kb::Library* library = nullptr;  // Brings the rules of its pages, and reading for findings and plans.
  std::vector<std::string> ignored;
  std::function<void(std::string_view)> warn;           // Hears of mistakes in those rules before any work is done.
  std::function<void(const KernelAdvice&)> on_scanned;  // Sees each kernel of a file of code as it is judged.
  bool judges_program = true;                           // As a whole, beside its kernels.
  bool keep_sites = false;                              // They take most of the memory of a large scan.
};

// Gives each file to the first reader that knows it, or else reads it as code, and judges what comes back.
Advice advise(const Request& request, const std::vector<Reader>& readers);

}  // namespace krnopt::advise
