#include "plan/starter/project.hpp"

#include <fmt/ranges.h>

#include <algorithm>

#include "base/error.hpp"
#include "base/text.hpp"
#include "hardware/capability.hpp"
#include "plan/starter/choice.hpp"
#include "verify/setup.hpp"
#include "verify/store/source_hash.hpp"

namespace krnopt::plan {
namespace {

using Blanks = std::map<std::string, std::string>;

fs::path starter_dir() { return verify::kernels_dir() / "starter"; }

std::string filled_template(const char* name, const Blanks& blanks) {
  std::string text = read_file(starter_dir() / name);
  for (const auto& [blank, value] : blanks) text = replace_all(text, "@" + blank + "@", value);
  return text;
}

// A shared header keeps its place under include/, and the experiment's folder becomes src/. A file of a neighbouring
// experiment stays a neighbour, so that an include such as "../other/file.cuh" still finds it.
std::string place_in_project(const fs::path& file, const verify::Manifest& manifest) {
  const fs::path real = fs::weakly_canonical(file);
  for (const auto& [root, folder] :
       {std::pair{verify::kernels_dir() / "include", "include"}, std::pair{manifest.folder, "src"},
        std::pair{starter_dir() / "designs", "src"}, std::pair{manifest.folder / "..", ""}}) {
    const fs::path below = real.lexically_relative(fs::weakly_canonical(root));
    if (!below.empty() && *below.begin() != "..") return folder / below;
  }
  return "src" / file.filename();
}

bool has_peer_source(const verify::Manifest& manifest) { return manifest.peer && !manifest.peer->source.empty(); }

// One word for the shell, in a recipe of make.
std::string recipe_word(const std::string& word) {
  return "'" + replace_all(replace_all(word, "'", R"('"'"')"), "$", "$$") + "'";
}

void add_sources(const StarterKernel& kernel, Project& project) {
  const verify::Manifest& manifest = *kernel.manifest;
  std::vector<fs::path> files;
  std::ranges::transform(kernel.sources, std::back_inserter(files), &verify::SourceFile::file);
  if (has_peer_source(manifest)) files.push_back(manifest.folder / manifest.peer->source);
  if (std::ranges::any_of(kernel.sources,
                          &verify::SourceFile::is_script)) {  // A script may import any of its neighbours.
    for (const auto& entry : fs::directory_iterator{manifest.folder}) {
      if (entry.path().extension() == ".py") files.push_back(entry.path());
    }
  }
  for (const fs::path& file : verify::with_includes(files, manifest.folder)) {
    project[place_in_project(file, manifest)] = read_file(file);
  }
  for (const fs::path& folder : {starter_dir() / "harness", verify::kernels_dir() / "harness"}) {
    for (const auto& entry : fs::directory_iterator{folder}) {
      project["harness" / entry.path().filename()] = read_file(entry.path());
    }
  }
  project["binding.py"] = read_file(starter_dir() / "binding.py");
}

std::string config_header(const StarterKernel& kernel) {
  std::string constants;
  for (const auto& [name, value] : kernel.constants) constants += fmt::format("\nconstexpr int {} = {};", name, value);
  return filled_template("config.h.in", {{"constants", constants + "\n"}});
}

std::string case_source(const StarterKernel& kernel) {
  const verify::Manifest& manifest = *kernel.manifest;
  std::vector<std::string> parameters;
  for (const auto& [name, value] : kernel.parameters) parameters.push_back(fmt::format("{{{:?}, {}}}", name, value));
  return filled_template("case.cpp.in", {{"axes", fmt::format("{:?}", join(manifest.axes, " x "))},
                                         {"sizes", fmt::format("{}", fmt::join(kernel.shape, ", "))},
                                         {"parameters", join(parameters, ", ")},
                                         {"kernels", fmt::format("{:?}", fmt::join(kernel.kernels, ", "))},
                                         {"peer", fmt::format("{:?}", manifest.peer ? manifest.peer->name : "")}});
}

std::string peer_rule(const verify::Manifest& manifest) {
  std::string libraries;
  for (const std::string& library : manifest.peer->libraries) libraries += " " + recipe_word("-l" + library);
  return fmt::format(
      "\n# All else works where the peer's library is missing, so a failure here is ignored.\n"
      "peer.so: src/{} $(HEADERS)\n"
      "\t-$(NVCC) $(FLAGS) -O3 $(PEER_FLAGS) $(LIBRARIES) -Xlinker=-rpath=$(TOOLKIT)/lib:$(TOOLKIT)/lib64 -shared $<{} "
      "-o $@\n",
      manifest.peer->source, libraries);
}

std::string makefile(const StarterKernel& kernel, const Target& target) {
  const verify::Manifest& manifest = *kernel.manifest;
  const hardware::Capability capability = hardware::capability_of(target);
  std::vector<std::string> objects;
  std::string rules;
  for (const verify::SourceFile& source : kernel.sources) {
    objects.push_back(fmt::format("kernel{}.o", objects.size()));
    std::string flags;
    for (const std::string& flag : source.flags) flags += " " + recipe_word(flag);
    std::string file = place_in_project(source.file, manifest);
    if (source.is_script()) {
      const std::string written = "generated/" + fs::path{file}.stem().string() + ".cpp";
      rules += fmt::format("\n{}: $(wildcard src/*.py)\n\tmkdir -p $(@D)\n\t$(PYTHON) -B {} {} $@\n", written, file,
                           hardware::fullest_target(capability).name());
      file = written;
    }
    rules += fmt::format("\n{}: {} $(HEADERS)\n\t$(NVCC) $(FLAGS) -O3{} -c $< -o $@\n", objects.back(), file, flags);
  }
  return filled_template("Makefile.in",
                         {{"gencode", hardware::fullest_target(capability).gencode()},
                          {"defines", fmt::format("-DKRNOPT_ARCH={} -DKRNOPT_DTYPE={}", 10 * capability.number(),
                                                  verify::element_type(kernel.dtype))},
                          {"objects", join(objects, " ")},
                          {"peer", has_peer_source(manifest) ? "peer.so" : ""},
                          {"rules", has_peer_source(manifest) ? rules + peer_rule(manifest) : rules}});
}

std::string readme(const StarterKernel& kernel, const std::string& note, const Target& target) {
  const verify::Manifest& manifest = *kernel.manifest;
  return filled_template("README.md.in", {{"workload", join(manifest.workloads, " and ")},
                                          {"experiment", manifest.name},
                                          {"gpu", target.name},
                                          {"dtype", kernel.dtype},
                                          {"shape", verify::shape_text(kernel.shape)},
                                          {"sizes", fmt::format("{}", fmt::join(kernel.shape, ", "))},
                                          {"axes", join(manifest.axes, " x ")},
                                          {"note", note.empty() ? "" : "\n\nNote that " + note + "."},
                                          {"source", place_in_project(kernel.sources.front().file, manifest)}});
}

}  // namespace

Project starter_project(const PlanRequest& request) {
  const Situation situation = assess(request);
  const auto [kernel, note] = choose_starter(situation, request.target);
  if (!kernel) throw InputError{note, "start from that source, or plan again without --emit"};
  Project project{{"case.cpp", case_source(*kernel)},
                  {"Makefile", makefile(*kernel, request.target)},
                  {"README.md", readme(*kernel, note, request.target)}};
  if (!kernel->constants.empty()) project["config.h"] = config_header(*kernel);
  add_sources(*kernel, project);
  return project;
}

void write_project(const Project& project, const fs::path& folder) {
  std::error_code error;
  const bool is_taken = fs::exists(folder, error) && !(fs::is_directory(folder, error) && fs::is_empty(folder, error));
  if (folder.empty() || is_taken) {
    throw InputError{fmt::format("'{}' is not an empty folder", folder.string()), "give --emit a new or empty one"};
  }
  for (const auto& [path, text] : project) {
    fs::create_directories((folder / path).parent_path(), error);
    if (error)
      throw InputError{fmt::format("cannot create {}: {}", folder.string(), error.message()), "choose another folder"};
    write_file_atomically(folder / path, text);
  }
}

}  // namespace krnopt::plan
