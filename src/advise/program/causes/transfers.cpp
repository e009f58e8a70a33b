// Data that crosses between the host and the GPU.
#include <algorithm>
#include <map>
#include <set>
#include <tuple>

#include "advise/program/causes/cause.hpp"

namespace krnopt::advise {
namespace {

// Below this, a copy's time is mostly the cost of asking for it.
constexpr std::uint64_t kSmallCopyBytes = 256 << 10;
// Of the host's time to gather many small pieces.
constexpr double kGatherBytesPerUs = 10000;
// One core copies no faster than the first, and into fresh pages no slower than the second.
constexpr double kFastestFillBytesPerUs = 30'000;
constexpr double kSlowestFillBytesPerUs = 1500;

bool crosses_link(const Job& job) {
  return job.work().kind == WorkKind::upload || job.work().kind == WorkKind::download;
}

double bytes_of(const Job& job) { return static_cast<double>(job.work().size); }

bool is_large_copy(const Job& job) { return crosses_link(job) && job.work().size >= kSmallCopyBytes; }

// With the wait that completes it.
void remove_copy(const Scene& scene, std::size_t job, Cause& cause) {
  cause.blame_job(job);
  const std::size_t beat = scene.jobs()[job].beat;
  cause.changed.remove_call(beat);
  if (beat + 1 < scene.beats().size() && scene.beats()[beat + 1].kind() == CallKind::wait &&
      !scene.beats()[beat + 1].ends_step) {
    cause.changed.remove_call(beat + 1);
  }
}

// JAX and CuPy, and pin_memory() in each step, copy pageable data to a pinned buffer themselves. That shows as host
// work on the line of the upload, for about as long as such a copy takes.
double staging_us(const Scene& scene, const Job& job) {
  const Beat& beat = scene.beats()[job.beat];
  const std::optional<Location> line = scene.place_of(beat).location;
  if (scene.framework == "cuda" || job.work().kind != WorkKind::upload || job.work().pageable != 0 || !line) return 0;
  double us = 0;
  for (const auto& [site, share] : sites_of_host_work(scene.study.run, beat)) {
    const Place& place = scene.study.run.places[site];
    if (place.location == line && place.activity.empty()) us += share * beat.host_us;
  }
  const bool fits = us > std::max(bytes_of(job) / kFastestFillBytesPerUs, scene.longest_dispatch_us()) &&
                    us < bytes_of(job) / kSlowestFillBytesPerUs;
  return fits ? us : 0;
}

Cause unpinned_transfers(Scene& scene) {
  constexpr double kCopyCallUs = 10;
  Cause cause{"pageable-copy", scene, {Part::uploads, Part::downloads}};
  const double rate = scene.link_bytes_per_us();
  for (std::size_t at = 0; at < scene.jobs().size(); ++at) {
    Job& job = cause.changed.jobs[at];
    if (!is_large_copy(job)) continue;
    const double staged_us = staging_us(scene, job);
    if (job.work().pageable == 0 && staged_us == 0) continue;
    cause.blame_job(at);
    if (staged_us > 0) {
      cause.where.add(staged_us, job.task->site, scene.beats()[job.beat].order->borrows_site());
      cause.parts.insert(Part::host);
      cause.changed.beats[job.beat].host_us -= staged_us;
      if (2 * staged_us > scene.beats()[job.beat].host_us) scene.claimed_host_work.insert(job.beat);
    }
    if (scene.framework == "jax" && job.work().kind == WorkKind::upload) job.duration_us = 0;  // It stays on the GPU.
    job.duration_us = std::min(job.duration_us, bytes_of(job) / rate);
    job.latency_us = std::min(job.latency_us, kCopyCallUs);
    job.spacing_us = std::min(job.spacing_us, kCopyCallUs);
    Beat& beat = cause.changed.beats[job.beat];
    beat.cost_us = std::min(beat.cost_us, kCopyCallUs);
    if (job.work().kind == WorkKind::upload) beat.waits_but_for.reset();
  }
  cause.facts.set("pinned_gbps", rate / 1000);
  return cause;
}

// Pinned copies at the link's speed. All that is left is to send less, such as half.
Cause pinned_copies(const Scene& scene) {
  Cause cause{"link-bound", scene, {Part::uploads, Part::downloads}};
  for (std::size_t at = 0; at < scene.jobs().size(); ++at) {
    if (is_large_copy(scene.jobs()[at]) && scene.jobs()[at].work().pageable == 0) cause.scale_job(at, 0.5);
  }
  return cause;
}

Cause small_copies(const Scene& scene) {
  Cause cause{"small-copies", scene, {Part::uploads, Part::downloads}};
  const double rate = scene.link_bytes_per_us();
  for (std::size_t at = 0; at < scene.jobs().size(); ++at) {
    const Job& job = scene.jobs()[at];
    const Beat& beat = scene.beats()[job.beat];
    if (!crosses_link(job) || is_large_copy(job) || beat.kind() != CallKind::copy ||
        is_inner_wait(scene.study.replay, job.beat))
      continue;
    remove_copy(scene, at, cause);
    cause.where.add(beat.cost_us, beat.order->site, beat.order->borrows_site());
    cause.changed.jobs[at].duration_us = bytes_of(job) / rate;
    // The making of the next call goes with it. Longer work between two copies has a cause of its own.
    const bool follows_copy = at > 0 && crosses_link(scene.jobs()[at - 1]) && !scene.beats()[job.beat - 1].ends_step;
    if (follows_copy && beat.host_us <= scene.longest_dispatch_us())
      cause.changed.beats[job.beat].host_us = job.work().pageable != 0 ? bytes_of(job) / kGatherBytesPerUs : 0;
  }
  return cause;
}

// For each job, its step.
std::vector<std::size_t> steps_of_jobs(const Scene& scene) {
  std::vector<std::size_t> steps;
  for (std::size_t step = 0; const Beat& beat : scene.beats()) {
    steps.resize(beat.end_job, step);
    step += beat.ends_step ? 1 : 0;
  }
  return steps;
}

using Trip = std::vector<std::size_t>;  // Its downloads, then its uploads.

// A download, and then an upload with no kernel between them. In a loop over chunks that is the end of one chunk and
// the start of the next, so the upload must be from the buffer that was downloaded to, or be no step's first.
std::vector<Trip> find_trips(const Scene& scene) {
  const std::vector<std::size_t> steps = steps_of_jobs(scene);
  const auto subject = [&](std::size_t copy) { return scene.beats()[scene.jobs()[copy].beat].order->call.subject; };
  std::vector<Trip> trips;
  std::set<Id> feeding;  // The sites of uploads that come before any download of their step.
  std::vector<std::size_t> downloads;
  bool has_downloaded = false;
  for (std::size_t at = 0; at < scene.jobs().size(); ++at) {
    const Job& job = scene.jobs()[at];
    if (at > 0 && steps[at] != steps[at - 1]) has_downloaded = false;
    if (job.task->kernel != nullptr) downloads.clear();
    if (!is_large_copy(job)) continue;
    if (job.work().kind == WorkKind::download) {
      downloads.push_back(at);
      has_downloaded = true;
      continue;
    }
    if (!has_downloaded) feeding.insert(job.task->site);
    const bool same_buffer = subject(at) != 0 && std::ranges::count(downloads, subject(at), subject) > 0;
    if (downloads.empty() || (!same_buffer && feeding.contains(job.task->site))) continue;
    if (trips.empty() || trips.back()[0] != downloads[0]) trips.push_back(downloads);
    trips.back().push_back(at);
  }
  return trips;
}

// Whether the host passes the data to other ranks, as in an exchange of halos.
bool is_exchange(const Scene& scene, const Trip& copies) {
  for (std::size_t at = scene.jobs()[copies[0]].beat + 1; at <= scene.jobs()[copies.back()].beat; ++at) {
    for (const auto& [site, share] : sites_of_host_work(scene.study.run, scene.beats()[at])) {
      if (scene.study.run.places[site].activity == "communicating") return true;
    }
  }
  return false;
}

// The messages stay, and go from one GPU to the other.
Cause staged_messages(const Scene& scene) {
  Cause cause{"staged-messages", scene, {Part::uploads, Part::downloads}};
  for (const Trip& copies : find_trips(scene)) {
    if (!is_exchange(scene, copies)) continue;
    for (const std::size_t copy : copies) remove_copy(scene, copy, cause);
  }
  return cause;
}

// The host's part moves to the GPU. Where that part takes far longer than the copies, it is the cause, and not they.
Cause round_trips(Scene& scene) {
  constexpr double kHostOverCopies = 2;
  Cause cause{"round-trip", scene, {Part::uploads, Part::downloads, Part::host}};
  Spent on_host;
  for (const Trip& copies : find_trips(scene)) {
    if (is_exchange(scene, copies)) continue;
    const Job& last = scene.jobs()[copies.back()];
    // With the making and freeing of the host's array, just before and after.
    for (std::size_t at = scene.jobs()[copies[0]].beat; at < std::min(last.beat + 3, scene.beats().size()); ++at) {
      const Beat& beat = scene.beats()[at];
      for (const auto& [site, share] : sites_of_host_work(scene.study.run, beat))
        on_host.add(share * beat.host_us, site);
      cause.changed.beats[at].host_us = 0;
      scene.claimed_host_work.insert(at);
    }
    for (const std::size_t copy : copies) remove_copy(scene, copy, cause);
    // In their place, a kernel reads and writes the data once.
    cause.changed.jobs[copies.back()].duration_us = 2 * bytes_of(last) / scene.dram_bytes_per_us();
  }
  if (on_host.us > kHostOverCopies * cause.where.us)
    std::tie(cause.name, cause.where) = std::pair{"host-detour", on_host};
  return cause;
}

// Whether one stream's uploads so outweigh its kernels that overlap would gain little. Otherwise a site that sends
// several buffers in turn is more likely streaming its input than fetching weights.
bool is_all_uploading(const Scene& scene) {
  constexpr double kUploadsOverKernels = 5;
  const Parts& parts = scene.study.parts;
  const auto is_in_first_stream = [&](const Job& job) { return job.work().stream == scene.jobs()[0].work().stream; };
  return parts.us(Part::kernels) > 0 && parts.us(Part::uploads) > kUploadsOverKernels * parts.us(Part::kernels) &&
         std::ranges::all_of(scene.jobs(), is_in_first_stream);
}

// A site that sends one buffer again and again. A buffer that the host refills shows as host work before the copy, and
// one that streams through the GPU as a download of like size.
Cause repeated_uploads(const Scene& scene) {
  Cause cause{"repeated-upload", scene, {Part::uploads}};
  std::map<std::pair<std::uint32_t, std::uint64_t>, std::vector<std::size_t>> by_buffer;
  std::map<Id, std::set<std::uint32_t>> buffers_of_site;
  double downloaded = 0;
  double uploaded = 0;
  for (std::size_t at = 0; at < scene.jobs().size(); ++at) {
    const Job& job = scene.jobs()[at];
    if (!is_large_copy(job)) continue;
    const profile::Call& call = scene.beats()[job.beat].order->call;
    (job.work().kind == WorkKind::upload ? uploaded : downloaded) += bytes_of(job);
    if (job.work().kind != WorkKind::upload || call.subject == 0) continue;
    by_buffer[{call.subject, job.work().size}].push_back(at);
    buffers_of_site[job.task->site].insert(call.subject);
  }
  const bool takes_several = is_all_uploading(scene);
  double host_work_us = 0;
  for (const Beat& beat : scene.beats()) host_work_us += beat.host_us;
  for (const auto& [buffer, copies] : by_buffer) {
    const Job& first = scene.jobs()[copies[0]];
    if (buffers_of_site[first.task->site].size() > 1 && (!takes_several || first.work().pageable != 0)) continue;
    const auto times = static_cast<double>(copies.size());
    const double bytes = times * static_cast<double>(buffer.second);
    if (times < std::max(scene.study.replay.steps, 2.0) || downloaded > uploaded / 2 ||
        host_work_us > bytes / kFastestFillBytesPerUs)
      continue;
    for (const std::size_t copy : copies) remove_copy(scene, copy, cause);
  }
  return cause;
}

}  // namespace

void find_transfer_causes(Scene& scene, Causes& causes) {
  for (const auto find : {round_trips, unpinned_transfers}) keep_if_found(scene, find(scene), causes);
  for (const auto find : {staged_messages, repeated_uploads, pinned_copies, small_copies})
    keep_if_found(scene, find(scene), causes);
}

}  // namespace krnopt::advise
