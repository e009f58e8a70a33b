// A sample of a warp that issues is a draw from the instructions that ran, so such samples share out the total. A
// kernel that mostly waits gives only a few hundred, and most instructions get none. But those of a basic block all run
// equally often, so they pool their samples.
#include "advise/measured/sampled_counts.hpp"

#include <algorithm>
#include <map>
#include <span>

#include "code/flow/control_flow.hpp"
#include "code/formats/listing.hpp"
#include "code/formats/sass/parse.hpp"
#include "evidence/fact_names.hpp"

namespace krnopt::advise {
namespace {

constexpr double kFewestIssuing = 50;    // The share of a block with half of them is then good to a seventh.
constexpr double kIssuingUnseen = 0.25;  // For a block in which warps were seen only to wait.

Site unsampled_site(const code::Function& function, const code::Instruction& instruction) {
  Site site{fact::kMeasuredSite, std::nullopt, instruction.pc};
  if (instruction.source != code::kNone) site.location = function.sources[instruction.source].location;
  site.facts.set_text("opcode", instruction.opcode + instruction.modifiers);
  site.facts.set("samples", 0);
  return site;
}

}  // namespace

void estimate_executed(KernelEvidence& kernel) {
  std::map<std::uint32_t, std::size_t> site_at;
  double issuing = 0;
  for (std::size_t i = 0; i < kernel.sites.size(); ++i) {
    const Site& site = kernel.sites[i];
    if (site.kind != fact::kMeasuredSite) continue;
    if (site.facts.find("executed") != nullptr) return;
    issuing += site.facts.number("stall_selected").value_or(0);
    if (site.pc) site_at[*site.pc] = i;
  }
  const auto instructions = kernel.facts.number("instructions");
  if (!instructions || issuing < kFewestIssuing || kernel.listing.empty()) return;
  kernel.facts.set("counts_sampled", 1);

  for (const code::Function& function : code::parse_listing(code::as_section("kernel", kernel.listing))) {
    const code::ControlFlow flow = code::build_control_flow(function);
    for (const code::Block& block : flow.blocks) {
      const auto body = std::span{function.instructions}.subspan(block.begin, block.end - block.begin);
      const auto sum = [&](const char* name) {
        double total = 0;
        for (const code::Instruction& instruction : body) {
          if (const auto found = site_at.find(instruction.pc); found != site_at.end())
            total += kernel.sites[found->second].facts.number(name).value_or(0);
        }
        return total;
      };
      if (sum("samples") == 0) continue;
      const double share = std::max(sum("stall_selected"), kIssuingUnseen) / issuing;
      for (const code::Instruction& instruction : body) {
        const auto found = site_at.find(instruction.pc);
        Site& site = found != site_at.end() ? kernel.sites[found->second]
                                            : kernel.sites.emplace_back(unsampled_site(function, instruction));
        site.facts.set("executed", *instructions * share / static_cast<double>(body.size()));
      }
    }
  }
}

}  // namespace krnopt::advise
