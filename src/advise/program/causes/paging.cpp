// Managed memory that moves on demand.
#include <algorithm>

#include "advise/program/causes/cause.hpp"

namespace krnopt::advise {
namespace {

// For each group of pages that a fault of the host brings back; on an H200, 192 of them took 12 ms.
constexpr double kHostFaultUs = 60;

// Host work that spends this much of its time in faults has no better cure than theirs.
constexpr double kClaimingShare = 0.25;

struct Moved {
  double groups = 0;
  double bytes = 0;
};

Moved pages_moved(const Run& run, WorkKind direction, std::int64_t from, std::int64_t to) {
  Moved moved;
  auto event = std::ranges::partition_point(run.paging, [&](const profile::Work* one) { return one->start < from; });
  for (; event != run.paging.end() && (*event)->start < to; ++event) {
    if ((*event)->kind != direction) continue;
    ++moved.groups;
    moved.bytes += static_cast<double>((*event)->size);
  }
  return moved;
}

// The gain is for moving the same bytes in whole copies. `resident` is the step in which they never move.
Cause paging(Scene& scene) {
  Cause cause{"managed-paging", scene, {Part::paging}};
  const Run& run = scene.study.run;
  const double rate = scene.link_bytes_per_us();
  Replay resident = scene.study.replay;
  cause.facts.set_text("form", "one-way");
  for (std::size_t at = 0; at < scene.jobs().size(); ++at) {
    Job& job = cause.changed.jobs[at];
    if (job.task->paging_us == 0) continue;
    const double bytes = pages_moved(run, WorkKind::page_in, job.work().start, job.work().end).bytes;
    cause.blame_job(at);
    cause.bytes += bytes;
    job.duration_us -= std::max(job.task->paging_us - bytes / rate, 0.0);
    resident.jobs[at].duration_us -= job.task->paging_us;
  }
  Spent touching;
  for (std::size_t at = 0; at < scene.beats().size() && cause.count > 0; ++at) {
    Beat& beat = cause.changed.beats[at];
    const Moved back = pages_moved(run, WorkKind::page_out, beat.host_from, beat.order->call.start);
    if (back.bytes == 0) continue;
    cause.parts.insert(Part::host);
    cause.bytes += back.bytes;
    cause.facts.set_text("form", "both-ways");
    const double faults_us = std::min(back.groups * kHostFaultUs, beat.host_us);
    for (const auto& [site, share] : sites_of_host_work(run, beat)) touching.add(share * faults_us, site);
    if (faults_us > kClaimingShare * beat.host_us) scene.claimed_host_work.insert(at);
    beat.host_us -= std::max(faults_us - back.bytes / rate, 0.0);
    resident.beats[at].host_us = 0;
  }
  // The line to change is the one on which the host takes the pages back, whichever side's faults take longer.
  for (const auto& [site, us] : touching.by_site) cause.where.by_site[site] += 2 * cause.where.us * us / touching.us;
  cause.kernels.clear();
  cause.facts.set("resident_gain", scene.study.gain_of(resident));
  return cause;
}

}  // namespace

void find_paging_causes(Scene& scene, Causes& causes) {
  if (!scene.study.run.paging.empty()) keep_if_found(scene, paging(scene), causes);
}

}  // namespace krnopt::advise
