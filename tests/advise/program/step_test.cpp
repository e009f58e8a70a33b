#include "advise/compare/steps.hpp"
#include "advise/program/study.hpp"
#include "support/step_script.hpp"
#include "support/support.hpp"

namespace krnopt::advise {
namespace {

using ::testing::HasSubstr;
using ::testing::Not;

struct Studied {
  explicit Studied(const std::string& script) : capture{testing::scripted_capture(script)} {}

  [[nodiscard]] double step_us() const { return study->parts.step_us; }
  [[nodiscard]] double share(Part part) const { return study->parts.us(part) / step_us(); }

  profile::Capture capture;
  std::unique_ptr<Study> study = study_program(profile::timelines_of(capture));
};

TEST(Step, IsTheOutermostLoopAndNotALayer) {
  const Studied run{"repeat 24; kernel 50 layer; end; kernel 100 loss; wait"};
  EXPECT_EQ(run.study->steps.repeats, 10);
  EXPECT_NEAR(run.step_us(), 24 * 51 + 101, 15);
}

TEST(Step, ARunWithNoLoopIsTimedWithoutOurPauses) {
  const TempDir folder;
  const std::string capture =
      testing::save_scripted("steps 1; kernel 2000 fill; own 70000; kernel 100000 solve; wait", folder / "run.krnopt");
  EXPECT_THAT(testing::run_krnopt({"advise", capture}).out, HasSubstr("to its last is 102 ms"));
}

TEST(Step, LeavesOutTheSetUpAndTheWarmUp) {
  const Studied run{
      "steps 1; repeat 300; kernel 5 init; end; host 90000; kernel 9000 solve; wait; repeat 12; kernel 400 solve; "
      "wait; end"};
  EXPECT_NEAR(run.step_us(), 405, 5);
}

TEST(Step, NeedsNoWait) { EXPECT_NEAR((Studied{"kernel 300 a; kernel 200 b"}.step_us()), 502, 1); }

TEST(Step, IsAbsentWhereNothingRepeats) {
  EXPECT_FALSE(Studied{"steps 1; kernel 300 a; kernel 200 b; wait"}.study->replay.loops);
}

TEST(Step, LeavesOutWhatKrnoptSpent) {
  EXPECT_NEAR((Studied{"host 100; own 50000; kernel 400 solve; wait"}.step_us()), 505, 5);
}

TEST(Step, LeavesOutMoreForCuptiWhereKrnoptsOwnCallbacksAreSlow) {
  const auto step_us = [](const std::string& own) {
    return Studied{"repeat 100; host 20; own " + own + "; call 12 cuMemsetD8Async; end; kernel 1 a; wait"}.step_us();
  };
  EXPECT_NEAR(step_us("1") - step_us("2"), 280, 10);
}

TEST(Step, LeavesOutALostCoreButNotRareWorkOnAnotherLine) {
  const auto step_us = [](const std::string& line) {
    const std::string pass = "at t.py:2:f; kernel 300 a; at t.py:3:f; wait; ";
    return Studied{"steps 8; " + pass + pass + "at t.py:" + line + ":f; host 8000; " + pass}.step_us();
  };
  EXPECT_LT(step_us("2"), 400);
  EXPECT_GT(step_us("5"), 2000);
}

TEST(Step, KeepsStallsThatRecur) {
  const Studied run{"steps 6; repeat 4; kernel 1000 solve; wait; end; host 20000"};
  EXPECT_GT(run.share(Part::host), 0.7);
}

TEST(Step, LeavesOutWaitsThatReturnLateByChance) {
  const Studied run{
      "steps 6; repeat 3; kernel 700 a; call 710 cuCtxSynchronize; end; kernel 700 a; call 9000 cuCtxSynchronize"};
  EXPECT_NEAR(run.step_us(), 720, 30);
}

TEST(StepAccount, OverlappedWorkCostsNothing) {
  const Studied run{"kernel 1000 solve; upload 800 bytes=4e7 stream=1; host 500; wait"};
  EXPECT_GT(run.share(Part::kernels), 0.98);
}

TEST(StepAccount, TheLastWaitIsInnocentAndAnInnerOneCostsTheIdleTimeThatItCauses) {
  EXPECT_EQ(Studied{"host 200; kernel 1000 a; wait"}.share(Part::waits), 0);
  const Studied inner{"kernel 1000 a; wait; host 200; kernel 1000 b; at t.py:2:f; wait; at t.py:1:f"};
  EXPECT_NEAR(inner.study->parts.us(Part::waits), 205, 10);
}

TEST(StepAccount, QueuedWorkThatStandsIsNeitherACopyNorALaunch) {
  const Studied run{"kernel 500 a; copy 10 gap=3000; kernel 500 b gap=1000; wait"};
  EXPECT_NEAR(run.study->parts.us(Part::stalls), 4000, 10);
  EXPECT_NEAR(run.study->parts.busy_us(), 1010, 10);
  EXPECT_LT(run.share(Part::launching), 0.01);
}

TEST(StepAccount, QueuedWorkThatStandsInOneStepIsADelayByChance) {
  const Studied run{
      "steps 2; repeat 6; kernel 900 a; kernel 900 b; wait; end; kernel 900 a; kernel 900 b gap=800; wait"};
  EXPECT_LT(run.study->parts.us(Part::stalls), 15);
}

TEST(StepAccount, PartsAddUpToTheStep) {
  for (const char* script :
       {"host 70; upload 300 bytes=4e6 pageable; call 90 cuMemAlloc_v2; kernel 40 a; download 2; wait; kernel 9 b; "
        "wait",
        "repeat 30; host 9; kernel 2 a; end; kernel 700 ncclKernel_AllReduce stream=1; kernel 300 b"}) {
    const Studied run{script};
    double sum_us = 0;
    for (const auto& [part, spent] : run.study->parts.by_part) sum_us += spent.us;
    EXPECT_NEAR(sum_us, run.step_us(), 0.01 * run.step_us()) << script;
  }
}

StepComparison compared(const std::string& before, const std::string& after) {
  return compare_steps(testing::scripted_capture(before), testing::scripted_capture(after), 0.05).value();
}

TEST(CompareSteps, SeesAHostSideRegressionAndNamesIt) {
  const StepComparison result = compared("kernel 500 a; wait", "call 900 cuMemAlloc_v2; kernel 500 a; wait");
  EXPECT_TRUE(result.is_slower);
  EXPECT_EQ(result.moved.at(0).what, "allocation");
}

TEST(CompareSteps, TellsASlowerHostFromASlowerProgram) {
  const std::string before = "repeat 50; host 20; own 1; kernel 2 a; end; wait";
  EXPECT_FALSE(compared(before, "repeat 50; host 38; own 1.9; kernel 2 a; end; wait").is_slower);
  EXPECT_TRUE(compared(before, "repeat 50; host 38; own 1; kernel 2 a; end; wait").is_slower);
}

TEST(CompareSteps, IsNotMovedByTheNumberOfSteps) {
  const StepComparison result = compared("kernel 500 a; wait", "steps 50; kernel 500 a; wait");
  EXPECT_FALSE(result.is_slower || result.is_faster);
}

TEST(CompareSteps, SetsEqualWorkSideBySide) {
  const std::string one_by_one = "repeat 100; kernel 4 a blocks=8; wait; end";
  EXPECT_TRUE(compared("repeat 100; kernel 4 a blocks=8; end; wait", one_by_one).is_slower);
  EXPECT_TRUE(compared("kernel 50 a blocks=800; wait", one_by_one).is_slower);
}

// The profiler started while a kernel of the step before was still queued.
TEST(Step, InATraceDoesNotCountTheWaitForEarlierWorkAsIdle) {
  profile::Timeline timeline = *profile::timelines_of(testing::scripted_capture(
      "steps 1; kernel 9000 earlier; download 2 pageable; kernel 500 a; kernel 500 b; wait"))[0];
  timeline.origin = profile::Timeline::Origin::torch_profiler;
  timeline.calls.erase(timeline.calls.begin());
  timeline.texts.emplace_back(profile::kStepRange);
  timeline.ranges.push_back(
      {timeline.calls[0].start, timeline.calls.back().end, static_cast<Id>(timeline.texts.size() - 1)});
  EXPECT_NEAR(Study{timeline}.parts.step_us, 1020, 20);
}

class ProgramCommand : public ::testing::Test {
 protected:
  std::string capture_of(const std::string& script, const char* name = "run.krnopt") {
    return testing::save_scripted(script, folder / name);
  }

  TempDir folder;
};

TEST_F(ProgramCommand, NextIsTheCauseOnTheUsersLineWithItsGain) {
  const Json advice =
      testing::krnopt_json({"advise", capture_of("at train.py:7:step site-packages/torch/nn/module.py:9:to; upload "
                                                 "9000 bytes=52e6 pageable; kernel 1000 a; wait")});
  EXPECT_EQ(advice["next"]["rule"], "pageable-copy");
  EXPECT_EQ(advice["next"]["location"], (Json{{"file", "train.py"}, {"line", 7}}));
  EXPECT_NEAR(advice["next"]["estimated_program_speedup"]["likely"].get<double>(), 5, 0.1);
  EXPECT_EQ(advice["program"]["account"][0]["rule"], "pageable-copy");
}

TEST_F(ProgramCommand, ShowsALibrarysKernelByWhatItDoes) {
  const std::string text =
      testing::run_krnopt(
          {"advise", "-v",
           capture_of(
               "at model.py:41:f; kernel 900 at::native::vectorized_elementwise_kernel<GeluCUDAKernelImpl>; wait")})
          .out;
  EXPECT_THAT(text, HasSubstr("GELU (PyTorch), from model.py:41"));
  EXPECT_THAT(text, Not(HasSubstr("lineinfo")));
}

// Both were recorded on an H200 from one source, with its launches from line 27 on; only the second was built with -g.
TEST_F(ProgramCommand, FindsTheLineOfAHostCallWithAndWithoutALineTable) {
  for (const char* name : {"fires.krnopt", "silent.krnopt"}) {
    const Json advice = testing::krnopt_json({"advise", testing::fixture("rules/unfused-kernels") / name});
    const auto is_first_kernel = [](const Json& entry) { return entry["what"] == "kernel: expose"; };
    const Json& account = advice["program"]["account"];
    const auto entry = std::find_if(account.begin(), account.end(), is_first_kernel);
    ASSERT_NE(entry, account.end()) << name;
    EXPECT_EQ((*entry)["location"]["line"], 27) << name;
  }
}

TEST_F(ProgramCommand, IsAtTheLimitOnlyWhereTheGpuIsBusyWithKernelsAtTheirs) {
  EXPECT_EQ(
      testing::krnopt_json({"advise", testing::fixture("rules/unfused-kernels/silent.krnopt")})["program"]["verdict"],
      "at-limit");
  EXPECT_EQ(testing::krnopt_json({"advise", capture_of("kernel 500 a; wait")})["program"]["verdict"], "no-finding");
}

TEST_F(ProgramCommand, IsNotAtTheLimitWhileANoteHasAGain) {
  const auto verdict_with = [&](const std::string& gain) {
    const TempDir rules;
    testing::write_file(rules / "note.yaml",
                        "version: 1\nrules:\n  - {id: spare, category: spare, evidence: measured, scope: program, "
                        "severity: note, when: has_step, message: a pass is needless, speedup: " +
                            gain + "}\n");
    const fs::path capture = testing::fixture("rules/unfused-kernels/silent.krnopt");
    return testing::krnopt_json({"advise", capture, "--rules", rules.path()})["program"]["verdict"];
  };
  EXPECT_EQ(verdict_with("1.05"), "at-limit");
  EXPECT_EQ(verdict_with("1.2"), "no-finding");
}

TEST_F(ProgramCommand, GateFailsASlowerStepWhoseKernelsAreTheSame) {
  const std::string fast = capture_of("kernel 500 a; wait", "fast.krnopt");
  const std::string slow = capture_of("host 900; kernel 500 a; wait");
  EXPECT_EQ(testing::run_krnopt({"compare", fast, slow, "--fail-on", "slower"}).exit_code, 1);
  EXPECT_EQ(testing::run_krnopt({"compare", slow, fast, "--fail-on", "slower"}).exit_code, 0);
}

TEST_F(ProgramCommand, WhereTheStepHoldsAKernelFailsTheGateOnlyByWhatItLoses) {
  const auto status = [&](const std::string& after) {
    const std::string before = capture_of("kernel 900 a; kernel 100 b; wait", "before.krnopt");
    return testing::run_krnopt({"compare", before, capture_of(after), "--fail-on", "slower"}).exit_code;
  };
  EXPECT_EQ(status("kernel 900 a; kernel 108 b; wait"), 0);
  EXPECT_EQ(status("kernel 860 a; kernel 140 b; wait"), 1);
  EXPECT_EQ(status("steps 20; kernel 900 a; kernel 100 b; wait"), 1);
}

TEST_F(ProgramCommand, ComparesTracesByTheirStepsAndNotByTheirLength) {
  const auto trace_of = [&](const std::string& script, const char* name) {
    testing::run_krnopt({"advise", capture_of(script), "--trace-out", folder / name});
    return (folder / name).string();
  };
  const std::string before = trace_of("kernel 500 a; wait", "before.json");
  const auto status = [&](const std::string& after) {
    return testing::run_krnopt({"compare", before, after, "--fail-on", "slower"}).exit_code;
  };
  EXPECT_EQ(status(trace_of("steps 40; kernel 500 a; wait", "longer.json")), 0);
  EXPECT_EQ(status(trace_of("host 900; kernel 500 a; wait", "slower.json")), 1);
}

TEST_F(ProgramCommand, AdvisesOnAProgramThatOnlyCopies) {
  const std::string capture = capture_of("upload 9000 bytes=52e6 pageable; wait");
  EXPECT_EQ(testing::krnopt_json({"advise", capture, "--gpu", "h100"})["next"]["rule"], "pageable-copy");
  EXPECT_EQ(testing::run_krnopt({"compare", capture, capture, "--fail-on", "slower"}).exit_code, 0);
}

TEST_F(ProgramCommand, NamesStayTextInTheDrawingAndTheTrace) {
  const std::string capture = capture_of(R"(at <b>"x.py:1:f; kernel 500 <script>"\; wait)");
  const std::string trace = folder / "out.json";
  const std::string page = testing::run_krnopt({"advise", capture, "--format", "html", "--trace-out", trace}).out;
  EXPECT_THAT(page, HasSubstr("The timeline of one step"));
  EXPECT_THAT(page, Not(HasSubstr("<script")));
  EXPECT_THAT(parse_json(read_file(trace), trace)["traceEvents"].back()["name"], R"(<script>"\)");
  EXPECT_NEAR(testing::krnopt_json({"advise", trace})["program"]["step_us"].get<double>(), 505, 5);
}

TEST_F(ProgramCommand, TraceOutPutsEventsThatOverlapInRowsOfTheirOwn) {
  const std::string trace = folder / "out.json";
  testing::run_krnopt(
      {"advise", capture_of("faults 3 4096; host 90; kernel 500 a paging=400; wait"), "--trace-out", trace});
  const Json events = parse_json(read_file(trace), trace)["traceEvents"];
  std::map<std::pair<int, int>, double> ends;
  for (const Json& event : events) {
    if (event["ph"] != "X") continue;
    double& end = ends[{event["pid"], event["tid"]}];
    EXPECT_GE(event["ts"].get<double>() + 1e-6, end) << event;
    end = event["ts"].get<double>() + event["dur"].get<double>();
  }
  EXPECT_EQ(ends.size(), 6);  // Calls, samples, the stream, and three for managed memory.
}

TEST_F(ProgramCommand, TraceOutNeverReplacesAnotherToolsTrace) {
  const std::string theirs =
      testing::write_file(folder / "theirs.json", read_file(testing::fixture("traces/torch.json")));
  EXPECT_EQ(testing::run_krnopt({"advise", capture_of("kernel 500 a; wait"), "--trace-out", theirs}).exit_code, 2);
}

}  // namespace
}  // namespace krnopt::advise
