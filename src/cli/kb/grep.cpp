#include "kb/grep.hpp"

#include <fmt/format.h>

#include "cli/kb/wikis.hpp"

namespace krnopt::cli {
namespace {

ExitCode run_grep(const Invocation& invocation) {
  const kb::GrepQuery query{.pattern = invocation.arguments.front(),
                            .ignore_case = invocation.has("ignore-case"),
                            .once_per_page = invocation.has("paths-only"),
                            .context = static_cast<std::size_t>(invocation.integer("context").value_or(0)),
                            .limit = static_cast<std::size_t>(invocation.integer("limit").value_or(0))};
  const kb::GrepResults results = kb::grep(chosen_wikis(invocation), query);
  warn_of(results.problems);
  if (invocation.wants_json()) {
    invocation.print_json(report::grep_json(results));
    return ExitCode::done;
  }
  invocation.print(report::grep_text(results, chosen_detail(invocation)));
  if (results.total == 0) warn("no line matches");
  if (results.matches.size() < results.total)
    warn(fmt::format("{} of {} matches shown", results.matches.size(), results.total));
  return ExitCode::done;
}

const Registration kGrepCommand{{
    .name = "kb grep",
    .summary = "Find the lines of pages that match a regular expression",
    .usage = "REGEX [OPTIONS]",
    .examples = {R"(krnopt kb grep 'fence\.proxy\.\w+')", "krnopt kb grep -i -C 2 swizzle"},
    .options = with_wiki_options({
        {"ignore-case,i", "", "Match either letter case"},
        {"context,C", "N", "Also print this many lines before and after"},
        {"limit", "N", "At most this many (default: all)"},
        {"paths-only", "", "Print only the files"},
    }),
    .min_arguments = 1,
    .max_arguments = 1,
    .run = run_grep,
}};

}  // namespace
}  // namespace krnopt::cli
