#include "profile/launch/spool_folder.hpp"

#include <fcntl.h>
#include <fmt/format.h>

#include <algorithm>
#include <cstring>
#include <utility>

#include "base/descriptor.hpp"
#include "base/error.hpp"
#include "base/signals.hpp"
#include "code/formats/cubin.hpp"
#include "code/kernel_filter.hpp"
#include "cuda/error.hpp"
#include "protocol/codec.hpp"

namespace krnopt::profile {
namespace {

constexpr std::size_t kFunctionsWithCode = 16;
constexpr std::size_t kMostKeptCubinBytes = 128 * kMiB;
constexpr int kFewestRegisters = 16;  // That a launch is reported to have.

constexpr std::size_t kReserveBytes = 2 * kMiB;  // Twice the record of a program with a thousand kinds of launch.

void remove_spool(const fs::path& folder) {
  std::error_code ignored;  // A leftover folder is no reason to fail the command.
  fs::remove_all(folder, ignored);
}

// The cubins of the spool, read when first needed.
class SpooledCubins {
 public:
  explicit SpooledCubins(fs::path folder) : folder_{std::move(folder)} {}

  const std::string& bytes(const std::string& key) {
    const auto [entry, is_new] = read_.try_emplace(key);
    const fs::path file = folder_ / (key + protocol::kCubinExtension);
    if (std::error_code absent; is_new && fs::file_size(file, absent) <= kMostKeptCubinBytes) {
      entry->second = read_file(file, kMostKeptCubinBytes);
    }
    return entry->second;
  }

  // Several may have a kernel of one name. Where they differ and nothing tells which ran, no code is better than
  // another kernel's.
  std::string key_for(const protocol::Process& process, const protocol::Kernel& kernel) {
    const std::string section = ".text." + kernel.name + '\0';
    std::vector<std::string> keys;
    for (const std::string& key : process.cubins) {
      const std::string& cubin = bytes(key);
      if (memmem(cubin.data(), cubin.size(), section.data(), section.size()) != nullptr) keys.push_back(key);
    }
    if (keys.size() < 2) return keys.empty() ? "" : keys.front();
    std::map<std::size_t, std::string> by_code;
    std::map<std::size_t, std::string> fitting;
    for (const std::string& key : keys) {
      for (const code::CubinKernel& one : kernels_in(key)) {
        if (one.symbol != kernel.name) continue;
        by_code[one.code_hash] = key;
        if (std::cmp_equal(std::max(one.registers, kFewestRegisters), kernel.resources.registers))
          fitting[one.code_hash] = key;
      }
    }
    const auto& left = fitting.empty() ? by_code : fitting;
    return left.size() == 1 ? left.begin()->second : "";
  }

 private:
  std::vector<code::CubinKernel> kernels_in(const std::string& key) {
    try {
      return code::read_cubin(bytes(key), key).kernels;
    } catch (const InputError&) {  // It could not be analysed either.
      return {};
    }
  }

  fs::path folder_;
  std::map<std::string, std::string> read_;
};

std::set<std::string> names_worth_code(const Capture& capture, const std::string& pattern) {
  const code::KernelFilter filter{pattern};
  std::set<std::string> names;
  for (const Function& function : ranked_functions(capture)) {
    const protocol::Kernel& kernel = *function.kernel;
    const bool heavy = names.size() < kFunctionsWithCode && !kernel.communicates && filter.accepts(kernel.name);
    if (heavy || kernel.measured()) names.insert(kernel.name);
  }
  return names;
}

// The library knows the cubin of a kernel only where the program loaded the module itself.
void find_missing_cubins(protocol::Process& process, const std::set<std::string>& names, SpooledCubins& cubins) {
  std::map<std::string, std::string> keys;
  for (protocol::Kernel& kernel : process.kernels) {
    if (!kernel.cubin.empty() || !names.contains(kernel.name)) continue;
    if (!keys.contains(kernel.name)) keys[kernel.name] = cubins.key_for(process, kernel);
    kernel.cubin = keys[kernel.name];
  }
  process.cubins.clear();
}

}  // namespace

SpoolFolder::SpoolFolder(const std::optional<fs::path>& parent) {
  if (!parent) {
    path_ = temporary_.emplace().path();
    return;
  }
  const auto make = [&] {
    std::string name = fs::absolute(*parent / ".krnopt-spool-XXXXXX");
    if (mkdtemp(name.data()) == nullptr) {
      throw InputError{fmt::format("cannot write in {}: {}", parent->string(), std::strerror(errno)),
                       "name a folder that you may write to"};
    }
    path_ = name;
  };
  undo_on_stop(this, make, [this] { remove_spool(path_); });
}

// Delegates, so that the folder is removed if it cannot be filled.
SpoolFolder::SpoolFolder(const std::optional<fs::path>& parent, protocol::Settings settings) : SpoolFolder{parent} {
  settings_ = std::move(settings);
  write_file_atomically(path_ / protocol::kSettingsFile, protocol::encode(settings_));
  const Descriptor reserve{::open((path_ / protocol::kReserveFile).c_str(), O_WRONLY | O_CREAT | O_CLOEXEC, 0600)};
  if (!reserve || posix_fallocate(reserve.get(), 0, kReserveBytes) != 0) {
    throw MachineError{"the program was not started: " + path_.parent_path().string() + " is full",
                       std::string{cuda::blocker_cure(cuda::Blocker::kDiskFull)}};
  }
}

SpoolFolder::~SpoolFolder() {
  remove_spool(path_);
  forget_undo(this);
}

bool SpoolFolder::ran_full() const { return !fs::exists(path_ / protocol::kReserveFile); }

std::vector<protocol::Process> SpoolFolder::processes() const {
  std::vector<protocol::Process> processes;
  for (const fs::directory_entry& entry : fs::directory_iterator{path_}) {
    if (entry.path().extension() != protocol::kRecordExtension) continue;
    protocol::Process& process = processes.emplace_back(protocol::decode_process(read_file(entry.path())));
    for (protocol::Kernel& kernel : process.kernels) kernel.communicates = settings_.kinds.communicates(kernel.name);
  }
  std::ranges::sort(processes, {}, [](const auto& one) { return std::tie(one.rank, one.host, one.pid); });
  return processes;
}

void SpoolFolder::add_cubins(Capture& capture) const {
  const std::set<std::string> names = names_worth_code(capture, settings_.kernel_pattern);
  SpooledCubins cubins{path_};
  for (protocol::Process& process : capture.processes) find_missing_cubins(process, names, cubins);

  std::size_t kept_bytes = 0;
  for (const Function& function : ranked_functions(capture)) {
    const std::string& key = function.kernel->cubin;
    if (key.empty() || !names.contains(function.kernel->name) || capture.cubins.contains(key)) continue;
    const std::string& cubin = cubins.bytes(key);
    if (cubin.empty() || kept_bytes + cubin.size() > kMostKeptCubinBytes) continue;
    kept_bytes += cubin.size();
    capture.cubins[key] = cubin;
  }
}

}  // namespace krnopt::profile
