// Files as Windows and people save them give the clean file's result, or a message that names the cause.
#include <map>

#include "base/text.hpp"
#include "support/support.hpp"

namespace krnopt {
namespace {

std::string ascii_as_utf16(std::string_view text) {
  std::string bytes = "\xFF\xFE";
  for (const char letter : text) bytes += {letter, '\0'};
  return bytes;
}

std::map<std::string, std::string> windows_forms(const std::string& text) {
  const std::string crlf = replace_all(text, "\n", "\r\n");
  return {{"BOM and CRLF", "\xEF\xBB\xBF" + crlf}, {"UTF-16", ascii_as_utf16(crlf)}};
}

class SavedForms : public ::testing::Test {
 protected:
  [[nodiscard]] ProcessResult run_on(const std::string& file, std::string_view text,
                                     const std::vector<std::string>& command) const {
    testing::write_file(folder_ / file, text);
    return testing::run_krnopt(command, {.working_dir = folder_.path()});
  }

  void expect_same(const std::string& file, const std::string& clean, const std::map<std::string, std::string>& forms,
                   const std::vector<std::string>& command) const {
    const ProcessResult expected = run_on(file, clean, command);
    ASSERT_EQ(expected.exit_code, 0) << expected.err;
    for (const auto& [name, text] : forms) EXPECT_EQ(run_on(file, text, command).out, expected.out) << name;
  }

  const TempDir folder_;
};

TEST_F(SavedForms, Pages) {
  const std::string page = read_file(testing::fixture("formats/pages-v1/house-tiles.md"));
  auto forms = windows_forms(page);
  forms["no-break spaces"] = replace_all(page, " ", "\u00A0");
  forms["blank lines on top"] = "\n \n" + page;
  expect_same("p.md", page, forms, {"pitfalls", "--tag", "shared-memory", "--kb", ".", "--no-builtin-kb"});
}

TEST_F(SavedForms, Plans) {
  const std::string plan =
      testing::run_krnopt({"plan", "--gpu", "a100", "--workload", "elementwise", "--format", "json"}).out;
  expect_same("plan.json", plan, windows_forms(plan), {"verify", "plan.json", "--build-only", "--gpu", "a100"});
}

TEST_F(SavedForms, Ptx) {
  const std::string ptx = ".version 8.0\n.target sm_90\n.address_size 64\n.visible .entry idle()\n{\nret;\n}\n";
  expect_same("k.ptx", ptx, windows_forms(ptx), {"advise", "k.ptx", "--gpu", "h100"});
}

TEST_F(SavedForms, Sources) {
  const std::string source = read_file(testing::source_dir() / "docs/examples/particles.cu");
  const std::vector<std::string> command{"advise", "K.CU", "--gpu", "h100"};
  auto forms = windows_forms(source);
  EXPECT_THAT(run_on("K.CU", forms.extract("UTF-16").mapped(), command).err, ::testing::HasSubstr("saved as UTF-16"));
  expect_same("K.CU", source, forms, command);
}

}  // namespace
}  // namespace krnopt
