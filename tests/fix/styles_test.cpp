// Kernels in many styles, each with the edit that it calls for. The edited ones run on the CPU beside their originals.
#include <re2/re2.h>

#include <set>
#include <sstream>

#include "base/text.hpp"
#include "fix/compiles.hpp"
#include "fix/variants.hpp"
#include "support/support.hpp"

namespace krnopt::fix {
namespace {

// The shape in a style's heading is that of the first size. The second leaves a ragged end.
constexpr std::array kSizes{1024, 331};

struct Style {
  std::string heading;
  std::string source;
  std::vector<Change> changes;  // By the edit that the heading names.
};

// Each starts with `// EDIT on GRID_X GRID_Y, BLOCK_X BLOCK_Y: what is special`, and defines `run` and the kernel `k`.
std::vector<Style> styles_in(const fs::path& file) {
  static const RE2 kHeading{R"(// ([a-z-]+) on (\d+) (\d+), (\d+) (\d+): .*)"};
  std::vector<Style> styles;
  const std::string text = read_file(file);
  for (const std::string_view line : split_lines(text)) {
    if (RE2::FullMatch(std::string{line}, kHeading)) styles.push_back({std::string{line}});
    if (!styles.empty()) styles.back().source.append(line).append("\n");
  }
  for (Style& style : styles) {
    std::string edit;
    std::string reason;
    protocol::Shape shape{{1, 1, 1}, {1, 1, 1}};
    RE2::FullMatch(style.heading, kHeading, &edit, &shape.grid[0], &shape.grid[1], &shape.block[0], &shape.block[1]);
    style.changes = changes_for(style.source, {"k", shape, 1}, answered_rules(), reason);
    std::erase_if(style.changes, [&](const Change& change) { return change.edit != edit; });
  }
  return styles;
}

std::string for_cpu(std::string source, const std::string& name) {
  static const RE2 kInclude{"#include.*"};
  static const RE2 kLaunch{R"((k(?:<\w+(?:, \w+)*>)?)<<<(.*)>>>(\(.*\));)"};
  static const RE2 kDynamic{R"(extern __shared__ (\w+) (\w+)\[\];)"};
  RE2::GlobalReplace(&source, kInclude, "");
  RE2::GlobalReplace(&source, kLaunch, R"(on_cpu::Launch(\2) << [&] { \1\3; };)");
  RE2::GlobalReplace(&source, kDynamic, R"(\1* \2 = reinterpret_cast<\1*>(on_cpu::dynamic_shared);)");
  return fmt::format("namespace {} {{\n{}}}\n", name, source);
}

// It prints a line for each change and size.
std::string program_for(const std::vector<Style>& styles) {
  std::string code =
      fmt::format("#include \"{}\"\n", (testing::source_dir() / "tests/fix/programs/on_cpu.hpp").string());
  std::string calls;
  int count = 0;
  for (const Style& style : styles) {
    const std::string original = fmt::format("original{}", ++count);
    code += for_cpu(style.source, original);
    for (const Change& change : style.changes) {
      code += for_cpu(change.source, fmt::format("edited{}", ++count));
      for (const int size : kSizes)
        calls += fmt::format("on_cpu::compare({}::run, edited{}::run, {});\n", original, count, size);
    }
  }
  return code + "int main() {\n" + calls + "}\n";
}

protocol::Shape next_shape(std::istream& printed) {
  protocol::Shape shape;
  printed >> shape.grid[0] >> shape.grid[1] >> shape.grid[2] >> shape.block[0] >> shape.block[1] >> shape.block[2] >>
      shape.dynamic_shared_bytes;
  return shape;
}

// The judge runs a candidate with `reshape`, and the user with the edited launch, so the two must agree.
void expect_same_results(const Change& change, std::istream& printed) {
  const protocol::Shape before = next_shape(printed);
  const protocol::Shape after = next_shape(printed);
  int differing = 0;
  int written = 0;
  ASSERT_TRUE(printed >> differing >> written) << change.source;
  EXPECT_GT(written, 0);
  EXPECT_EQ(differing, 0) << change.source;
  EXPECT_EQ(change.reshape ? change.reshape(before) : before, after) << change.source;
}

std::vector<Style> all_styles() {
  std::vector<Style> styles;
  for (const fs::path& file : std::set<fs::path>{fs::directory_iterator{testing::fixture("fix/styles")}, {}})
    std::ranges::move(styles_in(file), std::back_inserter(styles));
  return styles;
}

TEST(Styles, GiveCodeThatCompiles) {
  std::vector<std::string> sources{"#include <cooperative_groups.h>"};
  for (const Style& style : all_styles()) {
    for (const Change& change : style.changes) sources.push_back(change.source);
  }
  expect_all_compile(sources);
}

TEST(Styles, GetTheirEditAndKeepTheirResults) {
  const std::vector<Style> styles = all_styles();
  const TempDir folder;
  const fs::path source = testing::write_file(folder / "styles.cpp", program_for(styles));
  const ProcessResult built = run_process({"g++", "-std=c++20", "-w", "-fsanitize=alignment",
                                           "-fsanitize-undefined-trap-on-error", source, "-o", folder / "styles"});
  ASSERT_TRUE(built.ok()) << built.err.substr(0, 4000);
  const ProcessResult ran = run_process({folder / "styles"}, {.timeout = std::chrono::minutes{5}});
  std::istringstream printed{ran.out};
  for (const Style& style : styles) {
    SCOPED_TRACE(style.heading + "\n" + ran.err);
    EXPECT_FALSE(style.changes.empty());
    for (const Change& change : style.changes) {
      for (std::size_t size = 0; size < kSizes.size(); ++size)
        ASSERT_NO_FATAL_FAILURE(expect_same_results(change, printed));
    }
  }
}

}  // namespace
}  // namespace krnopt::fix
