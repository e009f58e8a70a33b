#pragma once

#include <cuda.h>

#include <cstdint>
#include <string>
#include <vector>

#include "protocol/record.hpp"

namespace krnopt::inject {

// A kernel launch that the program is making. Its pointers are valid until the program's call returns.
struct Launch {
  const char* name = "";  // Mangled.
  CUcontext context = nullptr;
  CUfunction function = nullptr;  // The runtime passes a CUkernel here.
  CUlaunchConfig config{};
  void** parameters = nullptr;
  void** extra = nullptr;
  bool cooperative = false;  // By cuLaunchCooperativeKernel; other launches say so in their attributes.
  bool captured = false;     // Into a graph, so that nothing runs now.
  std::uint32_t correlation = 0;
  CUresult* result = nullptr;  // What the program's call will return. Set once the driver has answered.

  [[nodiscard]] protocol::Shape shape() const;
  // The function in this context, with its code and variables loaded.
  [[nodiscard]] CUfunction loaded_function() const;
  // The bytes of each argument; one entry for all where the program packed them itself. Loads the function.
  [[nodiscard]] std::vector<std::string> arguments() const;
  // Each aligned word of the arguments: any may be a pointer, also inside a struct.
  [[nodiscard]] std::vector<CUdeviceptr> argument_words() const;
  // The arguments with their pointers blanked, which leaves what may set the size of the work.
  [[nodiscard]] std::string scalars() const;
  // Each argument as 32-bit words. Captures are shared, so one that could be a key or a password is left empty.
  [[nodiscard]] std::vector<std::vector<std::uint32_t>> sizes_and_addresses() const;
  // The summed size of the distinct allocations that the arguments point into.
  [[nodiscard]] std::uint64_t footprint_bytes() const;
  // Without those that tie it to its neighbours in the stream.
  [[nodiscard]] std::vector<CUlaunchAttribute> repeatable_attributes() const;
  // Makes the same launch on the default stream, and waits for it. The GPU must be idle.
  void repeat() const;
};

}  // namespace krnopt::inject
