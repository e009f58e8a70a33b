#include <csignal>
#include <cstring>
#include <map>
#include <mutex>
#include <vector>

#include "mock_gpu/machine.hpp"

namespace mock {
namespace {

constexpr std::size_t kRecordsPerBuffer = 1000;

CUpti_CallbackFunc subscriber = nullptr;
CUpti_BuffersCallbackRequestFunc request_buffer = nullptr;
CUpti_BuffersCallbackCompleteFunc complete_buffer = nullptr;
std::recursive_mutex records_mutex;
auto& records = *new std::vector<CUpti_ActivityKernel10>;  // Outlives the exit handlers.

}  // namespace

void notify(CUpti_CallbackDomain domain, CUpti_CallbackId id, const void* data) {
  if (subscriber != nullptr) subscriber(nullptr, domain, id, data);
}

void trace(const CUpti_ActivityKernel10& record) {
  const std::lock_guard lock{records_mutex};
  if (machine().tracing) records.push_back(record);
  if (records.size() == kRecordsPerBuffer) cuptiActivityFlushAll(0);
}

}  // namespace mock

CUptiResult cuptiGetVersion(uint32_t* version) {
  const char* chosen = std::getenv("MOCK_CUPTI_VERSION");
  return *version = chosen != nullptr ? std::stoi(chosen) : CUPTI_API_VERSION, CUPTI_SUCCESS;
}

CUptiResult cuptiSubscribe(CUpti_SubscriberHandle*, CUpti_CallbackFunc callback, void*) {
  mock::subscriber = callback;
  return CUPTI_SUCCESS;
}

CUptiResult cuptiSubscribe_v2(CUpti_SubscriberHandle*, CUpti_CallbackFunc callback, void*,
                              CUpti_SubscriberParams* params) {
  if (mock::fault("cupti-crashes")) std::raise(SIGSEGV);
  if (mock::fault("rival")) {
    std::strncpy(params->oldSubscriberName, "Rival Tracer", params->oldSubscriberSize);
    return CUPTI_ERROR_MULTIPLE_SUBSCRIBERS_NOT_SUPPORTED;
  }
  mock::subscriber = callback;
  return CUPTI_SUCCESS;
}

CUptiResult cuptiEnableCallback(uint32_t, CUpti_SubscriberHandle, CUpti_CallbackDomain, CUpti_CallbackId) {
  return CUPTI_SUCCESS;
}

CUptiResult cuptiGetCallbackName(CUpti_CallbackDomain, uint32_t id, const char** name) {
#define NAMED(call) \
  { CUPTI_DRIVER_TRACE_CBID_##call, #call }
  static const auto& names = *new std::map<uint32_t, const char*>{
      NAMED(cuLaunchKernelEx), NAMED(cuCtxSynchronize), NAMED(cuMemAlloc_v2),     NAMED(cuMemAllocManaged),
      NAMED(cuMemHostAlloc),   NAMED(cuMemFree_v2),     NAMED(cuMemcpyPeerAsync), NAMED(cuStreamQuery)};
  *name = names.contains(id) ? names.at(id) : "";
  return CUPTI_SUCCESS;
}

CUptiResult cuptiActivityRegisterCallbacks(CUpti_BuffersCallbackRequestFunc request,
                                           CUpti_BuffersCallbackCompleteFunc complete) {
  mock::request_buffer = request;
  mock::complete_buffer = complete;
  return CUPTI_SUCCESS;
}

CUptiResult cuptiActivityEnable(CUpti_ActivityKind) { return mock::machine().tracing = true, CUPTI_SUCCESS; }
CUptiResult cuptiActivityDisable(CUpti_ActivityKind) { return mock::machine().tracing = false, CUPTI_SUCCESS; }

CUptiResult cuptiActivityFlushAll(uint32_t) {
  const std::lock_guard lock{mock::records_mutex};
  if (mock::records.empty()) return CUPTI_SUCCESS;
  uint8_t* buffer = nullptr;
  size_t size = 0;
  size_t max_records = 0;
  mock::request_buffer(&buffer, &size, &max_records);
  const size_t used = mock::records.size() * sizeof(CUpti_ActivityKernel10);
  std::memcpy(buffer, mock::records.data(), used);
  mock::records.clear();
  mock::complete_buffer(nullptr, 0, buffer, size, used);
  return CUPTI_SUCCESS;
}

CUptiResult cuptiActivityGetNextRecord(uint8_t* buffer, size_t used, CUpti_Activity** record) {
  uint8_t* next = *record == nullptr ? buffer : reinterpret_cast<uint8_t*>(*record) + sizeof(CUpti_ActivityKernel10);
  *record = reinterpret_cast<CUpti_Activity*>(next);
  return next < buffer + used ? CUPTI_SUCCESS : CUPTI_ERROR_MAX_LIMIT_REACHED;
}
