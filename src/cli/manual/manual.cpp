#include "cli/command.hpp"
#include "cli/manual/reference.hpp"

namespace krnopt::cli {
namespace {

ExitCode run_manual(const Invocation& call) {
  if (call.wants_json()) {
    call.print_json(reference_json());
  } else if (call.format == "text") {
    call.print(reference_text(call.style));
  } else {
    call.print(call.format == "man" ? reference_roff() : reference_markdown());
  }
  return ExitCode::done;
}

const Registration kManualCommand{{
    .name = "manual",
    .summary = "Print the reference of every command",
    .usage = "[OPTIONS]",
    .examples = {"krnopt manual", "krnopt manual --format man > krnopt.1"},
    .formats = {"text", "json", "markdown", "man"},
    .run = run_manual,
}};

}  // namespace
}  // namespace krnopt::cli
