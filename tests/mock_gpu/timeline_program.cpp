// A program for the mock GPU that launches no kernel. Five times, it copies to another GPU inside NVTX ranges of each
// kind. Then it asks once whether the GPU is done, and later until it is. It prints whether it was built with NVTX's
// own header.
#include <cstring>
#include <iostream>

#include "mock_gpu/machine.hpp"

#if __has_include(<nvtx3/nvToolsExt.h>)
#include <nvtx3/nvToolsExt.h>
#define HAS_NVTX
#endif

namespace {

void copy_to_peer() {
  mock::driver_call(CUPTI_DRIVER_TRACE_CBID_cuMemcpyPeerAsync, nullptr, [](std::uint32_t correlation) {
    CUpti_ActivityMemcpyPtoP4 copy{.kind = CUPTI_ACTIVITY_KIND_MEMCPY2, .bytes = 1 << 20, .correlationId = correlation};
    copy.start = std::uint64_t{correlation} * 100'000;
    copy.end = copy.start + 50'000;
    CUpti_ActivityKernel10 record{};  // The mock's records all have this size.
    std::memcpy(&record, &copy, sizeof copy);
    mock::trace(record);
    return CUDA_SUCCESS;
  });
}

void query(CUresult answer) {
  mock::driver_call(CUPTI_DRIVER_TRACE_CBID_cuStreamQuery, nullptr, [=](std::uint32_t) { return answer; });
}

#ifdef HAS_NVTX
void copy_in_ranges() {
  static auto* const domain = nvtxDomainCreateA("library");
  nvtxEventAttributes_t inner{.version = NVTX_VERSION, .size = NVTX_EVENT_ATTRIB_STRUCT_SIZE};
  inner.messageType = NVTX_MESSAGE_TYPE_REGISTERED;
  inner.message.registered = nvtxDomainRegisterStringA(domain, "registered");
  const nvtxRangeId_t started = nvtxRangeStartA("started");
  nvtxRangePushA("pushed");
  nvtxDomainRangePushEx(domain, &inner);
  copy_to_peer();
  nvtxRangeEnd(started);
  nvtxDomainRangePop(domain);
  nvtxRangePop();
}
#endif

}  // namespace

int main() {
  cuInit(0);
  for (int step = 0; step < 5; ++step) {
#ifdef HAS_NVTX
    copy_in_ranges();
    std::cout << "with NVTX\n";
#else
    copy_to_peer();
#endif
  }
  query(CUDA_ERROR_NOT_READY);
  query(CUDA_SUCCESS);
  for (int poll = 0; poll < 10; ++poll) query(CUDA_ERROR_NOT_READY);
  query(CUDA_SUCCESS);
}
