// What keeps the host from feeding the GPU: allocation, compiling, and its own work.
#include <algorithm>
#include <map>
#include <tuple>

#include "advise/program/causes/cause.hpp"
#include "base/text.hpp"

namespace krnopt::advise {
namespace {

// A framework's own bookkeeping, as in an optimiser, can take this long with no launch.
constexpr double kLongestFrameworkUs = 3000;
// Of the host's own work, what a faster version or a move to the GPU typically leaves.
constexpr double kHostWorkLeft = 0.01;
// The last message of a step has no kernel to hide behind.
constexpr double kMessagesLeft = 0.3;
constexpr double kPlainWaitUs = 10;

std::string form_of_allocation(const Scene& scene, const Beat& beat) {
  const std::string& name = scene.name_of(beat);
  if (scene.place_of(beat).activity == "emptying") return "cache";
  if (scene.is_for_handle(beat)) return "handle";
  return contains(name, "Stream")  ? "stream"
         : contains(name, "Host")  ? "pinned"
         : contains(name, "Async") ? "pool"
                                   : "device";
}

Cause allocations(const Scene& scene) {
  Cause cause{"allocation-in-loop", scene, {Part::allocation}};
  std::map<std::string, double> forms;
  for (std::size_t at = 0; at < scene.beats().size(); ++at) {
    const Beat& beat = scene.beats()[at];
    if (part_of(beat.kind()) != Part::allocation && !scene.is_for_handle(beat)) continue;
    const std::string form = form_of_allocation(scene, beat);
    cause.blame_call(at);
    // Emptying the cache is the cause of the allocations that follow it, whichever takes longer.
    if (form == "cache") cause.where.by_site[beat.order->site] += scene.study.parts.step_us;
    forms[form] += form == "cache" ? scene.study.parts.step_us : beat.cost_us;
    cause.changed.remove_call(at);
    // The library's part of that call.
    const bool is_dispatch = beat.host_us <= scene.longest_dispatch_us();
    if (form == "handle" || (form != "device" && is_dispatch)) cause.changed.beats[at].host_us = 0;
    // A pool gives its memory back to the system in the next wait.
    Beat* next = at + 1 < scene.beats().size() ? &cause.changed.beats[at + 1] : nullptr;
    if (form == "pool" && next != nullptr && next->kind() == CallKind::wait)
      next->cost_us = std::min(next->cost_us, kPlainWaitUs);
  }
  cause.set_form(forms);
  return cause;
}

// Counts the share of the beat's host work that `belongs`, and leaves `left` of it.
template <class Test>
void shorten_host_work(const Scene& scene, std::size_t at, double left, const Test& belongs, Cause& cause) {
  const Beat& beat = scene.beats()[at];
  double blamed_us = 0;
  for (const auto& [site, share] : sites_of_host_work(scene.study.run, beat)) {
    if (!belongs(scene.study.run.places[site])) continue;
    cause.where.add(beat.host_us * share, site);
    blamed_us += beat.host_us * share;
  }
  cause.changed.beats[at].host_us -= blamed_us * (1 - left);
  cause.count += blamed_us > 0 ? 1 : 0;
}

// For each new shape, cuDNN's benchmark mode runs one convolution after another and waits for an event after each,
// all within one call of the user's.
void remove_tuning(const Scene& scene, Cause& cause) {
  constexpr int kFewestTimedCandidates = 3;
  std::size_t begin = 0;
  int timed = 0;
  bool convolves = false;
  for (std::size_t at = 0; at < scene.beats().size(); ++at) {
    const Beat& beat = scene.beats()[at];
    if (scene.place_of(beat).statement != scene.place_of(scene.beats()[begin]).statement)
      std::tie(begin, timed, convolves) = std::tuple{at, 0, false};
    convolves =
        convolves || (beat.first_job < beat.end_job && scene.jobs()[beat.first_job].role() == Role::convolution);
    const bool times_one = beat.kind() == CallKind::wait && contains(scene.name_of(beat), "Event");
    if (!convolves || !times_one || beat.order->site == 0 || ++timed < kFewestTimedCandidates) continue;
    for (; begin < at; ++begin) {
      const Beat& tried = scene.beats()[begin];
      for (std::size_t job = tried.first_job; job < tried.end_job; ++job) cause.blame_job(job);
      cause.where.add(tried.host_us, tried.order->site, tried.order->borrows_site());
      cause.changed.remove_call(begin);
      cause.changed.beats[begin].host_us = 0;
    }
    cause.facts.set_text("form", "tuning");
  }
}

Cause compiling(const Scene& scene) {
  Cause cause{"compiling-in-loop", scene, {Part::loading}};
  for (std::size_t at = 0; at < scene.beats().size(); ++at) {
    const Beat& beat = scene.beats()[at];
    const bool loads = beat.kind() == CallKind::load && !scene.is_for_handle(beat);
    if (loads && contains(scene.name_of(beat), "Graph")) cause.facts.set_text("form", "graph");
    if (loads || scene.place_of(beat).activity == "compiling") {
      cause.blame_call(at);
      cause.changed.remove_call(at);
    }
    const bool follows_compiler = loads && !contains(scene.name_of(beat), "Unload");
    shorten_host_work(
        scene, at, 0, [&](const Place& place) { return follows_compiler || place.activity == "compiling"; }, cause);
  }
  remove_tuning(scene, cause);
  return cause;
}

// Work that moves to the GPU needs neither its input fetched nor its result sent. A copy that takes longer than the
// work is a cause of its own.
void remove_copies_around(const Scene& scene, std::size_t at, Cause& cause) {
  const double saved_us = scene.beats()[at].host_us - cause.changed.beats[at].host_us;
  const auto remove = [&](std::size_t place, WorkKind direction) {
    const Beat& beat = scene.beats()[place];
    if (beat.first_job == beat.end_job) return;
    const Job& job = scene.jobs()[beat.first_job];
    if (job.work().kind == direction && saved_us > std::max(beat.cost_us, job.duration_us))
      cause.changed.remove_call(place);
  };
  remove(at, WorkKind::upload);
  const bool follows_wait = at > 1 && scene.beats()[at - 1].kind() == CallKind::wait;
  if (at > 0) remove(at - (follows_wait ? 2 : 1), WorkKind::download);
}

Cause host_work(const Scene& scene, const char* id, const std::string& activity, double left = kHostWorkLeft) {
  static const std::set<std::string> kOwnCures{"compiling", "loading", "collecting", "communicating"};
  Cause cause{id, scene, {Part::host}};
  for (std::size_t at = 0; at < scene.beats().size(); ++at) {
    const Beat& beat = scene.beats()[at];
    const auto belongs = [&](const Place& place) {
      return kOwnCures.contains(place.activity)
                 ? place.activity == activity
                 : activity.empty() && (!place.in_framework || beat.host_us > kLongestFrameworkUs);
    };
    const bool is_library_work = beat.kind() == CallKind::load || scene.is_for_handle(beat);
    if (beat.host_us <= scene.longest_dispatch_us() || is_library_work || scene.claimed_host_work.contains(at))
      continue;
    shorten_host_work(scene, at, left, belongs, cause);
    if (activity.empty()) remove_copies_around(scene, at, cause);
  }
  return cause;
}

}  // namespace

void find_host_causes(const Scene& scene, Causes& causes) {
  keep_if_found(scene, allocations(scene), causes);
  keep_if_found(scene, compiling(scene), causes);
  keep_if_found(scene, host_work(scene, "data-loading", "loading"), causes);
  keep_if_found(scene, host_work(scene, "garbage-collection", "collecting"), causes);
  keep_if_found(scene, host_work(scene, "host-messages", "communicating", kMessagesLeft), causes);
  keep_if_found(scene, host_work(scene, "host-work", ""), causes);
}

}  // namespace krnopt::advise
