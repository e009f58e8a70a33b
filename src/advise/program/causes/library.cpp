// Kernels that a library chose because of how it was called. Their names say why.
#include <re2/re2.h>

#include <algorithm>
#include <map>

#include "advise/program/causes/cause.hpp"
#include "base/text.hpp"

namespace krnopt::advise {
namespace {

// How many times faster the library's kernels are once the cause is gone, from pairs of programs on Hopper.
constexpr double kAlignedGainOnHopper = 7;
constexpr double kAlignedGain = 2.5;  // Before Hopper, the aligned kernels use the same instructions.
constexpr double kChannelsLastNormGain = 4;
constexpr double kCudnnNormGain = 1.5;
constexpr double kHalfAttentionGain = 7;
constexpr double kMostFastFp64Ratio = 4;
constexpr double kIndexSelectGain = 5;
constexpr double kCopyLeft = 0.03;  // Of a copy that is avoided, as its reader then works a little harder.

bool is_product(const Job& job) { return job.role() == Role::product || job.role() == Role::convolution; }

// Gives each kernel of a library the gain that `gain_of` says, where that is more than 1.
template <class Gain>
Cause speed_up(const Scene& scene, const char* id, const Gain& gain_of) {
  Cause cause{id, scene};
  std::map<const KernelKind*, double> gains;
  for (std::size_t at = 0; at < scene.jobs().size(); ++at) {
    const Job& job = scene.jobs()[at];
    if (job.task->kernel == nullptr || job.task->kernel->library.empty()) continue;
    const auto [gain, is_new] = gains.try_emplace(job.task->kernel);
    if (is_new) gain->second = gain_of(job, job.task->kernel->name);
    if (gain->second > 1) cause.scale_job(at, 1 / gain->second);
  }
  return cause;
}

bool has_role(const Cause& cause, Role role) { return std::ranges::count(cause.kernels, role, &KernelKind::role) > 0; }

// In bytes. CUTLASS's names give it in elements.
int alignment_of(const std::string& product) {
  static const RE2 kAlignment{R"(_align([124])(?:[>_]|x\d|$))"};
  static const RE2 kWide{R"(simt|[sdcz]gemm_\d|tensorop_[dz]\d|f64)"};  // These take any alignment at full speed.
  static const RE2 kHalf{"f16|h1688|h16816"};
  static const RE2 kBytes{R"(_tensor\d+x\d+x\d+\w*_aligna([248])_)"};
  int count = 0;
  if (RE2::PartialMatch(product, kWide)) return 16;
  if (RE2::PartialMatch(product, kBytes, &count)) return count;
  return RE2::PartialMatch(product, kAlignment, &count) ? count * (RE2::PartialMatch(product, kHalf) ? 2 : 4) : 16;
}

Cause unaligned_products(const Scene& scene) {
  return speed_up(scene, "unaligned-product", [&](const Job& job, const std::string& name) {
    if (job.role() == Role::padding) return 1 / kCopyLeft;
    const int bytes = is_product(job) ? alignment_of(name) : 16;
    const double most = scene.target.major >= 9 ? kAlignedGainOnHopper : kAlignedGain;
    return bytes >= 16 ? 1.0 : bytes == 2 ? most : std::max(most / 2, 1.5);
  });
}

Cause fp32_products(const Scene& scene) {
  static const RE2 kPlainFp32{R"(sgemm|scudnn|f32f32_f32f32_f32|convolve_sgemm|ffma)"};
  static const RE2 kOther{R"(tf32|tensorop|f16|half|gemv|double)"};
  const Facts& gpu = scene.target.facts;
  // Before TF32, the cure is half precision.
  const double tensor = gpu.number("tensor_tf32_tflops").value_or(gpu.number("tensor_f16_tflops").value_or(0));
  const double gain = tensor / gpu.number("fp32_tflops").value_or(tensor + 1);
  return speed_up(scene, "fp32-product", [&](const Job& job, const std::string& name) {
    return is_product(job) && RE2::PartialMatch(name, kPlainFp32) && !RE2::PartialMatch(name, kOther) ? gain : 1;
  });
}

Cause fp32_attention(const Scene& scene) {
  static const RE2 kFp32{"^fmha_cutlass[FB]_f32"};
  return speed_up(scene, "fp32-attention", [](const Job& /*job*/, const std::string& name) {
    return RE2::PartialMatch(name, kFp32) ? kHalfAttentionGain : 1;
  });
}

Cause double_precision(const Scene& scene) {
  static const RE2 kDouble{
      R"(dgemm|f64f64|tensorop_d\d|^cupy_.*float64|(Functor\w*|ReduceOp|_kernel\w*)<double\b|lambda\(double)"};
  const Facts& gpu = scene.target.facts;
  const double slower = gpu.number("fp32_tflops").value_or(2) / gpu.number("fp64_tflops").value_or(1);
  // From the A100 on, a GPU with fast FP64 has tensor cores for it, which match its FP32 products.
  const double product_gain = scene.target.major >= 8 && slower < kMostFastFp64Ratio ? 1 : slower;
  return speed_up(scene, "double-tensors", [&](const Job& job, const std::string& name) {
    return !RE2::PartialMatch(name, kDouble) ? 1 : is_product(job) ? product_gain : 2;
  });
}

Cause planar_images(const Scene& scene) {
  Cause cause = speed_up(scene, "channels-first", [](const Job& job, const std::string& name) {
    if (job.role() == Role::planar_norm) return contains(name, "batch_norm") ? kChannelsLastNormGain : kCudnnNormGain;
    return job.role() == Role::layout ? 1e3 : 1;
  });
  if (!has_role(cause, Role::layout)) cause.count = 0;
  return cause;
}

// CuPy joins arrays with plain copies.
Role role_of_copy(const Scene& scene, const Job& job) {
  const bool joins = scene.study.run.places[job.task->site].activity == "joining";
  return joins && job.role() == Role::strided_copy ? Role::concatenation : job.role();
}

Cause copies_of(const Scene& scene, const char* id, Role role) {
  Cause cause{id, scene};
  for (std::size_t at = 0; at < scene.jobs().size(); ++at) {
    const Job& job = scene.jobs()[at];
    if (role_of_copy(scene, job) == role && 2 * job.task->paging_us <= job.duration_us) cause.scale_job(at, kCopyLeft);
  }
  return cause;
}

// A roll that makes room for new data. One that arithmetic follows fetches a stencil's neighbours, and is to be fused.
Cause rolled_buffers(const Scene& scene) {
  Cause cause{"rolled-buffer", scene};
  const std::vector<Job>& jobs = scene.jobs();
  for (std::size_t at = 0; at + 1 < jobs.size(); ++at) {
    const Job& next = jobs[at + 1];
    const bool writes_slice = (next.role() == Role::strided_copy || next.work().kind == WorkKind::device_copy ||
                               next.work().kind == WorkKind::upload) &&
                              2 * next.duration_us < jobs[at].duration_us;
    if (writes_slice && jobs[at].task->kernel != nullptr && jobs[at].task->kernel->label.starts_with("roll "))
      cause.scale_job(at, 0);
  }
  return cause;
}

Cause device_copies(const Scene& scene) {
  Cause cause{"device-copies", scene, {Part::device_copies}};
  for (std::size_t at = 0; at < scene.jobs().size(); ++at) {
    if (scene.jobs()[at].work().kind == WorkKind::device_copy && !scene.claimed.contains(at)) cause.scale_job(at, 0);
  }
  return cause;
}

Cause zeroed_gradients(const Scene& scene) {
  Cause cause{"zeroed-gradients", scene};
  for (std::size_t at = 0; at < scene.jobs().size(); ++at) {
    const std::size_t beat = scene.jobs()[at].beat;
    if (scene.place_of(scene.beats()[beat]).activity != "zeroing") continue;
    cause.scale_job(at, 0);
    cause.changed.remove_call(beat);
  }
  return cause;
}

Cause large_fills(const Scene& scene) {
  Cause cause{"large-fills", scene, {Part::device_copies}};
  for (std::size_t at = 0; at < scene.jobs().size(); ++at) {
    const Job& job = scene.jobs()[at];
    const bool fills = job.work().kind == WorkKind::fill || job.role() == Role::fill;
    if (fills && scene.place_of(scene.beats()[job.beat]).activity != "zeroing") cause.scale_job(at, 0);
  }
  return cause;
}

Cause indexing_backward(const Scene& scene) {
  Cause cause = speed_up(scene, "slow-index-backward", [](const Job& job, const std::string& /*name*/) {
    return job.role() == Role::index_backward ? kIndexSelectGain : 1;
  });
  // The line to change is that of the forward pass.
  for (const Job& job : scene.jobs()) {
    if (job.role() == Role::index) cause.where.by_site[job.task->site] += cause.where.us;
  }
  return cause;
}

Cause bias_before_norm(const Scene& scene) {
  Cause cause{"bias-before-norm", scene};
  const auto statement_of = [&](const Job& job) { return scene.study.run.places[job.task->site].statement; };
  const std::vector<Job>& jobs = scene.jobs();
  for (std::size_t at = 1; at + 1 < jobs.size(); ++at) {
    const bool follows_convolution = jobs[at - 1].role() == Role::convolution || jobs[at - 1].role() == Role::layout;
    if (!follows_convolution || jobs[at].role() != Role::elementwise ||
        !jobs[at].task->kernel->label.starts_with("add"))
      continue;
    const auto next = std::span{jobs}.subspan(
        at + 1, std::min<std::size_t>(2, jobs.size() - at - 1));  // A counter's add may come first.
    const auto is_norm = [](const Job& job) {
      return job.task->kernel != nullptr && job.task->kernel->label.starts_with("batch norm");
    };
    if (statement_of(jobs[at]) == statement_of(jobs[at - 1]) && std::ranges::any_of(next, is_norm))
      cause.scale_job(at, 0);
  }
  return cause;
}

}  // namespace

void find_library_causes(const Scene& scene, Causes& causes) {
  for (const auto find :
       {unaligned_products, fp32_products, fp32_attention, double_precision, planar_images, device_copies,
        rolled_buffers, zeroed_gradients, large_fills, indexing_backward, bias_before_norm}) {
    keep_if_found(scene, find(scene), causes);
  }
  keep_if_found(scene, copies_of(scene, "layout-copies", Role::strided_copy), causes);
  keep_if_found(scene, copies_of(scene, "type-conversions", Role::cast), causes);
  keep_if_found(scene, copies_of(scene, "growing-concatenation", Role::concatenation), causes);
}

}  // namespace krnopt::advise
