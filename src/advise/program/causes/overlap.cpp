// Work that runs in turn, and could run side by side.
#include <algorithm>
#include <map>
#include <set>

#include "advise/program/causes/cause.hpp"

namespace krnopt::advise {
namespace {

constexpr std::uint64_t kLeastOverlappedBytes = 256 << 10;
constexpr double kUsualChunks = 8;
// Collectives that overlap still take SMs from the kernels, and the last one has nothing to hide behind.
constexpr double kCommunicationLeft = 0.3;
// Below this a kernel is bound by its launch; and fewer than this many are more likely stages than items.
constexpr double kShortestSharedKernelUs = 10;
constexpr std::size_t kFewestIndependent = 4;
// Kernels that run alone for less of their time than this overlap already, as far as the host can launch them.
constexpr double kLeastSerialShare = 0.6;
// Streams share 8 hardware queues, unless CUDA_DEVICE_MAX_CONNECTIONS says otherwise: 16 gained 6.4x and 7.2x.
constexpr double kMostUsefulStreams = 8;

// The two directions have a copy engine each, so the step can come down to the longest of the three, and one chunk's
// way through the other two.
Cause unoverlapped_copies(const Scene& scene) {
  Cause cause{"unoverlapped-copies", scene, {Part::uploads, Part::downloads}};
  std::map<WorkKind, double> engine_us;
  std::vector<std::size_t> copies;
  std::set<std::uint32_t> streams;
  double exposed_us = 0;
  for (std::size_t at = 0; at < scene.jobs().size(); ++at) {
    const Job& job = scene.jobs()[at];
    const profile::Work& work = job.work();
    streams.insert(work.stream);
    if (job.task->kernel != nullptr) engine_us[work.kind] += job.duration_us;
    if ((work.kind != WorkKind::upload && work.kind != WorkKind::download) || work.pageable != 0 ||
        work.size < kLeastOverlappedBytes)
      continue;
    engine_us[work.kind] += profile::microseconds(work);
    exposed_us += job.duration_us;
    copies.push_back(at);
  }
  const double kernels_us = engine_us[WorkKind::kernel];
  const double longest_us = std::max({kernels_us, engine_us[WorkKind::upload], engine_us[WorkKind::download]});
  const double others_us = kernels_us + engine_us[WorkKind::upload] + engine_us[WorkKind::download] - longest_us;
  const double chunks = std::max(kUsualChunks, static_cast<double>(copies.size()) / scene.study.replay.steps / 2);
  const double left_us = longest_us + others_us / chunks - kernels_us;
  if (left_us >= exposed_us) return cause;
  for (const std::size_t copy : copies) {
    cause.scale_job(copy, left_us / exposed_us);
    cause.changed.jobs[copy].spacing_us = 0;
    cause.changed.beats[scene.jobs()[copy].beat].waits_but_for.reset();
  }
  cause.facts.set("streams", static_cast<double>(streams.size()));
  return cause;
}

Cause serial_kernels(const Scene& scene) {
  Cause cause{"serial-small-kernels", scene};
  const double sms = scene.target.facts.number("sm_count").value_or(0);
  std::map<Id, std::set<std::uint32_t>> arguments;  // By kernel.
  std::set<std::uint32_t> streams;
  std::vector<std::size_t> small;
  for (std::size_t at = 0; at < scene.jobs().size(); ++at) {
    const Job& job = scene.jobs()[at];
    const std::uint32_t subject = scene.beats()[job.beat].order->call.subject;
    if (job.task->kernel == nullptr || !job.task->kernel->library.empty() || subject == 0) continue;
    if (2 * static_cast<double>(job.work().size) > sms || profile::microseconds(job.work()) < kShortestSharedKernelUs)
      continue;
    arguments[job.work().name].insert(subject);
    streams.insert(job.work().stream);
    small.push_back(at);
  }
  double overlap_balance_us = 0;
  for (const std::size_t at : small)
    overlap_balance_us +=
        scene.jobs()[at].duration_us - kLeastSerialShare * profile::microseconds(scene.jobs()[at].work());
  if (overlap_balance_us < 0) return cause;
  for (const std::size_t at : small) {
    const Job& job = scene.jobs()[at];
    const std::size_t items = arguments[job.work().name].size();
    if (items < kFewestIndependent) continue;
    const auto blocks = static_cast<double>(std::max<std::uint64_t>(job.work().size, 1));
    const double together = std::min({static_cast<double>(items), sms / blocks, kMostUsefulStreams});
    cause.blame_job(at);
    cause.changed.jobs[at].duration_us = std::min(job.duration_us, profile::microseconds(job.work()) / together);
    cause.facts.set("blocks", blocks);
  }
  cause.facts.set("streams", static_cast<double>(streams.size()));
  return cause;
}

// One line calls one operator again and again, with nothing between, on tensors too small to fill the GPU. A library's
// arguments cannot be read, and products in a row are mostly layers.
Cause serial_operators(const Scene& scene) {
  constexpr double kShortestOperatorUs = 20;
  Cause cause{"serial-operators", scene};
  const double sms = scene.target.facts.number("sm_count").value_or(0);
  const std::vector<Job>& jobs = scene.jobs();
  for (std::size_t first = 0, end = 0; first < jobs.size(); first = end) {
    const Job& job = jobs[first];
    const auto repeats = [&](const Job& next) {
      return next.task->kernel == job.task->kernel && next.task->site == job.task->site && next.beat != job.beat &&
             next.work().stream == job.work().stream && next.duration_us >= kShortestOperatorUs;
    };
    for (end = first + 1; end < jobs.size() && !scene.beats()[jobs[end - 1].beat].ends_step && repeats(jobs[end]);)
      ++end;
    const auto blocks = static_cast<double>(job.work().size);
    if (end - first < kFewestIndependent || job.task->kernel == nullptr || job.task->kernel->library.empty() ||
        is_one_of(job.role(), {Role::product, Role::communication}) || blocks == 0 || blocks * kFewestIndependent > sms)
      continue;
    for (std::size_t at = first; at < end; ++at)
      cause.scale_job(at, std::max(1 / static_cast<double>(end - first), blocks / sms));
    cause.facts.set("blocks", blocks);
  }
  return cause;
}

Cause exposed_communication(const Scene& scene) {
  Cause cause{"exposed-communication", scene, {Part::communication}};
  const double exposed_us = scene.study.parts.us(Part::communication);
  if (exposed_us <= 0) return cause;
  const double left = std::max(kCommunicationLeft, 1 - scene.study.parts.us(Part::kernels) / exposed_us);
  for (std::size_t at = 0; at < scene.jobs().size(); ++at) {
    if (part_of(*scene.jobs()[at].task) == Part::communication) cause.scale_job(at, left);
  }
  return cause;
}

}  // namespace

void find_overlap_causes(const Scene& scene, Causes& causes) {
  for (const auto find : {unoverlapped_copies, serial_kernels, serial_operators, exposed_communication})
    keep_if_found(scene, find(scene), causes);
}

}  // namespace krnopt::advise
