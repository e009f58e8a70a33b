// `record` from end to end, with the injected library running on the mock GPU.
#include "base/paths.hpp"
#include "base/text.hpp"
#include "cuda/tools.hpp"
#include "profile/capture/file.hpp"
#include "support/support.hpp"

namespace krnopt::profile {
namespace {

using ::testing::Contains;
using ::testing::ElementsAre;
using ::testing::HasSubstr;
using ::testing::IsEmpty;
using Words = std::vector<std::string>;

class Record : public ::testing::Test {
 protected:
  static std::string program() { return install_prefix() / "mock_gpu/mock_program"; }

  static std::string result_without_krnopt(Words steps) {
    steps.insert(steps.begin(), program());
    return run_process(steps).out;
  }

  ProcessResult record(const Words& steps, const Words& flags = {}) {
    Words words{"record", "--format", "json", "-o", output};
    words.insert(words.end(), flags.begin(), flags.end());
    words.insert(words.end(), {"--", program()});
    words.insert(words.end(), steps.begin(), steps.end());
    return krnopt::testing::run_krnopt(words, options);
  }

  // Also checks that the program computed what it does alone.
  Json summary(const Words& steps, const Words& flags = {}) {
    const ProcessResult result = record(steps, flags);
    EXPECT_EQ(result.exit_code, 0) << result.err;
    EXPECT_THAT(result.err, HasSubstr(result_without_krnopt(steps)));
    return parse_json(result.out, "record");
  }

  // A kernel named `rows`, with this body.
  std::string rows_cubin(const std::string& name, const std::string& body) {
    std::string cubin = folder / (name + ".cubin");
    const std::string source = krnopt::testing::write_file(
        folder / (name + ".cu"), R"(extern "C" __global__ void rows(float* out, long width) { )" + body + " }");
    EXPECT_TRUE(
        run_process({cuda::require_tool(cuda::Tool::nvcc), "-arch=sm_90", "-cubin", "-lineinfo", source, "-o", cubin})
            .ok());
    return cubin;
  }

  Json method(const Words& steps) { return summary(steps)["kernels"][0]["method"]; }
  [[nodiscard]] protocol::Kernel first_kernel() const { return load_capture(output).processes.at(0).kernels.at(0); }

  TempDir folder;
  std::string output = folder / "run.krnopt";
  ProcessOptions options{.environment = {{"LD_LIBRARY_PATH", install_prefix() / "mock_gpu"},
                                         {"KRNOPT_CUPTI", install_prefix() / "mock_gpu/libcupti.so.13"}}};
};

auto omits(const std::string& what, const std::string& why) { return ::testing::FieldsAre(what, HasSubstr(why)); }

Words collected(const Json& summary, std::size_t kernel = 0) { return summary["kernels"][kernel]["collected"]; }

TEST_F(Record, ReplaysAKernelThatIsLaunchedOnce) {
  const Json json = summary({"solve:100:1"});
  EXPECT_THAT(collected(json), ElementsAre("counters", "stalls", "instructions"));
  EXPECT_EQ(json["kernels"][0]["method"], "replay");
  EXPECT_EQ(json["kernels"][0]["launches"], 1);
  EXPECT_EQ(json["kernels"][0]["median_us"], 100.0);
  EXPECT_THAT(json["notes"], IsEmpty());
}

TEST_F(Record, MeasuresInPlaceAKernelThatIsGivenHostMemory) {
  const Json json = summary({"solve:100:20:host"});
  EXPECT_THAT(collected(json), ElementsAre("counters", "stalls", "instructions"));
  EXPECT_EQ(json["kernels"][0]["method"], "in-place");
  EXPECT_EQ(json["kernels"][0]["total_us"], 2000.0);
}

TEST_F(Record, SaysWhyAKernelCouldNotBeMeasured) {
  summary({"solve:100:1:host"});
  EXPECT_THAT(first_kernel().not_measured, HasSubstr("writes pinned host memory"));
  summary({"solve:100:4"}, {"--trace-only"});
  EXPECT_THAT(first_kernel().not_measured, HasSubstr("--trace-only"));
  summary({"_ZN2at4fill:5000:1"});
  EXPECT_THAT(first_kernel().not_measured, HasSubstr("--kernel"));
}

TEST_F(Record, KeepsTheCountersThatAFewLaunchesAllow) {
  EXPECT_THAT(collected(summary({"solve:100:5:host"})), ElementsAre("counters", "stalls", "instructions"));
  EXPECT_THAT(first_kernel().omitted, ElementsAre(omits("some hardware counters", "not launched often enough")));
}

// Replay is given up half-way here, and the mock ends a program whose memory is unmapped under a copy.
TEST_F(Record, UndoesNothingThatAnotherThreadWrites) {
  EXPECT_EQ(method({"loader", "solve:100:1"}), "replay");
  for (const std::string how : {"host", "managed", "host-table"}) {
    EXPECT_EQ(method({"loader", "solve:100:20:" + how}), "in-place") << how;
  }
}

TEST_F(Record, ReplaysOnManagedMemoryWhereNoOtherThreadCanWriteIt) {
  EXPECT_EQ(method({"solve:100:1:managed"}), "replay");
}

TEST_F(Record, FollowsPointersThatAKernelLoads) {
  EXPECT_EQ(method({"solve:100:1:table"}), "replay");
  EXPECT_EQ(method({"solve:100:20:host-table"}), "in-place");
}

TEST_F(Record, NoticesAWriteThatNoPointerLeadsTo) { EXPECT_EQ(method({"solve:100:20:offset"}), "in-place"); }

TEST_F(Record, AKernelPrintsAsOftenAsItDoesAlone) {
  for (const auto& [steps, method] : {std::pair{Words{"solve:100:1:printf"}, "replay"},
                                      std::pair{Words{"loader", "solve:100:20:printf"}, "in-place"}}) {
    EXPECT_EQ(record(steps).err, result_without_krnopt(steps));
    EXPECT_EQ(first_kernel().measurement.method, method);
  }
}

TEST_F(Record, ALaunchThatFailsOnlyWithACollectorStillRuns) {
  options.environment["MOCK_GPU_FAULT"] = "patch-too-large";
  EXPECT_THAT(collected(summary({"solve:100:1"})), ElementsAre("counters", "stalls"));
  EXPECT_THAT(collected(summary({"solve:100:6:host"})), ElementsAre("stalls"));
}

TEST_F(Record, SurvivesAResetOfTheDevice) {
  const Json json = summary({"before:100:1", "reset", "after:900:1", "reset"});
  for (const int kernel : {0, 1})
    EXPECT_THAT(collected(json, kernel), ElementsAre("counters", "stalls", "instructions"));
}

TEST_F(Record, LeavesScarceMemoryToTheProgram) {
  options.environment["MOCK_GPU_FAULT"] = "memory-tight";
  EXPECT_EQ(method({"solve:100:20:large"}), "in-place");
  options.environment["MOCK_GPU_FAULT"] = "memory-full";
  EXPECT_THAT(collected(summary({"solve:100:20"})), IsEmpty());
  EXPECT_THAT(first_kernel().not_measured, HasSubstr("device memory that the program may need"));
}

TEST_F(Record, SaysThatTheDiskRanFull) {
  const Json json = summary({"early:100:1", "fill-disk", "late:900:1"});
  EXPECT_THAT(json["notes"][0].get<std::string>(), HasSubstr("ran full, so kernels and launches may be missing"));
}

TEST_F(Record, MeasuresAShortKernelThatIsLaunchedOnce) { EXPECT_EQ(method({"tick:2:1"}), "replay"); }

TEST_F(Record, KernelsThatSetUpDoNotTakeThePlaceOfTheHeavyOne) {
  EXPECT_EQ(method({"a:20:1", "b:20:1", "c:20:1", "d:20:1", "solve:5000:1"}), "replay");
}

TEST_F(Record, MeasuresALaunchOfTheTypicalSize) {
  for (const std::string step : {"solve:400:2:growing", "solve:400:9:erratic"}) {
    summary({step});
    const protocol::Measurement measurement = first_kernel().measurement;
    EXPECT_EQ(measurement.launch_us, 400) << step;
    EXPECT_EQ(measurement.counters.at("gpu__time_duration.sum"), 400'000) << step;
  }
}

TEST_F(Record, NeverJoinsPassesOfDifferentSizes) {
  summary({"solve:400:40:erratic"}, {"--no-replay"});
  EXPECT_THAT(first_kernel().measurement.counters, IsEmpty());
  EXPECT_THAT(first_kernel().omitted, ElementsAre(omits("hardware counters", "differ too much in length")));
}

TEST_F(Record, SaysWhatALongKernelLacksAndWhichBudgetGivesIt) {
  EXPECT_THAT(collected(summary({"solve:200000:1"})), ElementsAre("counters", "stalls"));
  EXPECT_THAT(first_kernel().omitted, ElementsAre(omits("instruction counts", "pass --budget 22")));
  EXPECT_THAT(collected(summary({"solve:200000:1"}, {"--budget", "22"})), Contains("instructions"));
}

TEST_F(Record, LooksAtFewOfThousandsOfShapes) {
  options.environment["KRNOPT_DEBUG"] = "1";
  const std::string log = record({"solve:20:3000:shapes"}).err;
  const auto looks = std::ranges::count_if(split_lines(log), [](auto line) { return contains(line, " watching "); });
  EXPECT_THAT(looks, ::testing::AllOf(::testing::Gt(0), ::testing::Lt(20)));
}

TEST_F(Record, WorksWithTheCuptiOfEachRelease) {
  for (const char* version : {"24", "26", "130202", "130501"}) {
    options.environment["MOCK_CUPTI_VERSION"] = version;
    EXPECT_THAT(collected(summary({"solve:100:1"})), ElementsAre("counters", "stalls", "instructions")) << version;
  }
  options.environment["MOCK_CUPTI_VERSION"] = "22";
  const Json json = summary({"solve:100:4"});
  EXPECT_EQ(json["kernels"][0]["total_us"], 400.0);
  EXPECT_THAT(json["notes"][0].get<std::string>(), HasSubstr("can only trace"));
}

TEST_F(Record, DoesNotStartTheProgramWithACuptiThatCannotWork) {
  options.environment["MOCK_DRIVER_VERSION"] = "12080";
  ProcessResult result = record({"solve:100:1"});
  EXPECT_EQ(result.exit_code, 3);
  EXPECT_THAT(result.err, ::testing::AllOf(HasSubstr("the driver runs only 12.8"), Not(HasSubstr("result"))));

  options.environment["MOCK_DRIVER_VERSION"] = "14000";
  options.environment["MOCK_GPU_FAULT"] = "cupti-crashes";
  result = record({"solve:100:1"});
  EXPECT_EQ(result.exit_code, 3);
  EXPECT_THAT(result.err, ::testing::AllOf(HasSubstr("was not started"), HasSubstr("crashed")));
}

TEST_F(Record, PassesOverACuptiThatCannotBeLoaded) {
  options.environment["KRNOPT_CUPTI"] = program();
  const Json json = summary({"solve:100:1"});
  EXPECT_EQ(json["kernels"][0]["method"], "replay");
  EXPECT_THAT(json["notes"][0].get<std::string>(), HasSubstr("KRNOPT_CUPTI does not work here"));
}

TEST_F(Record, LeavesCollectivesAloneAndReplaysNothingAfterOne) {
  const Json json = summary({"ncclDevKernel_Sum:900:20", "solve:100:20"});
  EXPECT_THAT(collected(json, 0), IsEmpty());
  EXPECT_EQ(json["kernels"][1]["method"], "in-place");
}

TEST_F(Record, MeasuresOnlyWhatTheFilterNames) {
  const Json json = summary({"heavy:900:8", "light:2:1"}, {"--kernel", "^li"});
  EXPECT_THAT(collected(json, 0), IsEmpty());
  EXPECT_THAT(collected(json, 1), ElementsAre("counters", "stalls", "instructions"));
}

TEST_F(Record, SkipsAKernelThatIsLongerThanTheBudget) {
  EXPECT_THAT(collected(summary({"solve:4000000:1"}, {"--budget", "2"})), IsEmpty());
  EXPECT_THAT(load_capture(output).processes.at(0).kernels.at(0).not_measured, HasSubstr("budget"));
}

TEST_F(Record, TracesEveryLaunchAndItsGap) {
  EXPECT_THAT(collected(summary({"tiny:3:50000"}, {"--trace-only"})), IsEmpty());
  const protocol::Timing timing = load_capture(output).processes.at(0).kernels.at(0).timing;
  EXPECT_EQ(timing.count, 50000);
  EXPECT_EQ(timing.gap_us, 2);
}

TEST_F(Record, GoesOnTracingWhereCountersCannotBeRead) {
  for (const auto& [fault, words] : {std::pair{"forbidden", "NVreg_RestrictProfilingToAdminUsers"},
                                     std::pair{"busy", "dcgmi"}, std::pair{"zeros", "empty-data"}}) {
    options.environment["MOCK_GPU_FAULT"] = fault;
    const Json json = summary({"solve:100:13"});
    EXPECT_THAT(collected(json), IsEmpty()) << fault;
    EXPECT_EQ(json["kernels"][0]["total_us"], 1300.0) << fault;
    EXPECT_THAT(json["notes"][0].get<std::string>(), HasSubstr(words));
  }
}

TEST_F(Record, NamesTheToolThatHoldsCupti) {
  options.environment["MOCK_GPU_FAULT"] = "rival";
  const ProcessResult result = record({"solve:100:1"});
  EXPECT_EQ(result.exit_code, 3);
  EXPECT_THAT(result.err, HasSubstr("Rival Tracer"));
}

TEST_F(Record, KeepsWhatAFailingProgramDid) {
  for (const auto& [step, words] :
       {std::pair{"crash", "signal 11"}, std::pair{"kill", "signal 9"}, std::pair{"fail", "exit status 7"},
        std::pair{"hang", "time limit"}, std::pair{"interrupt", "interrupted"}}) {
    fs::remove(output);
    const ProcessResult result = record({"solve:100:5", step}, {"--timeout", step == std::string{"hang"} ? "2" : "15"});
    EXPECT_EQ(result.exit_code, 1) << step;
    EXPECT_THAT(result.out, HasSubstr(words));
    EXPECT_EQ(load_capture(output).processes.at(0).kernels.at(0).launches, 5) << step;
  }
}

TEST_F(Record, SaysWhatItIsDoingDuringALongRun) {
  EXPECT_THAT(record({"solve:100:1", "hang"}, {"--timeout", "4"}).err, HasSubstr("krnopt: recording "));
}

TEST_F(Record, AnEmptyCaptureIsAnErrorThatSaysWhy) {
  EXPECT_THAT(record({}).err, HasSubstr("launched no kernel"));
  EXPECT_THAT(record({"crash"}).err, HasSubstr("signal 11"));
  const ProcessResult no_cuda = krnopt::testing::run_krnopt({"record", "-o", output, "--", "true"}, options);
  EXPECT_EQ(no_cuda.exit_code, 2);
  EXPECT_THAT(no_cuda.err, HasSubstr("never started CUDA"));
  EXPECT_TRUE(fs::is_empty(folder.path()));
}

TEST_F(Record, RefusesBadUsageBeforeTheProgramRuns) {
  EXPECT_THAT(record({"solve:100:1"}, {"--kernel", "("}).err, HasSubstr("not a regular expression"));
  EXPECT_THAT(krnopt::testing::run_krnopt({"record", "-o", output, "--", "./absent"}).err, HasSubstr("cannot run"));
  options.environment["WORLD_SIZE"] = "2";
  EXPECT_THAT(record({"solve:100:1"}).err, HasSubstr("name a folder"));
  output = folder / "absent/run.krnopt";
  EXPECT_THAT(record({"solve:100:1"}).err, ::testing::AllOf(HasSubstr("cannot write"), Not(HasSubstr("result"))));
}

TEST_F(Record, AdviceOnARunChecksIndicesWithTheLaunchsArguments) {
  const std::string cubin = rows_cubin("wide", "out[blockIdx.x * unsigned(width)] = 1;");
  const auto first_rule = [&](const std::string& launch) {
    const Json advice =
        krnopt::testing::krnopt_json({"advise", "--", program(), "load=" + cubin, launch, "nap"}, options);
    return advice["next"].is_null() ? "" : advice["next"]["rule"].get<std::string>();
  };
  EXPECT_EQ(first_rule("rows:100:1:wide"), "index-overflow");
  EXPECT_NE(first_rule("rows:100:1"), "index-overflow");
}

TEST_F(Record, NeverGivesAKernelTheCodeOfANamesake) {
  const std::string first = "load=" + rows_cubin("first", "*out = 1;");
  summary({first, "load=" + rows_cubin("twin", "*out = 1;"), "rows:100:1"});
  EXPECT_NE(first_kernel().cubin, "");
  summary({first, "load=" + rows_cubin("other", "out[width] = 2;"), "rows:100:1"});
  EXPECT_EQ(first_kernel().cubin, "");
}

TEST_F(Record, KeepsNoArgumentOfTheProgram) {
  record({"solve:100:1", "--password=madeUp"});
  EXPECT_EQ(load_capture(output).command.size(), 1U);
}

TEST_F(Record, KeepsALaunchsSizesAndAddressesButNoKey) {
  summary({"solve:100:1:wide"});
  EXPECT_THAT(first_kernel().measurement.arguments, ElementsAre(::testing::SizeIs(2), ElementsAre(1U << 23, 0)));
  summary({"solve:100:1:keyed"});
  EXPECT_THAT(first_kernel().measurement.arguments, ElementsAre(::testing::SizeIs(2), IsEmpty()));
}

TEST_F(Record, PassesInputThrough) {
  options.input = "a $(line)\n";
  EXPECT_THAT(record({"echo", "solve:100:1"}).err, HasSubstr("read a $(line)"));
}

TEST_F(Record, FollowsForkedWorkersThatSkipTheirExitHandlers) {
  const Json json = summary({"fork", "solve:100:5"});
  EXPECT_EQ(json["processes"], 2);
  EXPECT_EQ(json["kernels"][0]["launches"], 10);
}

TEST_F(Record, RanksShareAFolderAndTheSlowOneIsNamed) {
  output = folder / "job/";
  const std::string launcher = R"(for rank in 0 1 2; do
      OMPI_COMM_WORLD_RANK=$rank "$0" record -o "$1" -- "$2" nap solve:$((rank == 1 ? 150 : 100)):10 &
    done; wait)";
  const ProcessResult result =
      run_process({"sh", "-c", launcher, install_prefix() / "bin/krnopt", output, program()}, options);
  EXPECT_THAT(result.out, HasSubstr("-rank2.krnopt"));
  EXPECT_EQ(std::distance(fs::directory_iterator{output}, {}), 3);
  EXPECT_THAT(capture_notes(load_capture(output)), ElementsAre(::testing::StartsWith("rank 1 on ")));
}

}  // namespace
}  // namespace krnopt::profile
