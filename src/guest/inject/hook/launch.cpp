#include "guest/inject/hook/launch.hpp"

#include <cstring>
#include <set>
#include <span>

#include "cuda/driver.hpp"

namespace krnopt::inject {
namespace {

std::string packed_arguments(void** extra) {
  const char* bytes = nullptr;
  std::size_t size = 0;
  for (; *extra != CU_LAUNCH_PARAM_END; extra += 2) {
    if (extra[0] == CU_LAUNCH_PARAM_BUFFER_POINTER) bytes = static_cast<const char*>(extra[1]);
    if (extra[0] == CU_LAUNCH_PARAM_BUFFER_SIZE) size = *static_cast<const std::size_t*>(extra[1]);
  }
  return bytes != nullptr ? std::string{bytes, size} : std::string{};
}

CUdeviceptr word_at(const std::string& bytes, std::size_t at) {
  CUdeviceptr word = 0;
  std::memcpy(&word, &bytes[at], sizeof word);
  return word;
}

// These tie a launch to its neighbours in the program's stream, which a repeat does not have.
bool orders_launches(CUlaunchAttributeID attribute) {
  return attribute == CU_LAUNCH_ATTRIBUTE_PROGRAMMATIC_STREAM_SERIALIZATION ||
         attribute == CU_LAUNCH_ATTRIBUTE_PROGRAMMATIC_EVENT ||
         attribute == CU_LAUNCH_ATTRIBUTE_LAUNCH_COMPLETION_EVENT;
}

bool is_size_or_address(const std::string& argument) {
  constexpr std::int64_t kLargestSize = std::int64_t{1} << 37;  // Below any text of five characters.
  if (argument.size() != sizeof(CUdeviceptr)) return argument.size() <= sizeof(std::uint32_t);
  const CUdeviceptr word = word_at(argument, 0);
  const auto number = static_cast<std::int64_t>(word);
  CUdeviceptr base = 0;
  return (number > -kLargestSize && number < kLargestSize) ||
         cuda::driver().cuMemGetAddressRange.status(&base, nullptr, word) == CUDA_SUCCESS;
}

}  // namespace

protocol::Shape Launch::shape() const {
  return {.grid = {config.gridDimX, config.gridDimY, config.gridDimZ},
          .block = {config.blockDimX, config.blockDimY, config.blockDimZ},
          .dynamic_shared_bytes = config.sharedMemBytes};
}

CUfunction Launch::loaded_function() const {
  const cuda::Driver& cuda = cuda::driver();
  CUfunction loaded = function;
  CUmodule module = nullptr;
  if (cuda.cuFuncGetModule.status(&module, function) != CUDA_SUCCESS) {
    cuda.cuKernelGetFunction(&loaded, reinterpret_cast<CUkernel>(function));
  }
  cuda.cuFuncLoad(loaded);
  return loaded;
}

std::vector<std::string> Launch::arguments() const {
  CUfunction loaded = loaded_function();
  if (parameters == nullptr)
    return extra != nullptr ? std::vector{packed_arguments(extra)} : std::vector<std::string>{};
  std::vector<std::string> values;
  std::size_t offset = 0;
  std::size_t size = 0;
  CUresult status = CUDA_SUCCESS;
  while ((status = cuda::driver().cuFuncGetParamInfo.status(loaded, values.size(), &offset, &size)) == CUDA_SUCCESS) {
    values.emplace_back(static_cast<const char*>(parameters[values.size()]), size);
  }
  if (status == CUDA_ERROR_NOT_SUPPORTED) {
    throw cuda::GpuError{"a kernel's arguments cannot be read before CUDA 12.4", cuda::Blocker::kOldDriver};
  }
  return values;
}

std::vector<CUdeviceptr> Launch::argument_words() const {
  std::vector<CUdeviceptr> words;
  for (const std::string& argument : arguments()) {
    for (std::size_t at = 0; at + sizeof(CUdeviceptr) <= argument.size(); at += sizeof(CUdeviceptr)) {
      words.push_back(word_at(argument, at));
    }
  }
  return words;
}

std::string Launch::scalars() const {
  std::string all;
  for (std::string& argument : arguments()) {
    for (std::size_t at = 0; at + sizeof(CUdeviceptr) <= argument.size(); at += sizeof(CUdeviceptr)) {
      CUdeviceptr base = 0;
      if (cuda::driver().cuMemGetAddressRange.status(&base, nullptr, word_at(argument, at)) != CUDA_SUCCESS) continue;
      std::memset(&argument[at], 0, sizeof(CUdeviceptr));
    }
    all += argument;
  }
  return all;
}

std::vector<std::vector<std::uint32_t>> Launch::sizes_and_addresses() const {
  std::vector<std::vector<std::uint32_t>> all;
  for (const std::string& bytes : arguments()) {
    std::vector<std::uint32_t>& words = all.emplace_back();
    if (bytes.empty() || !is_size_or_address(bytes)) continue;
    words.resize((bytes.size() - 1) / sizeof(std::uint32_t) + 1);
    std::memcpy(words.data(), bytes.data(), bytes.size());
  }
  return all;
}

std::uint64_t Launch::footprint_bytes() const {
  std::set<CUdeviceptr> seen;
  std::uint64_t bytes = 0;
  for (const CUdeviceptr address : argument_words()) {
    CUdeviceptr base = 0;
    std::size_t size = 0;
    const bool allocated = cuda::driver().cuMemGetAddressRange.status(&base, &size, address) == CUDA_SUCCESS;
    if (allocated && seen.insert(base).second) bytes += size;
  }
  return bytes;
}

std::vector<CUlaunchAttribute> Launch::repeatable_attributes() const {
  std::vector<CUlaunchAttribute> attributes;
  for (const CUlaunchAttribute& attribute : std::span{config.attrs, config.numAttrs}) {
    if (!orders_launches(attribute.id)) attributes.push_back(attribute);
  }
  if (cooperative) {
    CUlaunchAttribute& attribute = attributes.emplace_back();
    attribute.id = CU_LAUNCH_ATTRIBUTE_COOPERATIVE;
    attribute.value.cooperative = 1;
  }
  return attributes;
}

void Launch::repeat() const {
  std::vector<CUlaunchAttribute> attributes = repeatable_attributes();
  CUlaunchConfig again = config;
  again.hStream = nullptr;
  again.attrs = attributes.data();
  again.numAttrs = static_cast<unsigned>(attributes.size());
  cuda::driver().cuLaunchKernelEx(&again, function, parameters, extra);
  cuda::driver().cuCtxSynchronize();
}

}  // namespace krnopt::inject
