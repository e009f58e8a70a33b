// A kernel whose helpers and launches lie in other files.
#include "base/text.hpp"
#include "fix/variants.hpp"
#include "support/support.hpp"

namespace krnopt::fix {
namespace {

using ::testing::AllOf;
using ::testing::HasSubstr;
using ::testing::Not;
using testing::write_file;

class Projects : public ::testing::Test {
 protected:
  void SetUp() override {
    fs::create_directories(folder / "project/.git");
    fs::current_path(folder / "project");
    write_file("src/maths.cuh",
               "#ifndef MATHS\n#define MATHS\n#define SIDE 64\n__device__ float half_of(float x) { return 0.5 * x; "
               "}\n#endif\n");
    write_file("src/k.cuh",
               "#pragma once\n#include \"maths.cuh\"\n__global__ void k(float* p) {\n"
               "  const int i = blockIdx.x * SIDE + threadIdx.x;\n  p[i] = half_of(p[i]);\n}\n");
    write_file("app/main.cu",
               "\xEF\xBB\xBF#include \"../src/k.cuh\"\r\nvoid run(float* p, int n) {\r\n  k<<<n, SIDE>>>(p);\r\n}\r\n");
  }
  void TearDown() override { fs::current_path(working_folder); }

  // Of the first change for the rule.
  std::string patch_for(const std::string& rule) {
    Sources sources{"src/k.cuh", "k"};
    sources.gather({});
    Workspace files;
    const std::string text = sources.text_in(files);
    Setting setting = sources.setting("_Z1kPf", {}, {}, text);
    setting.shape = {{8, 1, 1}, {64, 1, 1}};
    std::string reason;
    const std::vector<Change> changes = changes_for(text, setting, {rule}, reason);
    if (changes.empty()) return "";
    compiled = sources.unit_text(changes[0].source);
    return files.patch_with(sources.texts_of(changes[0].source));
  }

  fs::path working_folder = fs::current_path();
  TempDir folder;
  std::string compiled;
};

TEST_F(Projects, HaveTheirHelpersEdited) {
  EXPECT_THAT(patch_for("fp64-leak"),
              AllOf(HasSubstr("+++ b/src/maths.cuh"), HasSubstr("0.5f * x"), Not(HasSubstr("main.cu"))));
  EXPECT_THAT(compiled, AllOf(HasSubstr("0.5f * x"), HasSubstr("__global__ void k"), HasSubstr("void run")));
}

TEST_F(Projects, KeepAHelperThatAnotherFileCalls) {
  write_file("app/other.cu", "__global__ void other(float* p) { *p = half_of(*p); }\n");
  EXPECT_EQ(patch_for("fp64-leak"), "");
}

TEST_F(Projects, HaveTheirLaunchesEditedWithTheKernel) {
  write_file("app/second.cu", "#include \"../src/k.cuh\"\nvoid again(float* p) { k<<<16, SIDE>>>(p); }\n");
  ASSERT_TRUE(run_process({"patch", "-p1", "--binary"}, {.input = patch_for("narrow-access")}).ok());
  EXPECT_THAT(read_file("app/main.cu"),
              AllOf(::testing::StartsWith("\xEF\xBB\xBF#include <cassert>\r\n"),
                    HasSubstr("  assert(n % 4 == 0);\r\n  k<<<(n + 3) / 4, SIDE>>>(p);\r\n")));
  EXPECT_THAT(read_file("app/second.cu"), HasSubstr("k<<<4, SIDE>>>"));
  EXPECT_THAT(read_file("src/k.cuh"), HasSubstr("struct alignas"));
}

TEST_F(Projects, KeepTheirLaunchesWhereOneCannotBeSeen) {
  write_file("app/table.cpp", "void* kernels[] = {(void*)k};\n");
  EXPECT_EQ(patch_for("narrow-access"), "");
  write_file("app/table.cpp", "__global__ void k(int* another) {}\n");
  EXPECT_EQ(patch_for("narrow-access"), "");
}

TEST_F(Projects, KeepTheLaunchesOfAKernelThatIsDeclaredOutsideThem) {
  write_file(folder / "api.h", "__global__ void solo(float* p);\n");
  write_file("./solo.cu", "#include \"../api.h\"\n__global__ void solo(float* p) { *p = 1; }\n");
  Sources sources{"solo.cu", "solo"};
  sources.gather({});
  EXPECT_TRUE(sources.setting("solo", {}, {}, "").is_declared_elsewhere);
}

TEST_F(Projects, KeepAHeaderAboveTheWorkingFolderOutOfThePatch) {
  fs::create_directory("src/inner");
  write_file("src/inner/k.cu", replace_all(read_file("src/k.cuh"), "maths", "../maths"));
  fs::current_path("src/inner");
  Sources sources{"k.cu", "k"};
  sources.gather({});
  EXPECT_THAT(sources.files(), ::testing::ElementsAre("k.cu"));
}

}  // namespace
}  // namespace krnopt::fix
