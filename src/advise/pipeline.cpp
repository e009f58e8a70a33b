#include "advise/pipeline.hpp"

#include <fmt/format.h>

#include <algorithm>

#include <set>
#include "advise/program/library_kernels.hpp"
#include "advise/program/program.hpp"
#include "advise/reading.hpp"
#include "base/error.hpp"
#include "base/text.hpp"
#include "code/inputs/forms.hpp"
#include "code/kernel_filter.hpp"
#include "code/names.hpp"
#include "code/source_lines.hpp"
#include "evidence/fact_names.hpp"
#include "hardware/resolve.hpp"
#include "plan/knowledge/page_rules.hpp"
#include "profile/timeline/timeline.hpp"

namespace krnopt::advise {
namespace {

// Several files make one program only where they are its ranks. Otherwise the last one counts, as its facts do.
void add_timelines(const decltype(Evidence::timelines)& more, decltype(Evidence::timelines)& all) {
  const auto is_new_rank = [&](const auto& one) {
    return one->rank >= 0 && std::ranges::none_of(all, [&](const auto& other) { return other->rank == one->rank; });
  };
  if (more.empty() || !std::ranges::all_of(more, is_new_rank)) all.clear();
  all.insert(all.end(), more.begin(), more.end());
}

class Pipeline {
 public:
  Pipeline(const Request& request, plan::PageRules pages)
      : request_{request},
        judge_{request.rule_folders, request.ignored, pages.rules},
        filter_{request.code.kernel_filter},
        asked_{request.plan},
        input_{request.program} {
    if (request.gpu) named_gpu_ = hardware::resolve_target(request.gpu);
    std::ranges::copy(judge_.mistakes(), std::back_inserter(pages.mistakes));
    for (const rules::Mistake& mistake : pages.mistakes) {
      advice_.rule_warnings.push_back(fmt::format("warning: {}; {}", mistake.text(), mistake.next_step));
      if (request.warn) request.warn(advice_.rule_warnings.back());
    }
  }

  // One bad file does not cost the advice on the others.
  void read_or_note(const fs::path& input, const std::vector<Reader>& readers) {
    try {
      read(input, readers);
    } catch (const InputError& error) {
      advice_.failures.push_back(error);
      const std::string_view cause = error.what();
      advice_.notes.push_back(fmt::format("{} is left out: {}", input.string(), split_lines(cause).at(0)));
    }
  }

  void read(const fs::path& input, const std::vector<Reader>& readers) {
    if (std::error_code cause; !fs::exists(fs::status(input, cause))) {
      throw InputError{fmt::format("cannot read {}: {}", input.string(), cause.message()), "check the path"};
    }
    input_ = input;
    const auto reader = std::ranges::find_if(readers, [&](const Reader& one) { return one.knows(input); });
    if (reader == readers.end()) {
      inspect_code(input);
    } else {
      const std::string step = "reading " + input.filename().string();
      add_run(announced(request_.code.progress, step, [&] { return reader->read(input, named_gpu_); }));
    }
  }

  void add_run(Evidence evidence) {
    use_target(evidence.target ? *evidence.target : hardware::resolve_target(request_.gpu));
    if (named_gpu_ && named_gpu_->name != advice_.target.name) {
      advice_.notes.push_back(fmt::format("--gpu is set aside, because this was measured on {}", advice_.target.name));
    }
    if (const auto built = evidence.program.number("built_at")) {
      for (const KernelEvidence& kernel : evidence.kernels) note_edited_sources(kernel, *built, evidence.sources);
    }
    advice_.sources.carry(std::move(evidence.sources));
    advice_.program_failed = advice_.program_failed || evidence.program.number("program_failed") == 1;
    advice_.inputs[""] = input_;
    advice_.program = evidence.program;
    advice_.program_sites = std::move(evidence.program_sites);
    add_timelines(evidence.timelines, advice_.timelines);
    advice_.notes.insert(advice_.notes.end(), evidence.notes.begin(), evidence.notes.end());
    std::vector<std::string> passed_over;
    for (auto& kernel : evidence.kernels) {
      note_launch(kernel);
      if (filter_.accepts(kernel.mangled_name) || filter_.accepts(kernel.name)) {
        add_kernel(std::move(kernel), evidence.program);
      } else {
        passed_over.push_back(kernel.name);
      }
    }
    if (!passed_over.empty() && passed_over.size() == evidence.kernels.size()) {
      const std::string& pattern = request_.code.kernel_filter;
      throw InputError{fmt::format("no kernel matches '{}'", pattern), suggest_names(pattern, passed_over)};
    }
  }

  Advice finish() && {
    if (advice_.kernels.empty() && advice_.program_sites.empty() && advice_.timelines.empty()) {
      if (!advice_.failures.empty()) throw Error{advice_.failures.front()};
      if (without_kernels_) throw InputError{*without_kernels_};
    }
    rank_kernels(advice_.kernels);
    if (request_.judges_program) advice_.whole = advise_on_program(judge_, advice_);
    for (const std::string& file : edited_) {
      advice_.sources.withhold(file);
      advice_.notes.push_back(file +
                              " is newer than the code that was built from it, so its lines may have moved and "
                              "are not quoted; build it again");
    }
    add_reading(request_.library, advice_);
    return std::move(advice_);
  }

 private:
  void use_target(const Target& target) {
    if (!advice_.target.name.empty() && advice_.target.name != target.name) {
      throw InputError{fmt::format("the inputs are for different GPUs: {} and {}", advice_.target.name, target.name),
                       "advise on each by itself"};
    }
    advice_.target = target;
    asked_.target = target;
  }

  void add_kernel(KernelEvidence kernel, const Facts& program) {
    auto judgement = judge_.judge(kernel, program, advice_.target, advice_.sources);
    if (!advice_.timelines.empty() && program.find("program_launches") != nullptr)
      spare_library_kernel(kernel, judgement);
    if (kernel.mangled_name.empty()) spare_library_code(kernel, judgement);
    auto plan = plan_for(kernel, judgement, asked_);
    advice_.inputs[kernel.name] = input_;
    if (!request_.keep_sites) kernel.sites = {};
    advice_.kernels.push_back({std::move(kernel), std::move(judgement), std::move(plan)});
  }

  void note_edited_sources(const KernelEvidence& kernel, double built_at,
                           const std::map<std::string, std::string>& carried) {
    std::set<std::string> files;
    if (kernel.location) files.insert(kernel.location->file);
    for (const Site& site : kernel.sites) {
      if (site.location) files.insert(site.location->file);
    }
    for (const std::string& file : files) {
      if (!carried.contains(file) && code::was_edited_after(file, built_at)) edited_.insert(file);
    }
  }

  // The heaviest launch of each kernel of a run stands for the same kernel in a file of code.
  void note_launch(const KernelEvidence& kernel) {
    const auto size = [&](const char* name) { return static_cast<long long>(kernel.facts.number(name).value_or(0)); };
    const Extent block{size(fact::kBlockX), size(fact::kBlockY), size(fact::kBlockZ)};
    if (volume(block) < 1) return;
    const Extent grid{size("grid_x"), size("grid_y"), size("grid_z")};
    run_launches_.try_emplace(
        code::short_name(kernel.mangled_name),
        Launch{block, volume(grid) < 1 ? std::nullopt : std::optional{grid}, size(fact::kDynamicSharedBytes)});
  }

  [[nodiscard]] Launch launch_of(const std::string& symbol) const {
    const Launch given = request_.code.launch_of_kernel ? request_.code.launch_of_kernel(symbol) : Launch{};
    const auto run =
        given.block || run_launches_.empty() ? run_launches_.end() : run_launches_.find(code::short_name(symbol));
    if (run == run_launches_.end()) return given;
    const Launch& ran = run->second;
    return {ran.block, given.grid ? given.grid : ran.grid,
            given.dynamic_shared_bytes ? given.dynamic_shared_bytes : ran.dynamic_shared_bytes};
  }

  // A listing or a log tells of another machine as often as of this one. Other code is for the local GPU, if there is
  // one.
  Target target_for_code(const fs::path& input) {
    const code::Form form = code::form_of(input);
    if (named_gpu_) return *named_gpu_;
    if (!advice_.target.name.empty()) return advice_.target;
    const std::vector<hardware::Device>& local = hardware::local_gpus().devices;
    const bool is_record = form == code::Form::listing || form == code::Form::resource_log;
    const auto arch = local.empty() || is_record ? code::stated_arch(input, form) : std::nullopt;
    const bool runs_here = arch && !local.empty() && arch->sm == 10 * local[0].major + local[0].minor;
    if (!arch || runs_here || hardware::catalogue().architecture({arch->sm / 10, arch->sm % 10}) == nullptr) {
      return hardware::resolve_target(std::nullopt);
    }
    advice_.notes.push_back(fmt::format("this is for {}, as the file says; --gpu names the product", arch->name()));
    return hardware::resolve_target(arch->name());
  }

  void inspect_code(const fs::path& input) {
    use_target(target_for_code(input));
    code::Options options = request_.code;
    options.launch_of_kernel = [this](const std::string& symbol) { return launch_of(symbol); };
    options.target = advice_.target;
    const auto built_at = code::has_source_extension(input) ? std::nullopt : code::modified_at(input);
    options.on_kernel = [&](KernelEvidence& kernel) {
      if (built_at) note_edited_sources(kernel, *built_at, {});
      add_kernel(kernel, {});
      if (request_.on_scanned) request_.on_scanned(advice_.kernels.back());
      kernel.sites = {};
    };
    try {
      for (auto& note : code::inspect_file(input, options).notes) advice_.notes.push_back(std::move(note));
    } catch (const code::NoKernelError& error) {  // `src/*.cu` may well include host code.
      advice_.notes.emplace_back(error.what());
      if (!without_kernels_) without_kernels_ = error;
    }
  }

  const Request& request_;
  Judge judge_;
  code::KernelFilter filter_;
  plan::PlanRequest asked_;
  std::string input_;  // The one being read.
  std::optional<Target> named_gpu_;
  std::optional<InputError> without_kernels_;
  std::set<std::string> edited_;                // Sources that changed after their code was built.
  std::map<std::string, Launch> run_launches_;  // By short name.
  Advice advice_;
};

}  // namespace

Advice advise(const Request& request, const std::vector<Reader>& readers) {
  Pipeline pipeline{request, request.library != nullptr ? plan::read_page_rules(*request.library) : plan::PageRules{}};
  if (request.run_program) pipeline.add_run(request.run_program());
  std::vector<fs::path> files = request.files;  // Sources go last, since a run gives them their launches.
  std::ranges::stable_partition(files, [](const fs::path& file) { return !code::has_source_extension(file); });
  for (const fs::path& file : files) pipeline.read_or_note(file, readers);
  return std::move(pipeline).finish();
}

}  // namespace krnopt::advise
