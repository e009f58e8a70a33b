// Runs of kernels that hand large tensors to each other through memory, where one kernel would keep them on the chip.
#include <algorithm>
#include <map>
#include <set>
#include <utility>

#include "advise/program/causes/cause.hpp"
#include "evidence/fact_names.hpp"

namespace krnopt::advise {
namespace {

// Fused attention does the products faster than they run alone: it moves no scores, and skips what a mask hides.
constexpr double kFusedProductsLeft = 0.4;
// Adam's seven passes move three times the bytes of its fused form.
constexpr double kFusedOptimiserLeft = 0.3;
// A fused kernel reads a few more inputs than the largest of its parts, and a long run seldom fuses whole.
constexpr double kFusedOverLargest = 1.4;
// A chain's largest operator mostly has two inputs already; and one that ends in a reduction writes next to nothing.
constexpr double kChainOverLargest = 1.2;
constexpr double kReducedChainOverLargest = 0.7;
constexpr double kMostFusionGain = 12;
constexpr std::size_t kShortestChain = 3;

bool is_pointwise(const Job& job) {
  if (job.task->kernel == nullptr) return job.work().kind == WorkKind::device_copy || job.work().kind == WorkKind::fill;
  return is_one_of(job.role(), {Role::elementwise, Role::cast, Role::strided_copy, Role::fill});
}

// One kernel, or the exponential of a softmax that is written out.
bool is_softmax(const Job& job) {
  return job.role() == Role::softmax || job.role() == Role::row_fusion ||
         (job.role() == Role::elementwise && job.task->kernel->label.starts_with("exp"));
}

// Attention's products are batched, and only write or only read the scores. So what lies between them takes about as
// long as both together, which a classifier's softmax or a norm between two layers does not.
bool may_be_attention(const Scene& scene, std::size_t first, std::size_t softmax, std::size_t last) {
  constexpr double kLeastShareOfProducts = 0.75;
  const std::vector<Job>& jobs = scene.jobs();
  const profile::Timeline& timeline = scene.study.run.timeline;
  const std::string& called = timeline.text(timeline.frames[scene.beats()[jobs[first].beat].order->call.site].function);
  if (called != "aten::mm" && called != "aten::addmm" && jobs[softmax].role() != Role::row_fusion) return true;
  double between_us = 0;
  for (std::size_t at = first + 1; at < last; ++at) between_us += jobs[at].duration_us;
  return between_us > kLeastShareOfProducts * (jobs[first].duration_us + jobs[last].duration_us);
}

// A product, pointwise steps around a softmax, and a product. The backward pass has the same form.
Cause eager_attention(Scene& scene) {
  Cause cause{"unfused-attention", scene, {Part::device_copies}};
  const std::vector<Job>& jobs = scene.jobs();
  const auto ends_step = [&](std::size_t at) {
    const auto between = std::span{scene.beats()}.subspan(jobs[at].beat, jobs[at + 1].beat - jobs[at].beat);
    return std::ranges::any_of(between, &Beat::ends_step);
  };
  for (std::size_t at = 1; at + 1 < jobs.size(); ++at) {
    if (!is_softmax(jobs[at]) || scene.claimed.contains(at)) continue;
    const bool is_written_out = jobs[at].role() == Role::elementwise;
    const auto is_between = [&](const Job& job) {
      return is_pointwise(job) || (is_written_out && job.role() == Role::reduction);
    };
    std::size_t first = at - 1;
    std::size_t last = at + 1;
    while (first > 0 && is_between(jobs[first])) --first;
    while (last + 1 < jobs.size() && is_between(jobs[last]) && !ends_step(last)) ++last;
    if (jobs[first].role() != Role::product || jobs[last].role() != Role::product || ends_step(at)) continue;
    if (is_written_out && std::ranges::count(std::span{jobs}.subspan(at, last - at), Role::reduction, &Job::role) == 0)
      continue;
    if (!may_be_attention(scene, first, at, last)) continue;
    for (std::size_t inner = first + 1; inner < last; ++inner) {
      cause.scale_job(inner, 0);
      scene.claimed.insert(inner);
    }
    for (const std::size_t product : {first, last}) cause.changed.jobs[product].duration_us *= kFusedProductsLeft;
  }
  return cause;
}

Cause unfused_optimiser(Scene& scene) {
  Cause cause{"unfused-optimizer", scene};
  std::vector<std::size_t> passes;
  std::set<const KernelKind*> kinds;
  for (std::size_t at = 0; at < scene.jobs().size(); ++at) {
    const Job& job = scene.jobs()[at];
    const Place& place = scene.study.run.places[job.task->site];
    const bool updates = place.activity == "optimising";
    if (job.role() == Role::foreach ? place.has_stack && !updates : !updates || !is_pointwise(job)) continue;
    passes.push_back(at);
    kinds.insert(job.task->kernel);
  }
  if (kinds.size() < 2) return cause;
  const double left = std::max(kFusedOptimiserLeft, kFusedOverLargest / static_cast<double>(kinds.size()));
  for (const std::size_t at : passes) {
    cause.scale_job(at, left);
    scene.claimed.insert(at);
    Beat& beat = cause.changed.beats[scene.jobs()[at].beat];
    if (scene.jobs()[at].role() == Role::foreach) continue;
    cause.where.add(beat.host_us + beat.cost_us, beat.order->site);
    beat.host_us = beat.cost_us = cause.changed.jobs[at].spacing_us = 0;  // One launch for each tensor and operator.
  }
  return cause;
}

void fuse(const Scene& scene, const std::vector<std::size_t>& chain, Cause& cause) {
  double sum_us = 0;
  double largest_us = 0;
  double reductions_us = 0;  // Each needs all its input before anything can follow it.
  for (const std::size_t at : chain) {
    const Job& job = scene.jobs()[at];
    sum_us += job.duration_us;
    largest_us = std::max(largest_us, job.duration_us);
    reductions_us += is_one_of(job.role(), {Role::reduction, Role::softmax}) ? job.duration_us / 2 : 0;
  }
  const auto last_heavy = std::find_if(chain.rbegin(), chain.rend(), [&](std::size_t at) {
    return scene.jobs()[at].duration_us > largest_us / kMostFusionGain;
  });
  const bool is_reduced = last_heavy != chain.rend() && scene.jobs()[*last_heavy].role() == Role::reduction;
  const double fused_us = std::max((is_reduced ? kReducedChainOverLargest : kChainOverLargest) * largest_us,
                                   sum_us / kMostFusionGain + reductions_us);
  if (chain.size() < kShortestChain || fused_us >= sum_us) return;
  for (const std::size_t at : chain) {
    cause.scale_job(at, fused_us / sum_us);
    // Its launch goes too. Where the launches are the larger cost, that is a cause of its own.
    Beat& beat = cause.changed.beats[scene.jobs()[at].beat];
    if (at != chain[0] && beat.host_us + beat.cost_us < scene.jobs()[at].duration_us)
      beat.host_us = beat.cost_us = cause.changed.jobs[at].spacing_us = 0;
  }
  cause.facts.set("longest_chain",
                  std::max(cause.facts.number("longest_chain").value_or(0), static_cast<double>(chain.size())));
}

// Calls `take` with each longest run of jobs within a step in which every one `joins` those before it.
template <class Joins, class Take>
void each_chain(const Scene& scene, const Joins& joins, const Take& take) {
  std::vector<std::size_t> chain;
  for (const Beat& beat : scene.beats()) {
    for (std::size_t at = beat.first_job; at < beat.end_job; ++at) {
      if (scene.claimed.contains(at) || !joins(chain, scene.jobs()[at])) take(std::exchange(chain, {}));
      if (!scene.claimed.contains(at) && joins(chain, scene.jobs()[at])) chain.push_back(at);
    }
    if (beat.ends_step) take(std::exchange(chain, {}));
  }
}

// Such a chain has a plainer cure than fusing: not to make the copies.
bool is_mostly_layout_copies(const Scene& scene, const std::vector<std::size_t>& chain) {
  double balance_us = 0;
  for (const std::size_t at : chain) {
    const Job& job = scene.jobs()[at];
    balance_us += job.role() == Role::strided_copy ? job.duration_us : -job.duration_us;
  }
  return balance_us > 0;
}

Cause operator_chains(const Scene& scene) {
  Cause cause{"unfused-operators", scene};
  const auto joins = [](const std::vector<std::size_t>& /*chain*/, const Job& job) {
    return is_pointwise(job) || is_one_of(job.role(), {Role::reduction, Role::softmax});
  };
  each_chain(scene, joins, [&](const std::vector<std::size_t>& chain) {
    // The kernels that come from one compiled function of XLA's are fused as far as they can be.
    const auto is_compiled = [&](std::size_t at) {
      const Task& task = *scene.jobs()[at].task;
      return task.site == scene.jobs()[chain[0]].task->site &&
             (task.kernel == nullptr || !task.kernel->name.starts_with("wrapped_"));
    };
    const auto is_kernel = [&](std::size_t at) { return scene.jobs()[at].task->kernel != nullptr; };
    if (scene.framework == "jax" && std::ranges::all_of(chain, is_compiled)) return;
    if (std::ranges::count_if(chain, is_kernel) >= 2 && !is_mostly_layout_copies(scene, chain))
      fuse(scene, chain, cause);
  });
  return cause;
}

// The user's own kernels, one after another on the same grid, of which all that were analysed are elementwise.
Cause kernel_chains(const Scene& scene) {
  Cause cause{"unfused-kernels", scene};
  std::map<std::string, bool> is_elementwise;
  for (const KernelAdvice& one : scene.kernels) {
    if (const auto workload = one.kernel.facts.text(fact::kWorkload))
      is_elementwise[one.kernel.mangled_name] = workload == "elementwise";
  }
  const auto verdict = [&](const Job& job) {
    const auto found = is_elementwise.find(scene.study.run.timeline.text(job.work().name));
    return found != is_elementwise.end() ? std::optional{found->second} : std::nullopt;
  };
  const auto joins = [&](const std::vector<std::size_t>& chain, const Job& job) {
    const auto is_same_kernel = [&](std::size_t at) { return scene.jobs()[at].work().name == job.work().name; };
    return job.task->kernel != nullptr && job.task->kernel->library.empty() && verdict(job).value_or(true) &&
           (chain.empty() || scene.jobs()[chain[0]].work().size == job.work().size) &&
           std::ranges::count_if(chain, is_same_kernel) < 2;
  };
  each_chain(scene, joins, [&](const std::vector<std::size_t>& chain) {
    std::set<Id> known;
    for (const std::size_t at : chain) {
      if (verdict(scene.jobs()[at])) known.insert(scene.jobs()[at].work().name);
    }
    if (known.size() >= 2) fuse(scene, chain, cause);
  });
  return cause;
}

// The user's own kernels that hand the data on unchanged, in another order.
Cause layout_kernels(Scene& scene) {
  Cause cause{"layout-kernels", scene};
  std::set<std::string> movers;
  for (const KernelAdvice& one : scene.kernels) {
    const Facts& facts = one.kernel.facts;
    const double loaded = facts.number("loaded_bytes_per_thread").value_or(0);
    const bool only_moves = facts.number("flops_per_thread") == 0 && facts.text(fact::kWorkload) == "elementwise" &&
                            loaded > 0 && facts.number("stored_bytes_per_thread") == loaded;
    if (only_moves && may_rearrange(one.kernel.name)) movers.insert(one.kernel.mangled_name);
  }
  for (std::size_t at = 0; at < scene.jobs().size(); ++at) {
    const Job& job = scene.jobs()[at];
    if (job.task->kernel == nullptr || !job.task->kernel->library.empty() ||
        !movers.contains(scene.study.run.timeline.text(job.work().name)))
      continue;
    cause.scale_job(at, 0);
    scene.claimed.insert(at);
  }
  // A step that is all rearranging is meant to rearrange.
  constexpr double kMostShareOfKernels = 0.9;
  if (cause.where.us > kMostShareOfKernels * scene.study.parts.us(Part::kernels) * scene.study.replay.steps)
    cause.count = 0;
  return cause;
}

}  // namespace

void find_fusion_causes(Scene& scene, Causes& causes) {
  keep_if_found(scene, eager_attention(scene), causes);
  keep_if_found(scene, unfused_optimiser(scene), causes);
  keep_if_found(scene, operator_chains(scene), causes);
  keep_if_found(scene, layout_kernels(scene), causes);
  keep_if_found(scene, kernel_chains(scene), causes);
}

}  // namespace krnopt::advise
