#include "fix/triton/configurations.hpp"

#include <fmt/format.h>

#include "base/error.hpp"
#include "base/paths.hpp"
#include "base/process.hpp"
#include "base/text.hpp"

namespace krnopt::fix {
namespace {

trial::Candidate built_candidate(const std::string& name, const Json& built) {
  return {.name = name,
          .file = built.at("cubin").get<std::string>(),
          .launch = {built.at("block").get<Extent>(), built.at("grid").get<Extent>(),
                     built.at("shared").get<std::int64_t>()}};
}

}  // namespace

TritonBuilder::TritonBuilder(const trial::Options& options, std::string kernel)
    : program_{options.program},
      timeout_seconds_{options.timeout_seconds},
      progress_{options.progress},
      kernel_{std::move(kernel)} {}

Json TritonBuilder::ask_program(Json request, const std::optional<protocol::Shape>& shape) {
  constexpr std::size_t kShownOutput = 600;
  const fs::path folder = folder_ / std::to_string(runs_++);
  fs::create_directory(folder);
  request["kernel"] = kernel_;
  request["grid"] = shape ? Json(shape->grid) : Json(nullptr);
  write_file_atomically(folder / "request.json", dump_json(request));
  const std::string others = environment("PYTHONPATH").value_or("");
  ProcessOptions options{.environment = {{"KRNOPT_TRITON_FOLDER", folder},
                                         {"PYTHONPATH", (libexec_dir() / "triton/python").string() +
                                                            (others.empty() ? "" : ":" + others)}}};
  if (timeout_seconds_) options.timeout = std::chrono::seconds{static_cast<long>(std::min(*timeout_seconds_, 1e9)) + 1};
  const ProcessResult run =
      announced(progress_, "compiling " + kernel_ + " with Triton", [&] { return run_process(program_, options); });
  if (fs::exists(folder / "reply.json")) return parse_json(read_file(folder / "reply.json"), "Triton's reply");
  const std::string_view said = trim(run.err);
  throw InputError{fmt::format("the program did not launch {} through Triton's JIT{}{}", kernel_, run.ok() ? "" : ": ",
                               run.ok() ? "" : said.substr(said.size() - std::min(said.size(), kShownOutput))),
                   "check the kernel's name, and that Python runs without -I, -E and -S"};
}

TritonSearch TritonBuilder::search(const std::optional<protocol::Shape>& shape, Workspace& files,
                                   std::optional<double> seconds) {
  const Json reply = ask_program({{"seconds", seconds ? Json(*seconds) : Json(nullptr)}}, shape);
  TritonSearch search{reply.value("file", ""), {}, reply.value("error", "every other one spills, or does not fit")};
  if (!search.file.empty() && files.text(search.file) != read_file(search.file))
    return {.reason = "its file has just been edited; apply the patch, and run fix again"};
  for (const Json& built : reply.value("built", Json::array())) {
    const Change change{.description = built.at("description"),
                        .effect = Effect::reorders,
                        .assumes = built.value("assumes", ""),
                        .source = read_file(built.at("source").get<std::string>()),
                        .edit = kTritonConfiguration};
    built_[{change.source, shape.value_or(protocol::Shape{}).grid}] = built;
    search.changes.push_back(change);
  }
  return search;
}

trial::Candidate TritonBuilder::candidate_of(const Change& change, const std::optional<protocol::Shape>& shape) {
  const BuildKey key{change.source, shape.value_or(protocol::Shape{}).grid};
  if (built_.contains(key)) return built_candidate(change.description, built_.at(key));
  const fs::path file = folder_ / fmt::format("candidate{}.py", runs_);
  write_file_atomically(file, change.source);
  const Json reply = ask_program({{"candidate", file}}, shape);
  if (reply.contains("error")) {
    throw InputError{
        fmt::format("{} cannot be compiled: {}", change.description, reply.value("error", "")),
        "give a copy of the launching file, or a file that defines a @triton.jit function of the same name"};
  }
  return built_candidate(change.description, built_[key] = reply.at("built").at(0));
}

trial::Candidate TritonBuilder::build_file(const trial::Candidate& given) {
  trial::Candidate built = candidate_of({.description = given.name, .source = read_file(given.file)}, std::nullopt);
  if (given.launch.grid) built.launch.grid = given.launch.grid;
  return built;
}

std::vector<trial::Candidate> TritonBuilder::variants() {
  Workspace files;
  const TritonSearch found = search(std::nullopt, files, std::nullopt);
  if (found.changes.empty())
    throw InputError{"no other configuration can be tried: " + found.reason, "write one, and pass it with --candidate"};
  std::vector<trial::Candidate> candidates;
  for (const Change& change : found.changes) {
    candidates.push_back(candidate_of(change, std::nullopt));
    candidates.back().patch = files.patch_with({{found.file, change.source}});
  }
  return candidates;
}

}  // namespace krnopt::fix
