#include "guest/inject/replay/scratch.hpp"

#include <exception>

#include "cuda/driver.hpp"

namespace krnopt::inject {

// Delegates, so that the destructor runs if a later step fails.
Scratch::Scratch(std::size_t bytes) : Scratch{} {
  const cuda::Driver& cuda = cuda::driver();
  CUmemAllocationProp kind{.type = CU_MEM_ALLOCATION_TYPE_PINNED, .location = {.type = CU_MEM_LOCATION_TYPE_DEVICE}};
  cuda.cuCtxGetDevice(&kind.location.id);
  std::size_t page = 0;
  cuda.cuMemGetAllocationGranularity(&page, &kind, CU_MEM_ALLOC_GRANULARITY_MINIMUM);
  bytes_ = (bytes / page + 1) * page;
  cuda.cuMemAddressReserve(&address_, bytes_, 0, 0, 0);

  CUmemGenericAllocationHandle memory = 0;
  cuda.cuMemCreate(&memory, bytes_, &kind, 0);
  const CUresult mapped = cuda.cuMemMap.status(address_, bytes_, 0, memory, 0);
  cuda.cuMemRelease(memory);  // The mapping keeps it.
  cuda::StatusTraits<CUresult>::check(mapped, "cuMemMap");
  const CUmemAccessDesc access{kind.location, CU_MEM_ACCESS_FLAGS_PROT_READWRITE};
  cuda.cuMemSetAccess(address_, bytes_, &access, 1);
}

Scratch::~Scratch() {
  // A step that gave up half-way may have a copy on its way here, and the fault would end the program. Such steps run
  // while the program has no work on the GPU.
  if (std::uncaught_exceptions() > 0) cuda::driver().cuCtxSynchronize.status();
  cuda::driver().cuMemUnmap.status(address_, bytes_);
  cuda::driver().cuMemAddressFree.status(address_, bytes_);
}

}  // namespace krnopt::inject
