#include "profile/capture/tuning.hpp"

#include <algorithm>
#include <map>
#include <set>
#include <unordered_map>

#include "base/paths.hpp"
#include "base/text.hpp"
#include "base/yaml.hpp"

namespace krnopt::profile {
namespace {

std::set<Id> tuning_helpers(const Timeline& timeline) {
  static const std::vector<std::string> kParts =
      Yaml::load(data_dir() / "rules/capture.yaml")["kernels"]["tuning"].texts();
  std::set<Id> helpers;
  for (Id name = 0; name < timeline.texts.size(); ++name) {
    const std::string& text = timeline.text(name);
    const auto is_part = [&](const std::string& part) { return contains(text, part); };
    if (std::ranges::any_of(kParts, is_part)) helpers.insert(name);
  }
  return helpers;
}

std::set<std::string> only_tried(const Timeline& timeline) {
  const std::set<Id> helpers = tuning_helpers(timeline);
  if (helpers.empty()) return {};
  std::unordered_map<std::uint32_t, std::uint32_t> thread_of_call;
  for (const Call& call : timeline.calls) thread_of_call[call.correlation] = call.thread;
  std::map<std::uint32_t, std::int64_t> tuned_until;  // By thread, which may go on to other work.
  for (const Work& work : timeline.work) {
    if (helpers.contains(work.name)) tuned_until[thread_of_call[work.correlation]] = work.start;
  }
  std::map<Id, bool> is_used;
  for (const Work& work : timeline.work) {
    if (work.kind == WorkKind::kernel) is_used[work.name] |= work.start > tuned_until[thread_of_call[work.correlation]];
  }
  std::set<std::string> names;
  for (const auto& [name, used] : is_used) {
    if (!used) names.insert(timeline.text(name));
  }
  return names;
}

}  // namespace

void mark_tuners_kernels(Capture& capture) {
  for (protocol::Process& process : capture.processes) {
    const auto timeline = capture.timelines.find(timeline_name(process));
    if (timeline == capture.timelines.end()) continue;
    const std::set<std::string> tried = only_tried(*timeline->second);
    for (protocol::Kernel& kernel : process.kernels) kernel.autotuning |= tried.contains(kernel.name);
  }
}

}  // namespace krnopt::profile
