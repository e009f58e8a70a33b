#include "capture/run/settings.hpp"

#include <regex>

#include "base/error.hpp"
#include "base/paths.hpp"
#include "base/text.hpp"
#include "base/yaml.hpp"
#include "inspect/kernel_filter.hpp"

namespace krnopt::capture {
namespace {

// The injected library drops the names that the chip lacks, so other chips' names can all be asked for.
std::vector<std::string> wanted_counters() {
  std::vector<std::string> names;
  for (const auto& [fact, metric] : Yaml::load(data_dir() / "rules/metrics.yaml")["metrics"].entries()) {
    if (!metric["counter"]) continue;
    names.push_back(metric["counter"].text());
    for (const std::string& other : metric["or"].texts()) {
      if (contains(other, "__")) names.push_back(other);
    }
  }
  return names;
}

// The injected library matches with std::regex, because Debian's RE2 archive cannot go into a shared library.
// The report then matches with RE2, so a pattern must suit both, and is refused before the run if it does not.
void check_pattern(const std::string& pattern) {
  static_cast<void>(inspect::KernelFilter{pattern});
  try {
    static_cast<void>(std::regex{pattern});
  } catch (const std::regex_error& error) {
    throw InputError{"--kernel " + pattern + " is not a regular expression: " + error.what(),
                     "put a backslash before each ( [ * + ? that stands for itself"};
  }
}

}  // namespace

recording::Settings make_settings(const RecordOptions& options) {
  check_pattern(options.kernel_filter);
  const Yaml rules = Yaml::load(data_dir() / "rules/capture.yaml");
  rules.require_version(1);
  recording::Settings settings{
      .top = options.top,
      .budget_seconds = options.budget_seconds,
      .kernel_pattern = options.kernel_filter,
      .replay = options.replay,
      .kinds = {.communicating = rules["kernels"]["communicating"].texts(),
                .library = rules["kernels"]["library"].texts()},
      .metrics = wanted_counters(),
  };
  for (const auto& [fact, metric] : rules["instruction_metrics"].entries()) settings.sass_metrics[fact] = metric.text();
  return settings;
}

}  // namespace krnopt::capture
