#include "advise/compare/steps.hpp"

#include <algorithm>
#include <cmath>
#include <map>

#include "advise/program/study.hpp"

namespace krnopt::advise {
namespace {

// The host's part of a step differs by this much between two runs of one program, though its steps within a run agree.
constexpr double kHostDrift = 0.25;
constexpr double kSmallestStepShiftUs = 2;
constexpr double kLikeCounts = 1.5;
constexpr double kSmallestMovedPart = 0.02;

// How often a step launches each kernel on each grid, with the time of those launches.
std::map<std::pair<std::string, std::uint64_t>, std::pair<double, double>> launches_of_step(const Study& study) {
  std::map<std::pair<std::string, std::uint64_t>, std::pair<double, double>> launches;
  for (const Job& job : study.replay.jobs) {
    if (job.task->kernel == nullptr) continue;
    auto& [count, us] = launches[{job.task->kernel->name, job.work().size}];
    count += 1 / study.replay.steps;
    us += job.duration_us;
  }
  return launches;
}

// How many new steps do the work of an old one. Runs with about as many steps have like steps. Otherwise the heaviest
// kernel that both launch on the same grid is the measure, and with none, whole runs are taken to do the same work.
double steps_for_one(const Study& before, const Study& after) {
  if (before.steps.are_marked && after.steps.are_marked) return 1;
  const bool are_whole_runs = before.run.is_capture() && after.run.is_capture();
  const double by_runs = after.steps.repeats / before.steps.repeats;
  if (by_runs < kLikeCounts && by_runs > 1 / kLikeCounts) return 1;
  const auto new_launches = launches_of_step(after);
  double most_us = 0;
  double by_kernel = are_whole_runs ? by_runs : 1;
  for (const auto& [kernel, launches] : launches_of_step(before)) {
    const auto same = new_launches.find(kernel);
    if (same == new_launches.end() || launches.second <= most_us) continue;
    most_us = launches.second;
    by_kernel = launches.first / same->second.first;
  }
  return by_kernel;
}

// How far the mean step may be off by chance, as a share of it: about two standard errors.
double uncertainty(const Study& study) { return study.parts.noise / std::sqrt(std::max(study.replay.steps / 4, 1.0)); }

// krnopt's callbacks do the same work for the same calls, so their time is a gauge of the host's speed, which on a
// shared machine changes twofold. Returns how much longer they took in `slower`, as a share; 0 where that says nothing.
double host_slowdown(const Study& faster, const Study& slower) {
  constexpr double kFewestCalls = 20;  // With fewer, each finds the caches cold.
  constexpr double kLikeCalls = 0.05;
  constexpr double kMostSlowdown = 1.2;
  const auto calls = [](const Study& study) {
    return static_cast<double>(study.replay.beats.size()) / study.replay.steps;
  };
  const auto own_time = [](const Study& study) {
    std::vector<double> times;
    for (const Beat& beat : study.replay.beats) times.push_back(static_cast<double>(beat.order->call.own));
    return quantile(times, 0.5);
  };
  if (calls(faster) < kFewestCalls || std::abs(calls(slower) / calls(faster) - 1) > kLikeCalls || own_time(faster) == 0)
    return 0;
  return std::clamp(own_time(slower) / own_time(faster) - 1, 0.0, kMostSlowdown);
}

}  // namespace

std::optional<StepComparison> compare_steps(const profile::Capture& before, const profile::Capture& after,
                                            double threshold) {
  const auto old_study = study_program(profile::timelines_of(before));
  const auto new_study = study_program(profile::timelines_of(after));
  if (!old_study || !new_study || !old_study->replay.loops || !new_study->replay.loops) return std::nullopt;
  const Parts& old_parts = old_study->parts;
  const Parts& new_parts = new_study->parts;
  const double ratio = steps_for_one(*old_study, *new_study);
  StepComparison result{.steps_before = std::max(1 / ratio, 1.0), .steps_after = std::max(ratio, 1.0)};
  result.before = {old_parts.step_us * result.steps_before, old_parts.noise};
  result.after = {new_parts.step_us * result.steps_after, new_parts.noise};

  const double idle_us = std::min((old_parts.step_us - old_parts.busy_us()) * result.steps_before,
                                  (new_parts.step_us - new_parts.busy_us()) * result.steps_after);
  const auto [shorter, longer] = std::minmax(result.before.us, result.after.us);
  // A side's noise counts in proportion to the shorter step, so that an unsteady regression cannot hide in its own.
  const double noise_us = std::min(uncertainty(*old_study) + uncertainty(*new_study), 1.0) * shorter;
  const bool is_longer = result.after.us > result.before.us;
  const double drift =
      kHostDrift + (is_longer ? host_slowdown(*old_study, *new_study) : host_slowdown(*new_study, *old_study));
  const bool differs =
      longer - shorter > std::max({threshold * shorter, noise_us, kSmallestStepShiftUs}) + drift * idle_us;
  result.is_slower = differs && is_longer;
  result.is_faster = differs && !result.is_slower;
  result.runs_more_often = new_study->steps.repeats > (1 + threshold) * ratio * old_study->steps.repeats;

  for (auto number = 0; differs && number <= static_cast<int>(Part::host); ++number) {
    const auto part = static_cast<Part>(number);
    StepComparison::MovedPart moved{to_string(part), old_parts.us(part) * result.steps_before,
                                    new_parts.us(part) * result.steps_after};
    if (std::abs(moved.after_us - moved.before_us) >= kSmallestMovedPart * longer)
      result.moved.push_back(std::move(moved));
  }
  std::ranges::stable_sort(result.moved, std::greater{},
                           [](const auto& part) { return std::abs(part.after_us - part.before_us); });
  return result;
}

}  // namespace krnopt::advise
