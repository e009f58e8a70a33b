#include "report/kb/graph.hpp"

#include <fmt/format.h>

#include "cli/kb/wikis.hpp"

namespace krnopt::cli {
namespace {

ExitCode run_graph(const Invocation& invocation) {
  const auto depth = static_cast<std::size_t>(invocation.integer("depth").value_or(1));
  const kb::Graph graph = kb::neighbourhood(open_library(invocation), invocation.arguments.front(), depth);
  if (graph.truncated) warn(fmt::format("the graph stops at the limit of {} pages; lower --depth", kb::kMaxGraphPages));
  if (invocation.wants_json()) {
    invocation.print_json(report::graph_json(graph));
  } else {
    invocation.print(invocation.format == "dot" ? report::graph_dot(graph) : report::graph_text(graph));
  }
  return ExitCode::done;
}

const Registration kGraphCommand{{
    .name = "kb graph",
    .summary = "Print the links and backlinks around a page or section",
    .usage = "ID[#SECTION] [OPTIONS]",
    .examples = {"krnopt kb graph tma", "krnopt kb graph wgmma --depth 2 --format dot | dot -Tsvg > wgmma.svg"},
    .options = with_wiki_options({{"depth", "N", "Follow this many links outwards (default 1)"}}),
    .formats = {"text", "json", "dot"},
    .min_arguments = 1,
    .max_arguments = 1,
    .run = run_graph,
}};

}  // namespace
}  // namespace krnopt::cli
