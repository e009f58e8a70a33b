#include "verify/build.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <atomic>
#include <future>
#include <semaphore>
#include <thread>
#include <utility>

#include "base/error.hpp"
#include "base/hash.hpp"
#include "base/paths.hpp"
#include "base/private_files.hpp"
#include "base/process.hpp"
#include "base/text.hpp"
#include "code/inputs/nvcc_flags.hpp"
#include "cuda/tools.hpp"
#include "hardware/capability.hpp"
#include "verify/store/source_hash.hpp"

namespace krnopt::verify {
namespace {

using Words = std::vector<std::string>;

constexpr std::chrono::minutes kCompileTimeout{10};
constexpr std::size_t kErrorLines = 12;
constexpr int kScriptLacksTool = 3;

void append(Words& words, const Words& more) { words.insert(words.end(), more.begin(), more.end()); }

// One file of the cache, and how to make it.
struct Recipe {
  std::string name;
  fs::path folder;
  std::vector<SourceFile> sources;
  Words compile_flags;
  Words link_flags;
  bool cubin = false;
};

std::string first_lines(const ProcessResult& result, std::string_view program) {
  if (result.timed_out) return fmt::format("{} did not end within 10 minutes", program);
  const std::string output = result.err + result.out;
  const auto lines = split_lines(output);
  auto first = std::ranges::find_if(lines, [](std::string_view line) { return contains(line, "error"); });
  if (first == lines.end() || contains(*first, "ld returned")) first = lines.begin();
  const Words shown{first, first + std::min<std::ptrdiff_t>(kErrorLines, lines.end() - first)};
  return shown.empty() ? fmt::format("{} ended with status {}", program, result.exit_code) : join(shown, "\n");
}

void add_library_folders(const fs::path& prefix, Words& link_flags) {
  for (const fs::path& folder : {prefix / "lib64", prefix / "lib"}) {
    std::error_code unreadable;
    if (fs::is_directory(folder, unreadable)) link_flags.push_back("-L" + folder.string());
  }
}

class Builder {
 public:
  Builder(const Target& target, Words flags, const Progress& progress)
      : progress_{progress}, arch_{hardware::fullest_target(hardware::capability_of(target)).name()} {
    common_flags_ = {"-std=c++20", "-O3", fmt::format("-gencode=arch=compute_{},code={}", arch_.substr(3), arch_),
                     fmt::format("-DKRNOPT_ARCH={}", (target.major * 100) + (target.minor * 10)),
                     "-I" + (kernels_dir() / "include").string()};
    user_flags_ = std::move(flags);
    std::error_code error;
    make_private_folders(cache_, error);
    if (error) {
      throw MachineError{fmt::format("cannot create {}: {}", cache_.string(), error.message()),
                         "set KRNOPT_CACHE_DIR to a folder that you can write"};
    }
  }

  [[nodiscard]] Recipe checks_recipe() const {
    return {"checks", kernels_dir() / "harness", {{"checks.cu"}}, common_flags_, {}, true};
  }

  [[nodiscard]] Recipe library_recipe(const RunSetup& setup) const {
    Recipe recipe{setup.manifest.name, setup.manifest.folder, setup.manifest.sources, common_flags_, user_flags_};
    append(recipe.compile_flags, {"-Xcompiler=-fPIC", "-DKRNOPT_DTYPE=" + element_type(setup.dtype)});
    append(recipe.compile_flags, user_flags_);
    add_library_folders(nvcc_.parent_path().parent_path(), recipe.link_flags);  // The wheels' nvcc misses its own lib/.
    return recipe;
  }

  [[nodiscard]] Recipe peer_recipe(const RunSetup& setup) const {
    Recipe recipe = library_recipe(setup);
    recipe.name += "-peer";
    recipe.sources = {{setup.manifest.peer->source}};
    for (const fs::path& prefix : environment_paths("KRNOPT_PEER_DIR")) {
      recipe.compile_flags.push_back("-I" + (prefix / "include").string());
      add_library_folders(prefix, recipe.link_flags);
    }
    // The old kind of search path also serves the libraries that the peer's library needs in turn.
    Words run_paths{"-Xlinker=--disable-new-dtags"};
    for (const std::string& flag : recipe.link_flags) {
      if (flag.starts_with("-L")) run_paths.push_back("-Xlinker=-rpath=" + fs::absolute(flag.substr(2)).string());
    }
    append(recipe.link_flags, run_paths);
    for (const std::string& library : setup.manifest.peer->libraries) recipe.link_flags.push_back("-l" + library);
    return recipe;
  }

  // Starts the build, unless the file is in the cache or on its way.
  std::shared_future<Artifact> request(const Recipe& recipe) {
    const fs::path file =
        cache_ / fmt::format("{}-{}-{}.{}", recipe.name, arch_, key(recipe), recipe.cubin ? "cubin" : "so");
    std::shared_future<Artifact>& artifact = requested_[file];
    if (artifact.valid()) return artifact;
    if (fs::exists(file)) return artifact = std::async(std::launch::deferred, [file] { return Artifact{file}; });
    ++started_;
    return artifact = std::async(std::launch::async, [=, this] { return make(recipe, file); });
  }

 private:
  [[nodiscard]] std::string key(const Recipe& recipe) const {
    Words parts{nvcc_.string(), std::to_string(fs::file_size(nvcc_)),
                std::to_string(fs::last_write_time(nvcc_).time_since_epoch().count())};
    for (const SourceFile& source : recipe.sources) {
      // A script may import any of its neighbours.
      parts.push_back(source.is_script() ? experiment_hash(recipe.folder)
                                         : hash_with_includes({recipe.folder / source.file}));
      append(parts, source.flags);
    }
    append(parts, recipe.compile_flags);
    append(parts, recipe.link_flags);
    return content_hash(join(parts, "\n"));
  }

  ProcessResult run_on_a_core(const Words& command) {
    cores_.acquire();
    const std::shared_ptr<void> turn{nullptr, [this](void*) { cores_.release(); }};
    return run_process(command, {.timeout = kCompileTimeout});
  }

  // Has a script write the source that stands in for it.
  Artifact run_script(const fs::path& script, const fs::path& output) {
    const auto python = find_on_path("python3");
    if (!python) return {.error = "it needs python3 on PATH", .lacks_tool = true};
    const ProcessResult result = run_on_a_core({python->string(), "-B", script.string(), arch_, output.string()});
    if (result.ok()) return {output};
    return {.error = first_lines(result, script.filename().string()),
            .lacks_tool = result.exit_code == kScriptLacksTool};
  }

  // Returns what went wrong, or nothing.
  std::string run_nvcc(Words arguments) {
    arguments.insert(arguments.begin(), nvcc_.string());
    std::ranges::for_each(arguments, code::require_inert_argument);
    const ProcessResult result = run_on_a_core(arguments);
    return result.ok() ? "" : first_lines(result, "nvcc");
  }

  std::string compile(const Recipe& recipe, const SourceFile& source, const fs::path& output) {
    Words arguments = recipe.compile_flags;
    append(arguments, source.flags);
    if (std::ranges::count(arguments, "-G") == 0) arguments.emplace_back("-lineinfo");
    append(arguments, {recipe.cubin ? "-cubin" : "-c", (recipe.folder / source.file).string(), "-o", output.string()});
    return run_nvcc(arguments);
  }

  std::string compile_and_link(const Recipe& recipe, const TempDir& work, const fs::path& output) {
    Words link{"-shared", "--no-device-link", "-o", output.string()};
    std::vector<std::future<std::string>> errors;
    for (const SourceFile& source : recipe.sources) {
      const fs::path object = work / fmt::format("{}.o", errors.size());
      errors.push_back(std::async(std::launch::async, [&, object] { return compile(recipe, source, object); }));
      link.push_back(object.string());
    }
    for (auto& pending : errors) {
      if (std::string error = pending.get(); !error.empty()) return error;
    }
    append(link, recipe.link_flags);
    return run_nvcc(link);
  }

  Artifact build(Recipe recipe, const fs::path& file) {
    const TempDir work;
    for (SourceFile& source : recipe.sources) {
      if (!source.is_script()) continue;
      Artifact written =
          run_script(recipe.folder / source.file, work / (fs::path{source.file}.stem().string() + ".cpp"));
      if (!written.error.empty()) return written;
      source.file = written.file.string();
    }
    const fs::path output = work / ("output" + file.extension().string());
    const std::string error =
        recipe.cubin ? compile(recipe, recipe.sources.front(), output) : compile_and_link(recipe, work, output);
    if (!error.empty()) return {.error = error};
    write_private_file(file, read_file(output, 1024 * kMiB));
    return {file};
  }

  Artifact make(const Recipe& recipe, const fs::path& file) {
    if (progress_) progress_("compiling experiments", finished_, started_);
    Artifact artifact = build(recipe, file);
    ++finished_;
    if (progress_) progress_("compiling experiments", finished_, started_);
    return artifact;
  }

  const Progress& progress_;
  fs::path nvcc_ = cuda::require_tool(cuda::Tool::nvcc);
  fs::path cache_ = fs::absolute(cache_dir() / "experiments");
  std::string arch_;
  Words common_flags_;
  Words user_flags_;
  std::counting_semaphore<> cores_{std::max(1U, std::thread::hardware_concurrency())};
  std::atomic<std::size_t> started_{0};
  std::atomic<std::size_t> finished_{0};
  std::map<fs::path, std::shared_future<Artifact>> requested_;  // Last, so that its threads end before the rest goes.
};

std::string why_unsupported(const Manifest& manifest, const Target& target) {
  if (runs_on(manifest, target)) return "";
  return fmt::format("it needs compute capability {}, and {} has {}", join(manifest.runs_on, " or "), target.name,
                     target.compute_capability());
}

}  // namespace

std::vector<Build> build_setups(const std::vector<RunSetup>& setups, const Target& target, const Words& flags,
                                const Progress& progress) {
  Builder builder{target, flags, progress};
  const auto checks = builder.request(builder.checks_recipe());
  std::vector<Build> builds;
  std::vector<std::pair<Artifact*, std::shared_future<Artifact>>> pending;
  builds.reserve(setups.size());
  for (const RunSetup& setup : setups) {
    Build& build = builds.emplace_back(Build{why_unsupported(setup.manifest, target)});
    if (!build.unsupported.empty()) continue;
    pending.emplace_back(&build.library, builder.request(builder.library_recipe(setup)));
    if (setup.manifest.peer && !setup.manifest.peer->source.empty()) {
      pending.emplace_back(&build.peer, builder.request(builder.peer_recipe(setup)));
    }
  }
  if (!checks.get().error.empty()) {
    throw MachineError{fmt::format("nvcc cannot build for {}: {}", target.name, checks.get().error),
                       "run `krnopt doctor`; experiments need CUDA 12.8 or later and a C++20 host compiler"};
  }
  for (auto& [artifact, future] : pending) *artifact = future.get();
  for (Build& build : builds) {
    build.checks = checks.get().file;
    if (build.library.lacks_tool) build.unsupported = std::exchange(build.library.error, "");
  }
  return builds;
}

}  // namespace krnopt::verify
