// A CUDA program for the mock GPU. Each argument is one step:
//   NAME:MICROSECONDS:COUNT[:HOW]    launch a kernel. Each run changes a word, which is part of the result. HOW is
//       host, managed                the word is in such memory
//       table, host-table            the kernel finds the word's address in device memory
//       offset                       the kernel computes the address, in another allocation
//       printf                       the kernel prints a line
//       large                        the word is in an allocation of 400 MiB
//       shapes                       each launch has another grid
//       growing, erratic             the first launch takes a twentieth of the time; so do half of all, unannounced
//       wide                         its second argument is 2^23
//       keyed                        its second argument is eight letters
//   load=CUBIN                       later kernels have their code in this file
//   loader                           from now on a thread fills host and managed memory, and must not be undone
//   reset, fill-disk                 reset the device; let no file of the process grow past 100 bytes
//   fork                             do the remaining steps in each of two forked workers, which end with _exit
//   echo, crash, kill, hang, fail    copy a line of input; raise SIGSEGV or SIGKILL; sleep; exit with status 7
//   nap                              sleep for a second
//   interrupt                        send SIGINT to the parent, and sleep
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <atomic>
#include <csignal>
#include <cstring>
#include <iostream>
#include <span>
#include <sstream>
#include <thread>

#include "mock_gpu/machine.hpp"

namespace {

using Word = std::uint64_t;

constexpr unsigned kHangSeconds = 20;
constexpr std::size_t kWords = 4096;

Word* device_words(std::size_t count = kWords) {
  CUdeviceptr address = 0;
  cuMemAlloc(&address, count * sizeof(Word));
  return reinterpret_cast<Word*>(address);
}

struct Program {
  Program() {
    cuMemHostAlloc(reinterpret_cast<void**>(&pinned), kWords * sizeof(Word), 0);
    cuMemAllocManaged(reinterpret_cast<CUdeviceptr*>(&managed), kWords * sizeof(Word), 0);
  }

  // While a loader runs, each kernel lets it store once more. So a replay always has stores to undo.
  void let_loader_store() {
    if (!loader.joinable() || wanted == kWords) return;
    for (++wanted; stored < wanted;) std::this_thread::yield();
  }

  void load() {
    for (; !stopping; std::this_thread::yield()) {
      if (stored == wanted) continue;
      pinned[stored] = managed[stored] = 1;
      ++stored;
    }
  }

  Word* device = device_words();
  Word* pinned = nullptr;
  Word* managed = nullptr;
  std::vector<Word*> results;
  std::thread loader;
  std::atomic<bool> stopping = false;
  std::atomic<std::size_t> wanted = 1;
  std::atomic<std::size_t> stored = 1;
  int launches = 0;
  bool has_code = false;
};

Word* target_for(Program& program, const std::string& how) {
  if (how.starts_with("host")) return program.pinned;
  if (how == "managed") return program.managed;
  if (how == "large") return device_words(std::size_t{50} << 20);
  return how == "table" || how == "offset" ? device_words() : program.device;
}

void launch(Program& program, const std::string& step) {
  std::istringstream fields{step};
  auto& name = *new std::string;  // Trace records point to it until the process has ended.
  std::string how;
  Word microseconds = 0;
  unsigned count = 0;
  char colon = 0;
  std::getline(fields, name, ':') >> microseconds >> colon >> count >> colon >> how;

  const auto body = [&program, how](void** arguments) {
    Word* word = mock::argument<Word*>(arguments, 0) + (how == "offset" ? mock::argument<Word>(arguments, 1) : 0);
    if (how.ends_with("table")) word = reinterpret_cast<Word*>(word[kWords - 1]);
    *word = *word * 31 + 7;
    if (how == "printf") std::cout << "from the device\n";
    const bool small =
        how == "growing" ? mock::argument<Word>(arguments, 1) == 0 : how == "erratic" && program.launches % 2 == 1;
    if (small) mock::machine().last_duration_ns /= 20;
    program.let_loader_store();
  };
  auto* kernel = new mock::Kernel{name.c_str(), microseconds * 1000, {sizeof(Word), sizeof(Word)}, {}, body};
  if (!program.has_code) mock::load_cubin(name, how == "printf" ? "vprintf" : "");

  Word* target = program.results.emplace_back(target_for(program, how));
  Word* given = how == "offset" || how.ends_with("table") ? program.device : target;
  if (how.ends_with("table")) given[kWords - 1] = reinterpret_cast<Word>(target);
  for (unsigned i = 0; i < count; ++i) {
    Word scalar = how == "offset" ? target - given : how == "growing" && i > 0 ? 20 : 0;
    if (how == "wide") scalar = Word{1} << 23;
    if (how == "keyed") std::memcpy(&scalar, "madeUpPw", sizeof scalar);
    void* arguments[] = {static_cast<void*>(&given), &scalar};
    const CUlaunchConfig config{how == "shapes" ? i + 1 : 1024, 1, 1, 256, 1, 1};
    ++program.launches;
    if (cuLaunchKernelEx(&config, reinterpret_cast<CUfunction>(kernel), arguments, nullptr) != CUDA_SUCCESS)
      std::abort();
  }
  cuCtxSynchronize();
}

void print_result(Program& program) {
  program.stopping = true;
  if (program.loader.joinable()) program.loader.join();
  std::cout << "result";
  for (const Word* word : program.results) std::cout << ' ' << *word;
  for (const Word* slots : {program.pinned, program.managed}) {
    std::cout << ", " << std::count(slots + 1, slots + program.stored, 0) << " undone";
  }
  std::cout << '\n' << std::flush;
}

void fill_disk() {
  std::signal(SIGXFSZ, SIG_IGN);
  const rlimit limit{100, 100};
  setrlimit(RLIMIT_FSIZE, &limit);
}

void run_steps(std::span<char*> steps) {
  cuInit(0);
  Program program;
  for (const std::string step : steps) {
    if (step == "crash") std::raise(SIGSEGV);
    if (step == "kill") std::raise(SIGKILL);
    if (step == "fail") std::exit(7);
    if (step == "interrupt") kill(getppid(), SIGINT);
    if (step == "hang" || step == "interrupt") sleep(kHangSeconds);
    if (step == "nap") sleep(1);
    if (step == "reset") cuDevicePrimaryCtxReset(0);
    if (step == "fill-disk") fill_disk();
    if (CUmodule module = nullptr; step.starts_with("load="))
      program.has_code = cuModuleLoad(&module, step.substr(step.find('=') + 1).c_str()) == CUDA_SUCCESS;
    if (step == "loader") program.loader = std::thread{&Program::load, &program};
    if (std::string line; step == "echo" && std::getline(std::cin, line)) std::cout << "read " << line << '\n';
    if (step.find(':') != std::string::npos) launch(program, step);
  }
  print_result(program);
}

}  // namespace

int main(int argc, char** argv) {
  const std::span steps{argv + 1, argv + argc};
  if (steps.empty() || steps.front() != std::string{"fork"}) {
    run_steps(steps);
    return 0;
  }
  for (int worker = 0; worker < 2; ++worker) {
    if (fork() == 0) {
      run_steps(steps);
      _exit(0);
    }
    wait(nullptr);
  }
}
