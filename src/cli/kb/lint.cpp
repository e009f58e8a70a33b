#include "kb/lint/lint.hpp"

#include "cli/kb/wikis.hpp"

namespace krnopt::cli {
namespace {

ExitCode run_lint(const Invocation& invocation) {
  const kb::LintReport found = kb::lint(chosen_wikis(invocation));
  if (invocation.wants_json()) {
    invocation.print_json(report::lint_json(found));
  } else {
    invocation.print(report::lint_text(found));
  }
  return found.problems.empty() ? ExitCode::done : ExitCode::gate_failed;
}

const Registration kLintCommand{{
    .name = "kb lint",
    .summary = "Check pages, their links and figures, and their joins to rules and experiments",
    .usage = "[OPTIONS]",
    .examples = {"krnopt kb lint", "krnopt kb lint --kb ./team-wiki"},
    .options = with_wiki_options({}),
    .run = run_lint,
}};

}  // namespace
}  // namespace krnopt::cli
