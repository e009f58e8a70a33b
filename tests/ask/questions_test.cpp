#include <re2/re2.h>

#include "ask/asking.hpp"
#include "ask/wording.hpp"
#include "base/text.hpp"

namespace krnopt::ask {
namespace {

struct Tally {
  std::size_t asked = 0;
  std::vector<std::string> missed;
};

// As the scorer does it: the answer must match the pattern, which was fixed from the thread's own resolution.
void score(const fs::path& file, Tally& tally) {
  const std::string lines = read_text_file(file);
  for (const std::string_view line : split_lines(lines)) {
    const Json item = parse_json(line, file.string());
    std::string question = item["question"];
    if (!item["gpu"].is_null()) question += " (GPU: " + item["gpu"].get<std::string>() + ")";
    const std::string answer = text_of(reply_to(question));
    EXPECT_LE(answer.size(), kAnswerChars) << question;
    ++tally.asked;
    if (!RE2::PartialMatch(answer, "(?i)" + item["answer_regex"].get<std::string>())) tally.missed.push_back(question);
  }
}

std::vector<std::string> answered_lines(const std::string& fixture) {
  const std::string lines = read_text_file(testing::fixture(fixture));
  std::vector<std::string> answered;
  for (const std::string_view question : split_lines(lines)) {
    if (!reply_to(question).answer.empty()) answered.emplace_back(question);
  }
  return answered;
}

TEST(Questions, NineInTenFromPublicThreadsAreAnswered) {
  Tally tally;
  for (const auto& entry : fs::directory_iterator{testing::fixture("ask")}) {
    if (entry.path().extension() == ".jsonl") score(entry.path(), tally);
  }
  EXPECT_GE(tally.asked, 240U);
  EXPECT_LE(tally.missed.size() * 10, tally.asked) << join(tally.missed, "\n");
}

TEST(Questions, EighteenOfTheSharedTwentyAreAnswered) {
  const std::optional<fs::path> shared = testing::shared_dir();
  if (!shared) GTEST_SKIP() << "KRNOPT_SHARED is not set";
  Tally tally;
  score(*shared / "questions.jsonl", tally);
  EXPECT_LE(tally.missed.size() * 10, tally.asked) << join(tally.missed, "\n");
}

TEST(Questions, ATermAloneGetsItsDefinitionAndAProblemDoesNot) {
  EXPECT_EQ(reply_to("What is a warpgroup?").answer.at(0).page, "glossary#warpgroup");
  EXPECT_EQ(reply_to("what does SASS mean").answer.at(0).page, "glossary#sass");
  EXPECT_EQ(reply_to("fatbin").answer.at(0).page, "glossary#cubin-fatbin");
  EXPECT_FALSE(reply_to("raising occupancy made my kernel slower").answer.at(0).page.starts_with("glossary"));
}

TEST(Questions, AFewWordsAreEnoughUnlessTheyAreVague) {
  EXPECT_THAT(reply_to("my CUDA kernel hangs").answer, ::testing::Not(::testing::IsEmpty()));
  for (const char* vague : {"cuda", "gpu kernel", "help with nvcc"})
    EXPECT_TRUE(reply_to(vague).answer.empty()) << vague;
}

TEST(Questions, ThoseThatNoPageCoversGetNoAnswer) {
  EXPECT_THAT(answered_lines("ask/unrelated.txt"), ::testing::IsEmpty());
  EXPECT_THAT(answered_lines("ask/uncovered.txt"), ::testing::IsEmpty());
}

}  // namespace
}  // namespace krnopt::ask
