#include "cli/command.hpp"
#include "hardware/resolve.hpp"
#include "report/hardware/gpu_report.hpp"

namespace krnopt::cli {
namespace {

ExitCode run_gpu(const Invocation& call) {
  if (call.has("list")) {
    const hardware::Catalogue& catalogue = hardware::catalogue();
    call.wants_json() ? call.print_json(report::catalogue_json(catalogue))
                      : call.print(report::catalogue_text(catalogue));
    return ExitCode::done;
  }
  const Target target = hardware::resolve_target(call.text("gpu"));
  call.wants_json() ? call.print_json(report::gpu_json(target)) : call.print(report::gpu_text(target, call.style));
  return ExitCode::done;
}

const Registration kGpuCommand{{
    .name = "gpu",
    .summary = "Show a GPU's figures, limits and features",
    .usage = "[--gpu NAME | --list]",
    .examples = {"krnopt gpu", "krnopt gpu --gpu rtx-5090", "krnopt gpu --list"},
    .options = {{"gpu", "NAME", "A product, sm_90a or 9.0 (default: the local GPU)"},
                {"list", "", "List the products that krnopt knows"}},
    .run = run_gpu,
}};

}  // namespace
}  // namespace krnopt::cli
