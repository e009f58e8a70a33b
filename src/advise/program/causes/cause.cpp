#include "advise/program/causes/cause.hpp"

#include <algorithm>
#include <utility>

#include "base/text.hpp"

namespace krnopt::advise {
namespace {

// After a long stall the host's caches are cold and its core has slowed down, so that its next calls take several times
// as long as they will in a short step.
double gain_without(const Scene& scene, Replay changed) {
  constexpr double kLargeGain = 2.5;
  constexpr double kWarmCallUs = 6;
  const double gain = scene.study.gain_of(changed);
  if (gain < kLargeGain) return gain;
  const double warm_dispatch_us = scene.framework == "cuda" ? 2 : scene.framework == "jax" ? 150 : 20;
  for (Beat& beat : changed.beats) {
    if (scene.place_of(beat).activity == "steering") continue;  // That is slow for its own reasons.
    if (part_of(beat.kind()) == Part::launching || beat.kind() == CallKind::wait)
      beat.cost_us = std::min(beat.cost_us, kWarmCallUs);
    if (beat.host_us <= scene.longest_dispatch_us()) beat.host_us = std::min(beat.host_us, warm_dispatch_us);
  }
  for (Job& job : changed.jobs) job.latency_us = std::min(job.latency_us, kWarmCallUs);
  return scene.study.gain_of(changed);
}

}  // namespace

bool Scene::is_for_handle(const Beat& beat) const {
  const std::string& operation = place_of(beat).operation;
  if (beat.kind() == CallKind::load && contains(operation, "fft")) return true;  // A plan has code of its own.
  return operation.starts_with("cu") &&
         (contains(operation, "Create") || contains(operation, "Destroy") || contains(operation, "Plan"));
}

double Scene::link_bytes_per_us() const {
  // What large pinned copies reach over 16 lanes of PCIe 5, 4 and 3.
  const double usual = target.major >= 9 ? 52e3 : target.major == 8 ? 25e3 : 12e3;
  constexpr std::uint64_t kLargeCopyBytes = 4 << 20;
  double measured = 0;
  for (const Job& job : jobs()) {
    const profile::Work& work = job.work();
    const bool crosses = work.kind == WorkKind::upload || work.kind == WorkKind::download;
    if (!crosses || work.pageable != 0 || work.size < kLargeCopyBytes || work.end == work.start) continue;
    measured = std::max(measured, static_cast<double>(work.size) / profile::microseconds(work));
  }
  return measured > 0 ? measured : usual;
}

void Cause::blame_job(std::size_t job) {
  const Job& own = changed.jobs[job];
  where.add(own.duration_us, own.task->site, changed.beats[own.beat].order->borrows_site());
  count += profile::times_of(own.work());
  if (own.task->kernel != nullptr) {
    kernels.insert(own.task->kernel);
  } else {
    bytes += static_cast<double>(own.work().size);
  }
}

void Cause::blame_call(std::size_t beat) {
  constexpr double kLeastCostUs = 0.1;  // So that its site counts.
  const Beat& own = changed.beats[beat];
  where.add(std::max(own.cost_us, kLeastCostUs), own.order->site, own.order->borrows_site());
  ++count;
}

void Cause::scale_job(std::size_t job, double factor) {
  blame_job(job);
  changed.jobs[job].duration_us *= factor;
}

void Cause::set_form(const std::map<std::string, double>& forms) {
  if (!forms.empty())
    facts.set_text("form", std::ranges::max_element(forms, {}, [](const auto& one) { return one.second; })->first);
}

void keep_if_found(const Scene& scene, Cause cause, Causes& causes) {
  if (cause.count == 0) return;
  cause.facts.set("gain", gain_without(scene, std::exchange(cause.changed, {})));
  causes.push_back(std::move(cause));
}

}  // namespace krnopt::advise
