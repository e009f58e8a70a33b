#include "base/text.hpp"
#include "cli/kb/wikis.hpp"
#include "hardware/capability.hpp"
#include "hardware/names.hpp"

namespace krnopt::cli {
namespace {

ExitCode run_pitfalls(const Invocation& invocation) {
  constexpr int kBestMatches = 10;
  kb::PassageQuery query{
      .words = join(invocation.arguments, " "), .tags = invocation.texts("tag"), .pitfalls_only = true};
  query.limit = invocation.integer("limit").value_or(query.words.empty() ? 0 : kBestMatches);
  if (const auto gpu = invocation.text("gpu"))
    query.gpu = hardware::capability_of(hardware::named_target(*gpu)).number();
  print_search(invocation, query, report::pitfalls_json, report::pitfalls_text);
  return ExitCode::done;
}

const Registration kPitfallsCommand{{
    .name = "pitfalls",
    .summary = "List known pitfalls, each with its symptom, cause and fix",
    .usage = "[WORDS...] [OPTIONS]",
    .examples = {"krnopt pitfalls --tag wgmma", "krnopt pitfalls kernel hangs --gpu h100"},
    .options = with_wiki_options({
        {"tag", "TAG", "Only pitfalls with this tag or an alias of it", true},
        {"gpu", "GPU", "Only pitfalls that apply to this GPU"},
        {"limit", "N", "At most this many (default: all, or 10 with words; 0 for all)"},
        {"compact", "", "One line a pitfall"},
        {"paths-only", "", "Print only the files"},
    }),
    .max_arguments = kAnyNumber,
    .run = run_pitfalls,
}};

}  // namespace
}  // namespace krnopt::cli
