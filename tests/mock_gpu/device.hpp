#pragma once

#include <cuda.h>

#include <map>
#include <span>
#include <string>

#include "mock_gpu/machine.hpp"

// The mock's memory is the host's, and its kernels are C++ functions that run one thread after another.
namespace mock {

struct Index {
  unsigned x = 0;
  unsigned y = 0;
  unsigned z = 0;
};

// Of the thread that is running.
struct Position {
  Index thread;
  Index block;
  Index block_size;
  Index grid_size;
};

Position& position();

// By mangled name. Every module has them all.
std::map<std::string, Kernel>& kernels();
std::map<std::string, std::span<char>>& variables();

// A kernel throws this to fault.
struct Trap {};

// Runs the blocks in another order each time, as a GPU may.
void run_body(const Kernel& kernel, const CUlaunchConfig& config, void** arguments);
// An error from the first fault on.
CUresult context_status();
// The target of the last copy from the host, until something waits for it.
inline CUdeviceptr& unfinished_copy() {
  thread_local CUdeviceptr target = 0;
  return target;
}

}  // namespace mock
