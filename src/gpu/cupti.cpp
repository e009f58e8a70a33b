#include "gpu/cupti.hpp"

#include <link.h>

#include <cstdlib>
#include <filesystem>

#include "gpu/toolkit.hpp"

namespace krnopt::gpu {
namespace {

namespace fs = std::filesystem;

// Record layouts change between major versions, so no other soname will do.
constexpr const char* kCuptiSoname = "libcupti.so.13";

Blocker cupti_blocker(CUptiResult status) {
  switch (status) {
    case CUPTI_ERROR_INSUFFICIENT_PRIVILEGES:
    case CUPTI_ERROR_VIRTUALIZED_DEVICE_INSUFFICIENT_PRIVILEGES:
      return Blocker::kCountersForbidden;
    case CUPTI_ERROR_HARDWARE_BUSY:
      return Blocker::kCountersBusy;
    case CUPTI_ERROR_MULTIPLE_SUBSCRIBERS_NOT_SUPPORTED:
    case CUPTI_ERROR_OLD_PROFILER_API_INITIALIZED:
      return Blocker::kOtherProfiler;
    case CUPTI_ERROR_NOT_INITIALIZED:
      return Blocker::kOldDriver;
    case CUPTI_ERROR_NOT_SUPPORTED:
    case CUPTI_ERROR_INVALID_CHIP_NAME:
    case CUPTI_ERROR_VIRTUALIZED_DEVICE_NOT_SUPPORTED:
    case CUPTI_ERROR_CONFIDENTIAL_COMPUTING_NOT_SUPPORTED:
    case CUPTI_ERROR_CMP_DEVICE_NOT_SUPPORTED:
    case CUPTI_ERROR_MIG_DEVICE_NOT_SUPPORTED:
    case CUPTI_ERROR_SLI_DEVICE_NOT_SUPPORTED:
    case CUPTI_ERROR_WSL_DEVICE_NOT_SUPPORTED:
      return Blocker::kUnsupportedDevice;
    default:
      return Blocker::kNone;
  }
}

void* open_cupti() {
  if (void* mapped = dlopen(kCuptiSoname, RTLD_NOW | RTLD_NOLOAD)) return mapped;
  if (const char* chosen = std::getenv("KRNOPT_CUPTI"); chosen != nullptr && *chosen != '\0') {
    if (void* library = dlopen(chosen, RTLD_NOW)) return library;
    throw GpuError{std::string{"KRNOPT_CUPTI cannot be loaded: "} + dlerror(), Blocker::kNoCupti};
  }
  for (const fs::path& root : toolkit_roots()) {
    for (const char* folder : {"lib64", "lib", "extras/CUPTI/lib64"}) {
      if (void* library = dlopen((root / folder / kCuptiSoname).c_str(), RTLD_NOW)) return library;
    }
  }
  if (void* library = dlopen(kCuptiSoname, RTLD_NOW)) return library;
  throw GpuError{std::string{kCuptiSoname} + " was not found", Blocker::kNoCupti};
}

const Cupti* load_cupti() {
  void* library = open_cupti();
  const link_map* map = nullptr;
  const bool located = dlinfo(library, RTLD_DI_LINKMAP, static_cast<void*>(&map)) == 0;
  return new Cupti{.library = library, .path = located ? map->l_name : kCuptiSoname};
}

}  // namespace

void StatusTraits<CUptiResult>::check(CUptiResult status, const char* call) {
  if (status == CUPTI_SUCCESS) return;
  const char* name = nullptr;
  cupti().cuptiGetResultString.status(status, &name);
  throw GpuError{std::string{call} + ": " + (name != nullptr ? name : "error " + std::to_string(status)),
                 cupti_blocker(status), status};
}

const Cupti& cupti() {
  static const Cupti* const loaded = load_cupti();  // Never freed: callbacks still arrive while a process exits.
  return *loaded;
}

unsigned cupti_version() {
  uint32_t version = 0;
  cupti().cuptiGetVersion(&version);
  return version;
}

void* load_beside_cupti(const std::string& file_name) {
  if (void* library = dlopen((fs::path{cupti().path}.parent_path() / file_name).c_str(), RTLD_NOW)) return library;
  return dlopen(file_name.c_str(), RTLD_NOW);
}

}  // namespace krnopt::gpu
