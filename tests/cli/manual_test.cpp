#include "base/text.hpp"
#include "support/support.hpp"

namespace krnopt {
namespace {

std::vector<std::string> completions(std::vector<std::string> words) {
  words.insert(words.begin(), {"complete", "--"});
  const std::string out = testing::run_krnopt(words).out;
  std::vector<std::string> offered;
  for (const auto line : split_lines(out)) offered.emplace_back(split(line, '\t').front());
  return offered;
}

TEST(Manual, TheCommandReferenceIsCurrent) {
  EXPECT_EQ(testing::run_krnopt({"manual", "--format", "markdown"}).out,
            read_file(testing::source_dir() / "docs/commands.md"))
      << "run: ./run manual --format markdown > docs/commands.md";
}

TEST(Completion, OffersCommandsOptionsAndTheirValues) {
  using ::testing::Contains;
  using ::testing::ElementsAre;
  EXPECT_THAT(completions({"p"}), ElementsAre("pitfalls", "plan"));
  EXPECT_THAT(completions({"kb", "g"}), ElementsAre("graph", "grep"));
  EXPECT_THAT(completions({"help", "ve"}), ElementsAre("verify"));
  EXPECT_THAT(completions({"advise", "k.cu", "--base"}), ElementsAre("--baseline", "--baseline-out"));
  EXPECT_THAT(completions({"advise", "--format", "=", "s"}), ElementsAre("sarif"));
  EXPECT_THAT(completions({"verify", "--experiment", "aos"}), ElementsAre("aos-to-soa"));
  EXPECT_THAT(completions({"pitfalls", "--tag", "wg"}), Contains("wgmma"));
  EXPECT_THAT(completions({"show", "tma-"}), Contains("tma-multicast"));
}

TEST(Completion, LeavesFilesAndProgramsToTheShell) {
  EXPECT_THAT(completions({"advise", ""}), ::testing::IsEmpty());
  EXPECT_THAT(completions({"advise", "--plan-out", ""}), ::testing::IsEmpty());
  EXPECT_THAT(completions({"advise", "--", "python", "-"}), ::testing::IsEmpty());
}

TEST(Completion, EveryGpuThatItOffersResolves) {
  const auto gpus = completions({"plan", "--gpu", ""});
  EXPECT_GT(gpus.size(), 10);
  for (const std::string& gpu : gpus) EXPECT_EQ(testing::run_krnopt({"gpu", "--gpu", gpu}).exit_code, 0) << gpu;
}

}  // namespace
}  // namespace krnopt
