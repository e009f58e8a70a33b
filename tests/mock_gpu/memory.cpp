// As on a GPU, small allocations share pages of 2 MiB, and the gaps between them can be written without a fault.
#include <sys/mman.h>

#include <cstring>
#include <map>
#include <mutex>
#include <optional>

#include "mock_gpu/device.hpp"

namespace mock {
namespace {

constexpr std::size_t kPageBytes = std::size_t{2} << 20;
constexpr std::size_t kAddressSpaceBytes = std::size_t{4} << 30;

enum class Memory : std::uint8_t { device, pinned, managed };

struct Allocation {
  CUdeviceptr start;
  std::size_t bytes;
  Memory kind;
};

std::mutex allocations_mutex;
auto& allocations = *new std::map<CUdeviceptr, Allocation>;  // Outlives the exit handlers.

void* host_address(CUdeviceptr address) { return reinterpret_cast<void*>(address); }

CUdeviceptr reserve(std::size_t bytes) {
  const std::lock_guard lock{allocations_mutex};
  static auto next = reinterpret_cast<CUdeviceptr>(
      mmap(nullptr, kAddressSpaceBytes, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0));
  static bool fresh_page = true;
  const bool large = bytes >= kPageBytes / 2;
  next += -next % (large || fresh_page ? kPageBytes : 512);
  fresh_page = large;
  next += bytes;
  return next - bytes;
}

CUresult add(const Allocation& allocation) {
  const std::lock_guard lock{allocations_mutex};
  allocations[allocation.start] = allocation;
  return CUDA_SUCCESS;
}

CUresult remove(CUdeviceptr start) {
  const std::lock_guard lock{allocations_mutex};
  return allocations.erase(start) == 1 ? CUDA_SUCCESS : CUDA_ERROR_INVALID_VALUE;
}

std::optional<Allocation> find(CUdeviceptr address) {
  const std::lock_guard lock{allocations_mutex};
  const auto next = allocations.upper_bound(address);
  if (next == allocations.begin()) return std::nullopt;
  const Allocation& before = std::prev(next)->second;
  return address < before.start + before.bytes ? std::optional{before} : std::nullopt;
}

CUresult allocate(CUpti_CallbackId id, CUdeviceptr* address, std::size_t bytes, Memory kind) {
  const cuMemAlloc_v2_params params{address, bytes};
  *address = reserve(kind == Memory::device ? bytes : std::max(bytes + 1, kPageBytes));
  return driver_call(id, &params, [&](std::uint32_t) { return add({*address, bytes, kind}); });
}

CUresult copy(void* to, const void* from, std::size_t bytes) {
  std::memmove(to, from, bytes);
  return context_status();
}

void describe(const Allocation& allocation, CUpointer_attribute attribute, void* value) {
  auto* number = static_cast<unsigned*>(value);
  if (attribute == CU_POINTER_ATTRIBUTE_MEMORY_TYPE) {
    *number = allocation.kind == Memory::pinned ? CU_MEMORYTYPE_HOST : CU_MEMORYTYPE_DEVICE;
  }
  if (attribute == CU_POINTER_ATTRIBUTE_IS_MANAGED) *number = allocation.kind == Memory::managed ? 1 : 0;
  if (attribute == CU_POINTER_ATTRIBUTE_DEVICE_ORDINAL) *number = 0;
  if (attribute == CU_POINTER_ATTRIBUTE_ACCESS_FLAGS) *number = CU_POINTER_ATTRIBUTE_ACCESS_FLAG_READWRITE;
  if (attribute == CU_POINTER_ATTRIBUTE_CONTEXT) *static_cast<CUcontext*>(value) = the_context();
}

}  // namespace
}  // namespace mock

using mock::answer;
using mock::host_address;

CUresult cuMemAlloc(CUdeviceptr* address, size_t bytes) {
  return mock::allocate(CUPTI_DRIVER_TRACE_CBID_cuMemAlloc_v2, address, bytes, mock::Memory::device);
}

CUresult cuMemAllocManaged(CUdeviceptr* address, size_t bytes, unsigned) {
  return mock::allocate(CUPTI_DRIVER_TRACE_CBID_cuMemAllocManaged, address, bytes, mock::Memory::managed);
}

CUresult cuMemHostAlloc(void** address, size_t bytes, unsigned) {
  return mock::allocate(CUPTI_DRIVER_TRACE_CBID_cuMemHostAlloc, reinterpret_cast<CUdeviceptr*>(address), bytes,
                        mock::Memory::pinned);
}

CUresult cuMemFree(CUdeviceptr address) {
  const cuMemFree_v2_params params{address};
  return mock::driver_call(CUPTI_DRIVER_TRACE_CBID_cuMemFree_v2, &params,
                           [&](std::uint32_t) { return mock::remove(address); });
}

CUresult cuMemGetAllocationGranularity(size_t* bytes, const CUmemAllocationProp*, CUmemAllocationGranularity_flags) {
  return answer(bytes, mock::kPageBytes);
}

CUresult cuMemAddressReserve(CUdeviceptr* address, size_t bytes, size_t, CUdeviceptr, unsigned long long) {
  return answer(address, mock::reserve(bytes));
}

CUresult cuMemAddressFree(CUdeviceptr, size_t) { return CUDA_SUCCESS; }

CUresult cuMemCreate(CUmemGenericAllocationHandle* handle, size_t, const CUmemAllocationProp*, unsigned long long) {
  return answer(handle, 1U);
}

CUresult cuMemMap(CUdeviceptr address, size_t bytes, size_t, CUmemGenericAllocationHandle, unsigned long long) {
  return mock::add({address, bytes, mock::Memory::device});
}

// It does not wait, and a copy that finds its target gone ends the program with a fault.
CUresult cuMemUnmap(CUdeviceptr address, size_t bytes) {
  if (mock::unfinished_copy() - address < bytes) std::abort();
  return mock::remove(address);
}
CUresult cuMemRelease(CUmemGenericAllocationHandle) { return CUDA_SUCCESS; }
CUresult cuMemSetAccess(CUdeviceptr, size_t, const CUmemAccessDesc*, size_t) { return CUDA_SUCCESS; }

CUresult cuMemcpyHtoD(CUdeviceptr to, const void* from, size_t bytes) {
  mock::unfinished_copy() = to;
  return mock::copy(host_address(to), from, bytes);
}
CUresult cuMemcpyDtoH(void* to, CUdeviceptr from, size_t bytes) {
  mock::unfinished_copy() = 0;
  return mock::copy(to, host_address(from), bytes);
}

CUresult cuMemcpyDtoD(CUdeviceptr to, CUdeviceptr from, size_t bytes) {
  return mock::copy(host_address(to), host_address(from), bytes);
}

CUresult cuMemcpyHtoDAsync(CUdeviceptr to, const void* from, size_t bytes, CUstream) {
  return cuMemcpyHtoD(to, from, bytes);
}
CUresult cuMemcpyDtoHAsync(void* to, CUdeviceptr from, size_t bytes, CUstream) { return cuMemcpyDtoH(to, from, bytes); }
CUresult cuMemcpyDtoDAsync(CUdeviceptr to, CUdeviceptr from, size_t bytes, CUstream) {
  return cuMemcpyDtoD(to, from, bytes);
}

CUresult cuMemsetD8Async(CUdeviceptr address, unsigned char value, size_t bytes, CUstream) {
  std::memset(host_address(address), value, bytes);
  return mock::context_status();
}

CUresult cuMemHostGetDevicePointer(CUdeviceptr* address, void* pinned, unsigned) {
  return answer(address, reinterpret_cast<CUdeviceptr>(pinned));
}

CUresult cuMemGetAddressRange(CUdeviceptr* start, size_t* bytes, CUdeviceptr address) {
  const auto allocation = mock::find(address);
  if (!allocation) return CUDA_ERROR_NOT_FOUND;
  answer(start, allocation->start);
  return answer(bytes, allocation->bytes);
}

CUresult cuPointerGetAttributes(unsigned count, CUpointer_attribute* attributes, void** values, CUdeviceptr address) {
  const auto allocation = mock::find(address);
  for (unsigned i = 0; allocation && i < count; ++i) mock::describe(*allocation, attributes[i], values[i]);
  return CUDA_SUCCESS;
}

CUresult cuMemGetInfo(size_t* free, size_t* total) {
  *free = size_t{mock::fault("memory-full") ? 100U : mock::fault("memory-tight") ? 600U : 79'000U} << 20;
  return answer(total, size_t{80} << 30);
}
