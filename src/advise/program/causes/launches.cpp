// The host takes longer to launch the kernels than the GPU takes to run them.
#include <algorithm>

#include "advise/program/causes/cause.hpp"

namespace krnopt::advise {
namespace {

// With fewer launches between two waits, a graph has little to join.
constexpr std::size_t kFewestGraphLaunches = 6;
// Launching a graph, and the time from one of its nodes to the next, on an H100.
constexpr double kGraphLaunchUs = 10;
constexpr double kGraphSpacingUs = 0.5;
// A library's loop gets its graph from torch.compile, which checks the whole model's guards before each launch.
constexpr double kCompiledModelCallUs = 300;
// What a call of a function under jax.jit costs the host, with the wait for its result.
constexpr double kJitCallUs = 150;
// A step that runs this often is the body of an inner loop, and lax.scan leaves no call of it.
constexpr double kInnerLoopRepeats = 200;

bool is_in_framework(const Scene& scene, const Beat& beat) {
  double share = 0;
  for (const auto& [site, part] : sites_of_host_work(scene.study.run, beat))
    share += scene.study.run.places[site].in_framework ? part : 0;
  return share >= 0.5;
}

void put_in_graph(const Scene& scene, std::size_t begin, std::size_t end, bool under_jit, Cause& cause) {
  const auto beats = std::span{cause.changed.beats}.subspan(begin, end - begin);
  // XLA makes a graph of each compiled function by itself.
  const auto launches = [&](const Beat& beat) {
    return beat.kind() == CallKind::launch || (beat.kind() == CallKind::graph_launch && scene.framework == "jax");
  };
  if (static_cast<std::size_t>(std::ranges::count_if(beats, launches)) < kFewestGraphLaunches) return;
  for (Beat& beat : beats) {
    if (part_of(beat.kind()) != Part::launching || scene.place_of(beat).activity == "steering") continue;
    if (beat.host_us > scene.longest_dispatch_us() && !(under_jit && is_in_framework(scene, beat))) continue;
    cause.where.add(beat.host_us + beat.cost_us, beat.order->site, beat.order->borrows_site());
    cause.count += launches(beat) ? 1 : 0;
    beat.host_us = 0;
    beat.cost_us = 0;
    beat.waits_but_for.reset();
    for (Job& job : std::span{cause.changed.jobs}.subspan(beat.first_job, beat.end_job - beat.first_job)) {
      job.spacing_us = std::min(job.spacing_us, kGraphSpacingUs);
      job.latency_us = std::min(job.latency_us, kGraphLaunchUs);
    }
  }
  const bool is_steered =
      std::ranges::any_of(beats, [&](const Beat& beat) { return scene.place_of(beat).activity == "steering"; });
  beats.front().host_us += is_steered ? kCompiledModelCallUs : kGraphLaunchUs;
}

// Whether Python comes between at least this share of JAX's launches. Within one compiled function, XLA gets from a
// launch to the next in a few microseconds.
bool has_python_between(const Scene& scene, double share) {
  constexpr double kLeastPythonDispatchUs = 15;
  std::vector<double> gaps;
  for (const Beat& beat : scene.beats()) gaps.push_back(beat.after_unseen_wait ? 0 : beat.host_us);
  return quantile(gaps, 1 - share) > kLeastPythonDispatchUs;
}

Cause launching(const Scene& scene) {
  Cause cause{"launch-bound", scene, {Part::launching, Part::host}};
  const bool under_jit = scene.framework == "jax" && has_python_between(scene, 0.4);
  if (under_jit) cause.facts.set_text("form", "eager");
  const double calls_of_step = static_cast<double>(scene.beats().size()) / scene.study.replay.steps;
  if (scene.framework == "jax" && !has_python_between(scene, 0.5 / calls_of_step))
    cause.facts.set_text("form", "looped");
  // A graph ends where the host needs something from the GPU.
  const auto ends_graph = [&](const Beat& beat) {
    if (beat.after_unseen_wait) return true;
    return beat.waits_but_for && beat.kind() != CallKind::launch &&
           (!under_jit || scene.study.replay.downloads(beat) || beat.kind() == CallKind::wait);
  };
  // JAX waits for a step's result with no call, and each step stays one call of a jitted function.
  const bool calls_each_step = scene.framework == "jax" && scene.study.steps.repeats < kInnerLoopRepeats;
  std::size_t begin = 0;
  for (std::size_t at = 0; at < scene.beats().size(); ++at) {
    const Beat& beat = scene.beats()[at];
    const bool ends_call = calls_each_step && beat.ends_step;
    if (!ends_graph(beat) && !ends_call) continue;
    put_in_graph(scene, begin, ends_graph(beat) ? at : at + 1, under_jit, cause);
    begin = at + 1;
    if (!ends_call) continue;
    cause.changed.beats[at].host_us += kJitCallUs;
    cause.changed.beats[at].after_unseen_wait = true;
  }
  put_in_graph(scene, begin, scene.beats().size(), under_jit, cause);
  return cause;
}

}  // namespace

void find_launch_causes(const Scene& scene, Causes& causes) { keep_if_found(scene, launching(scene), causes); }

}  // namespace krnopt::advise
