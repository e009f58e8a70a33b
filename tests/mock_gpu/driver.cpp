#include <dlfcn.h>

#include <atomic>
#include <csignal>

#include "mock_gpu/device.hpp"

namespace mock {
namespace {

constexpr std::uint64_t kGapNs = 2000;

std::uint64_t clock_ns = 1;
std::atomic<std::uint32_t> correlation = 0;

CUresult run_kernel(const Kernel& kernel, const CUlaunchConfig& config, void** arguments, std::uint32_t id) {
  if (machine().patching && fault("patch-too-large")) return CUDA_ERROR_LAUNCH_OUT_OF_RESOURCES;
  machine().last_kernel = &kernel;
  machine().last_duration_ns = kernel.duration_on(config);
  run_body(kernel, config, arguments);
  CUpti_ActivityKernel10 record{.kind = CUPTI_ACTIVITY_KIND_CONCURRENT_KERNEL, .registersPerThread = 32};
  record.start = clock_ns + kGapNs;
  record.end = clock_ns = record.start + machine().last_duration_ns;
  record.gridX = static_cast<std::int32_t>(config.gridDimX);
  record.blockX = static_cast<std::int32_t>(config.blockDimX);
  record.gridY = record.gridZ = record.blockY = record.blockZ = 1;
  record.correlationId = id;
  record.name = kernel.name;
  trace(record);
  return CUDA_SUCCESS;
}

void announce_context(CUpti_CallbackId event) {
  const CUpti_ResourceData data{.context = the_context()};
  notify(CUPTI_CB_DOMAIN_RESOURCE, event, &data);
}

}  // namespace

Machine& machine() {
  static Machine state;
  return state;
}

CUcontext the_context() { return reinterpret_cast<CUcontext>(0x100); }

CUresult driver_call(CUpti_CallbackId id, const void* params, const std::function<CUresult(std::uint32_t)>& body,
                     const char* symbol) {
  CUresult result = CUDA_SUCCESS;
  CUpti_CallbackData data{CUPTI_API_ENTER, "", params, &result, symbol, the_context(), 1, nullptr, ++correlation};
  cuptiGetCallbackName(CUPTI_CB_DOMAIN_DRIVER_API, id, &data.functionName);
  notify(CUPTI_CB_DOMAIN_DRIVER_API, id, &data);
  result = body(data.correlationId);
  data.callbackSite = CUPTI_API_EXIT;
  notify(CUPTI_CB_DOMAIN_DRIVER_API, id, &data);
  return result;
}

}  // namespace mock

using mock::answer;

CUresult cuInit(unsigned) {
  if (int count = 0; cuDeviceGetCount(&count) == CUDA_SUCCESS && count == 0) return CUDA_ERROR_NO_DEVICE;
  if (const char* path = std::getenv("CUDA_INJECTION64_PATH")) {
    reinterpret_cast<int (*)()>(dlsym(dlopen(path, RTLD_NOW), "InitializeInjection"))();
  }
  mock::announce_context(CUPTI_CBID_RESOURCE_CONTEXT_CREATED);
  return CUDA_SUCCESS;
}

// The real CUPTI crashes later, when the process exits.
CUresult cuDevicePrimaryCtxReset(CUdevice) {
  mock::announce_context(CUPTI_CBID_RESOURCE_CONTEXT_DESTROY_STARTING);
  if (mock::machine().sass_configured) std::raise(SIGSEGV);
  mock::announce_context(CUPTI_CBID_RESOURCE_CONTEXT_CREATED);
  return CUDA_SUCCESS;
}

CUresult cuLaunchKernelEx(const CUlaunchConfig* config, CUfunction f, void** arguments, void** extra) {
  const cuLaunchKernelEx_params params{config, f, arguments, extra};
  const auto& kernel = *reinterpret_cast<const mock::Kernel*>(f);
  const auto run = [&](std::uint32_t id) { return mock::run_kernel(kernel, *config, arguments, id); };
  return mock::driver_call(CUPTI_DRIVER_TRACE_CBID_cuLaunchKernelEx, &params, run, kernel.name);
}

CUresult cuCtxSynchronize() {
  mock::unfinished_copy() = 0;
  return mock::driver_call(CUPTI_DRIVER_TRACE_CBID_cuCtxSynchronize, nullptr,
                           [](std::uint32_t) { return mock::context_status(); });
}

CUresult cuDeviceGetPCIBusId(char* id, int, CUdevice) { return answer(id, '0'); }
CUresult cuDeviceTotalMem(size_t* bytes, CUdevice) { return answer(bytes, size_t{80} << 30); }
CUresult cuDevicePrimaryCtxRetain(CUcontext* context, CUdevice) { return answer(context, mock::the_context()); }
CUresult cuCtxGetCurrent(CUcontext* context) { return answer(context, mock::the_context()); }
CUresult cuCtxGetDevice(CUdevice* device) { return answer(device, 0); }
CUresult cuCtxSetCurrent(CUcontext) { return CUDA_SUCCESS; }
CUptiResult cuptiGetTimestamp(std::uint64_t* now) { return *now = mock::clock_ns, CUPTI_SUCCESS; }
