#pragma once

#include <array>
#include <cstdint>
#include <map>
#include <string>
#include <vector>
#include "protocol/shape.hpp"

// What the injected library learns in one process.
namespace krnopt::protocol {

// Something that could not be collected.
struct Problem {
  std::string blocker;  // A name from gpu::blocker_name.
  std::string message;
  std::string cure;

  bool operator==(const Problem&) const = default;
};

struct Device {
  int ordinal = 0;
  std::string name;
  std::uint64_t memory_bytes = 0;
  std::vector<int> attributes;  // Indexed by CUdevice_attribute; -1 where the driver gave none.
};

struct Resources {
  std::uint32_t registers = 0;
  std::uint32_t static_shared_bytes = 0;
  std::uint32_t local_bytes = 0;
  std::uint32_t shared_carveout_bytes = 0;
  std::uint32_t cluster_blocks = 0;
};

// Of launches that ran with no collector on.
struct Timing {
  std::uint64_t count = 0;
  double mean_us = 0;
  double median_us = 0;
  double noise = 0;    // The interquartile range over the median.
  double gap_us = -1;  // The median idle time of the GPU before a launch; negative where unknown.
};

// Counts of one instruction, by the names that fact::kMeasuredSite lists.
using InstructionCounts = std::map<std::string, std::uint64_t>;

struct Measurement {
  std::uint64_t launch = 0;  // Which launch of the kernel, from 1; 0 for a kernel that was not measured.
  std::string method;        // "replay" or "in-place".
  double launch_us = 0;      // That launch's duration, with no collector on. Set as soon as it is chosen.
  std::uint32_t passes = 0;
  std::uint64_t footprint_bytes = 0;  // Of the allocations that its arguments point into.
  // Of that launch, each as 32-bit words. One that is no size or address is left empty: it may be a key.
  std::vector<std::vector<std::uint32_t>> arguments;
  std::map<std::string, double> counters;
  std::map<std::uint32_t, InstructionCounts> instructions;  // By byte offset in the kernel.
  InstructionCounts callees;                                // Summed over the functions that the kernel calls.
};

// A part of a measurement that is missing.
struct Omission {
  std::string what;  // "hardware counters", "some hardware counters", "stall samples" or "instruction counts".
  std::string why;   // A clause, with the cure where there is one.
};

// The launches of one function with one shape on one device.
struct Kernel {
  std::string name;   // Mangled.
  std::string cubin;  // A key of the capture's cubins; empty where unknown.
  int device = 0;
  Shape shape;
  Resources resources;
  std::uint64_t launches = 0;
  std::uint64_t graph_launches = 0;  // Included in `launches`.
  bool autotuning = false;           // A variant that an autotuner tried and dropped.
  bool communicates = false;         // A collective: its time is mostly spent waiting for other ranks.
  Timing timing;
  Measurement measurement;
  std::string not_measured;       // Why not, for a kernel that got no measurement.
  std::vector<Omission> omitted;  // From the measurement that it got.

  [[nodiscard]] bool measured() const { return measurement.launch != 0; }
  [[nodiscard]] double total_us() const { return timing.mean_us * static_cast<double>(launches); }
};

struct Process {
  std::string host;
  int pid = 0;
  int rank = -1;                // From the launcher's environment; negative without one.
  bool complete = false;        // False if the process was killed or skipped its exit handlers.
  bool budget_limited = false;  // Some launches were passed over for want of time.
  std::string cupti_path;
  unsigned cupti_version = 0;
  std::uint64_t dropped_records = 0;
  double span_us = 0;  // From the first kernel's start to the last one's end, less the profiler's own time.
  std::uint64_t allocated_bytes = 0;  // The peak of the program's live device allocations.
  std::string last_launched;          // The mangled name of the last kernel.
  std::vector<Device> devices;
  std::vector<std::string> cubins;  // In the order of loading.
  std::vector<Kernel> kernels;
  std::vector<Problem> problems;
};

}  // namespace krnopt::protocol
