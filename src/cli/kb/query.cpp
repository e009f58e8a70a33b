#include "base/text.hpp"
#include "cli/kb/wikis.hpp"

namespace krnopt::cli {
namespace {

ExitCode run_query(const Invocation& invocation) {
  kb::PageQuery query{.words = join(invocation.arguments, " "),
                      .tags = invocation.texts("tag"),
                      .type = invocation.text("type").value_or(""),
                      .architecture = invocation.text("architecture").value_or(""),
                      .language = invocation.text("language").value_or(""),
                      .symptom = invocation.text("symptom").value_or(""),
                      .confidence = invocation.text("confidence").value_or(""),
                      .repo = invocation.text("repo").value_or(""),
                      .has_code = invocation.has("has-code")};
  query.limit = invocation.integer("limit").value_or(query.limit);
  print_search(invocation, query, report::pages_json, report::pages_text);
  return ExitCode::done;
}

const Registration kQueryCommand{{
    .name = "query",
    .summary = "Search the knowledge base, or list the pages that pass filters",
    .usage = "[WORDS...] [OPTIONS]",
    .examples = {"krnopt query shared memory swizzle", "krnopt query --type surface --architecture h100 --limit 0"},
    .options = with_wiki_options({
        {"type", "TYPE", "Only pages of this type, such as finding, surface or kernel"},
        {"tag", "TAG", "Only pages with this tag or an alias of it", true},
        {"architecture", "NAME", "Only pages for this architecture or GPU, such as sm90 or H100"},
        {"language", "NAME", "Only pages for this language, such as ptx or cute-dsl"},
        {"symptom", "NAME", "Only pages that list this symptom, such as memory-bound"},
        {"confidence", "LEVEL", "Only pages of this confidence, such as measured"},
        {"repo", "TEXT", "Only pages about a repository with this in its name"},
        {"has-code", "", "Only pages that come with code"},
        {"limit", "N", "At most this many (default 10; 0 for all)"},
        {"compact", "", "One line a page"},
        {"paths-only", "", "Print only the files"},
    }),
    .max_arguments = kAnyNumber,
    .run = run_query,
}};

}  // namespace
}  // namespace krnopt::cli
