#include "guest/inject/timeline/calls.hpp"

#include <cupti.h>

#include <algorithm>
#include <array>
#include <atomic>
#include <cstring>
#include <unordered_map>
#include <utility>

#include "cuda/driver.hpp"
#include "guest/cupti/api.hpp"
#include "guest/inject/hook/own_work.hpp"
#include "guest/inject/timeline/native_stack.hpp"
#include "guest/inject/timeline/python_stack.hpp"
#include "guest/inject/timeline/sampler.hpp"
#include "guest/inject/timeline/work.hpp"

namespace krnopt::inject::timeline {
namespace {

using protocol::CallKind;

// Launches with more blocks than this leave little of any GPU to another stream.
constexpr std::uint64_t kMostBlocksToShareGpu = 64;
constexpr std::size_t kMostKnownFunctions = 4096;
// A thread that asks this often and this quickly whether the GPU is done, and does nothing else with it, is waiting.
constexpr int kFewestPolls = 3;
constexpr std::int64_t kLongestPollGapNs = 50'000;
constexpr std::size_t kMostCallIds = 2048;  // Each CUPTI adds some; 13.0 has about 810.

struct Watched {
  enum class Form : std::uint8_t {
    none,
    plain,
    upload,
    download,
    launch,
    launch_ex,
    begin_capture,
    end_capture,
    make_context,
    poll
  };
  Form form = Form::none;
  CallKind kind = CallKind::launch;
  bool reaches_peer = false;
  std::string_view name;
  std::atomic<protocol::Id> name_id = 0;
};

std::array<Watched, kMostCallIds> watched;
std::atomic<int> open_captures = 0;
// Changes whenever the driver may give an old function's handle to a new one.
std::atomic<std::uint64_t> code_generation = 0;

// Queries in a row that found the GPU busy.
struct Polls {
  int count = 0;
  std::int64_t first_ns = 0;
  std::int64_t last_ns = 0;
};

struct ThreadState {
  Polls polls;
  protocol::Call call;
  int depth = 0;
  std::int64_t own_ns = 0;         // Since the last call ended.
  std::int64_t own_inside_ns = 0;  // Within the present call.
  PythonStacks python{PythonStacks::Reach::own_thread};
  NativeStacks native;
  std::unordered_map<CUfunction, std::vector<std::size_t>> argument_sizes;
  std::uint64_t sizes_generation = 0;
};

// The main thread's is never freed: a program's exit handlers call CUDA after its thread-local objects are destroyed.
thread_local ThreadState* thread_state = nullptr;

ThreadState& state_of_thread() {
  static const pthread_key_t key = [] {
    pthread_key_t made{};
    pthread_key_create(&made, [](void*) { delete std::exchange(thread_state, nullptr); });
    return made;
  }();
  if (thread_state == nullptr) pthread_setspecific(key, thread_state = new ThreadState);
  return *thread_state;
}

std::vector<std::size_t> sizes_of_arguments(CUfunction function) {
  const OwnCalls own;
  CUmodule module = nullptr;
  if (cuda::driver().cuFuncGetModule.status(&module, function) != CUDA_SUCCESS) {
    cuda::driver().cuKernelGetFunction.status(&function, reinterpret_cast<CUkernel>(function));
  }
  std::vector<std::size_t> sizes;
  std::size_t offset = 0;
  std::size_t size = 0;
  while (cuda::driver().cuFuncGetParamInfo.status(function, sizes.size(), &offset, &size) == CUDA_SUCCESS) {
    sizes.push_back(size);
  }
  return sizes;
}

// Small launches whose pointers differ may be independent. A count is below any address, and a double above.
std::uint32_t hash_of_pointers(CUfunction function, void** arguments, ThreadState& state) {
  constexpr std::uint64_t kLowestAddress = std::uint64_t{1} << 32;
  constexpr std::uint64_t kHighestAddress = std::uint64_t{1} << 57;
  if (arguments == nullptr) return 0;
  const std::uint64_t generation = code_generation;
  if (std::exchange(state.sizes_generation, generation) != generation ||
      state.argument_sizes.size() == kMostKnownFunctions)
    state.argument_sizes.clear();
  const auto [sizes, is_new] = state.argument_sizes.try_emplace(function);
  if (is_new) sizes->second = sizes_of_arguments(function);
  std::uint32_t hash = 0;
  for (const std::size_t size : sizes->second) {
    std::uint64_t value = 0;
    if (size == sizeof value) std::memcpy(&value, *arguments, size);
    if (value >= kLowestAddress && value < kHighestAddress) hash = hash_of(value, hash);
    ++arguments;
  }
  return hash;
}

bool is_being_captured(CUstream stream, std::string_view call) {
  if (open_captures == 0) return false;
  const OwnCalls own;
  if (stream == nullptr && call.ends_with("_ptsz")) stream = CU_STREAM_PER_THREAD;
  CUstreamCaptureStatus status = CU_STREAM_CAPTURE_STATUS_NONE;
  cuda::driver().cuStreamIsCapturing.status(stream, &status);
  return status != CU_STREAM_CAPTURE_STATUS_NONE;
}

// Of a launch that the driver has accepted.
void describe_launch(const Watched& what, const CUpti_CallbackData& data, ThreadState& state, Log& log) {
  cuLaunchKernel_params launch{};
  if (what.form == Watched::Form::launch_ex) {
    const auto& [config, function, arguments, extra] =
        *static_cast<const cuLaunchKernelEx_params*>(data.functionParams);
    launch = {.f = function,
              .gridDimX = config->gridDimX,
              .gridDimY = config->gridDimY,
              .gridDimZ = config->gridDimZ,
              .hStream = config->hStream,
              .kernelParams = arguments};
  } else {
    launch = *static_cast<const cuLaunchKernel_params*>(data.functionParams);
  }
  const std::string_view kernel = data.symbolName != nullptr ? data.symbolName : "";
  if (is_being_captured(launch.hStream, what.name)) {
    state.call.kind = CallKind::captured;
    state.call.detail = log.text(kernel);
  } else if (std::uint64_t{launch.gridDimX} * launch.gridDimY * launch.gridDimZ <= kMostBlocksToShareGpu &&
             !kernel.starts_with("_ZN2at")) {  // PyTorch's own kernels keep their pointers inside structs.
    state.call.subject = hash_of_pointers(launch.f, launch.kernelParams, state);
  }
}

// A framework's helper threads have no Python frames, so their sites are operators at most.
protocol::Id site_of_call(ThreadState& state, Log& log, std::int64_t now) {
  const std::uintptr_t thread = python_thread();
  const protocol::Id python_site = thread != 0 ? state.python.site(thread, log) : 0;
  if (python_site != 0) follow_python_thread(thread, now);
  return state.native.site(python_site, log);
}

// The work is done after the call, while the GPU runs what was asked of it.
void log_call(Watched& what, const CUpti_CallbackData& data, ThreadState& state, std::int64_t ended_ns) {
  using Form = Watched::Form;
  Log& log = *the_log();
  if (what.name_id == 0) what.name_id = log.text(what.name);
  protocol::Call& call = state.call;
  call.end = ended_ns;
  call.start += state.own_inside_ns;
  call.own = std::exchange(state.own_ns, 0) + state.own_inside_ns;
  call.name = what.name_id;
  call.site = site_of_call(state, log, ended_ns);
  const bool accepted = *static_cast<const CUresult*>(data.functionReturnValue) == CUDA_SUCCESS;
  if (accepted && (what.form == Form::launch || what.form == Form::launch_ex)) describe_launch(what, data, state, log);
  if (what.form == Form::upload) {  // The calls of this form agree in their first parameters.
    call.subject = hash_of(
        reinterpret_cast<std::uintptr_t>(static_cast<const cuMemcpyHtoD_v2_params*>(data.functionParams)->srcHost));
  }
  if (what.form == Form::download) {
    call.subject = hash_of(
        reinterpret_cast<std::uintptr_t>(static_cast<const cuMemcpyDtoH_v2_params*>(data.functionParams)->dstHost));
  }
  log.add(call);
  state.polls = {};
}

void note_poll(Watched& what, const CUpti_CallbackData& data, ThreadState& state, std::int64_t now) {
  Polls& polls = state.polls;
  if (polls.count == 0 || now - polls.last_ns > kLongestPollGapNs) polls = {.first_ns = now};
  polls.last_ns = now;
  if (*static_cast<const CUresult*>(data.functionReturnValue) == CUDA_ERROR_NOT_READY) {
    polls.count = std::min(polls.count + 1, kFewestPolls);
  } else if (std::exchange(polls.count, 0) == kFewestPolls) {
    state.call = {
        .start = polls.first_ns, .thread = this_thread(), .correlation = data.correlationId, .kind = CallKind::wait};
    state.own_inside_ns = 0;
    log_call(what, data, state, now);
    state.own_ns += now_ns() - now;
  }
}

Watched::Form form_of(std::string_view name) {
  using Form = Watched::Form;
  if (name.starts_with("cuLaunchKernelEx")) return Form::launch_ex;
  if (name.starts_with("cuLaunchKernel")) return Form::launch;
  if (name.starts_with("cuMemcpyHtoD_v2") || name.starts_with("cuMemcpyHtoDAsync_v2")) return Form::upload;
  if (name.starts_with("cuMemcpyDtoH_v2") || name.starts_with("cuMemcpyDtoHAsync_v2")) return Form::download;
  if (name.starts_with("cuStreamBeginCapture")) return Form::begin_capture;
  if (name.starts_with("cuStreamEndCapture")) return Form::end_capture;
  if (name.starts_with("cuCtxCreate") || name.starts_with("cuDevicePrimaryCtxRetain")) return Form::make_context;
  if (name.starts_with("cuStreamQuery") || name.starts_with("cuEventQuery")) return Form::poll;
  return protocol::kind_of_call(name) ? Form::plain : Form::none;
}

}  // namespace

bool watches_call(CUpti_CallbackId id) {
  const char* name = nullptr;
  if (the_log() == nullptr || id >= watched.size()) return false;
  cupti::api().cuptiGetCallbackName.status(CUPTI_CB_DOMAIN_DRIVER_API, id, &name);
  if (name == nullptr) return false;
  watched[id].name = name;
  watched[id].form = form_of(name);
  watched[id].kind = protocol::kind_of_call(name).value_or(CallKind::launch);
  watched[id].reaches_peer =
      watched[id].name.starts_with("cuMemcpyPeer") || watched[id].name.starts_with("cuCtxEnablePeerAccess");
  return watched[id].form != Watched::Form::none || watched[id].reaches_peer;
}

CallWatch::CallWatch(CUpti_CallbackId id, const CUpti_CallbackData& data) : id_{id}, data_{data} {
  using Form = Watched::Form;
  const Form form = id < watched.size() && the_log() != nullptr ? watched[id].form : Form::none;
  const bool entering = data.callbackSite == CUPTI_API_ENTER;
  if (entering && id < watched.size() && watched[id].reaches_peer) trace_peer_copies();
  if (form == Form::none) return;
  if (form == Form::make_context || watched[id].kind == CallKind::load) ++code_generation;
  if (form == Form::make_context) {
    if (entering) trace_managed_memory();
  } else if (form == Form::begin_capture || form == Form::end_capture) {
    if (!entering) open_captures += form == Form::begin_capture ? 1 : -1;
  } else if (form == Form::poll) {
    if (!entering && state_of_thread().depth == 0) began_ns_ = now_ns();
  } else {  // One driver call may make others.
    int& depth = state_of_thread().depth;
    if (depth == (entering ? 0 : 1)) began_ns_ = now_ns();
    depth = std::max(depth + (entering ? 1 : -1), 0);
  }
}

CallWatch::~CallWatch() {
  if (began_ns_ == 0) return;
  ThreadState& state = *thread_state;
  if (data_.callbackSite == CUPTI_API_ENTER) {
    state.call = {
        .start = now_ns(), .thread = this_thread(), .correlation = data_.correlationId, .kind = watched[id_].kind};
    state.own_ns += state.call.start - began_ns_;
    state.own_inside_ns = 0;
    return;
  }
  try {
    if (watched[id_].form == Watched::Form::poll) {
      note_poll(watched[id_], data_, state, began_ns_);
      return;
    }
    log_call(watched[id_], data_, state, began_ns_);
  } catch (const std::exception&) {  // NOLINT(bugprone-empty-catch): out of memory, the timeline loses this call.
  }
  state.own_ns += now_ns() - began_ns_;
}

OwnTime::OwnTime() : began_ns_{the_log() != nullptr && !OwnCalls::active() ? now_ns() : 0} {}

OwnTime::~OwnTime() {
  if (began_ns_ == 0 || thread_state == nullptr) return;
  (thread_state->depth > 0 ? thread_state->own_inside_ns : thread_state->own_ns) += now_ns() - began_ns_;
}

}  // namespace krnopt::inject::timeline
