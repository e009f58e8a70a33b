#include "base/files.hpp"

#include <fcntl.h>
#include <fmt/format.h>
#include <sys/stat.h>

#include <algorithm>
#include <array>
#include <cerrno>
#include <cstring>
#include <random>

#include "base/descriptor.hpp"
#include "base/encoding.hpp"
#include "base/error.hpp"

namespace krnopt {
namespace {

[[noreturn]] void fail_to_read(const fs::path& path, int code) {
  throw InputError{fmt::format("cannot read {}: {}", path.string(), std::strerror(code)),
                   code == EISDIR ? "pass a file, not a folder" : "check the path and its permissions"};
}

[[noreturn]] void fail_to_write(const fs::path& path, int code) {
  const std::string cause = fmt::format("cannot write {}: {}", path.string(), std::strerror(code));
  if (code == ENOSPC || code == EDQUOT || code == EFBIG) throw MachineError{cause, "free some space and run it again"};
  throw InputError{cause, "name a file in a folder that exists and that you may write to"};
}

bool write_whole(int fd, std::string_view bytes) {
  while (!bytes.empty()) {
    const ssize_t written = ::write(fd, bytes.data(), bytes.size());
    if (written < 0 && errno != EINTR) return false;
    bytes.remove_prefix(std::max<ssize_t>(written, 0));
  }
  return true;
}

}  // namespace

std::string read_file_start(const fs::path& path, std::size_t count) {
  const Descriptor file{::open(path.c_str(), O_RDONLY | O_CLOEXEC)};
  if (!file) fail_to_read(path, errno);
  std::string bytes;
  std::error_code no_size;  // As with a pipe. Only the pages that are written take memory.
  bytes.reserve(std::min<std::uintmax_t>(count, fs::file_size(path, no_size)));
  std::array<char, 65536> buffer;
  while (bytes.size() < count) {
    const ssize_t got = ::read(file.get(), buffer.data(), std::min(buffer.size(), count - bytes.size()));
    if (got == 0) break;
    if (got < 0 && errno != EINTR) fail_to_read(path, errno);
    bytes.append(buffer.data(), std::max<ssize_t>(got, 0));
  }
  return bytes;
}

std::string read_file(const fs::path& path, std::size_t max_bytes) {
  std::error_code unknown;  // A pipe has no size: it is caught while reading.
  if (const auto size = fs::file_size(path, unknown); unknown || size <= max_bytes) {
    if (std::string bytes = read_file_start(path, max_bytes + 1); bytes.size() <= max_bytes) return bytes;
  }
  const std::string limit =
      max_bytes >= kMiB ? fmt::format("{} MiB", max_bytes / kMiB) : fmt::format("{} KiB", max_bytes >> 10);
  throw InputError{fmt::format("{} is larger than the limit of {} for this kind of file", path.string(), limit),
                   "check that it is the right file, or split it"};
}

std::string read_text_file(const fs::path& path, std::size_t max_bytes) {
  return decode_text(read_file(path, max_bytes));
}

void write_file_atomically(const fs::path& path, std::string_view bytes) {
  struct stat existing {};
  const bool exists = ::stat(path.c_str(), &existing) == 0;
  if (exists && !S_ISREG(existing.st_mode)) {  // Renaming over /dev/null or a pipe would replace it.
    const Descriptor device{::open(path.c_str(), O_WRONLY | O_CLOEXEC)};
    if (!device || !write_whole(device.get(), bytes)) fail_to_write(path, errno);
    return;
  }
  const std::string partial = fmt::format("{}.{:08x}.partial", path.string(), std::random_device{}());
  const mode_t mode = exists ? existing.st_mode & 0777 : 0666;
  const Descriptor file{::open(partial.c_str(), O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, mode)};
  if (!file) fail_to_write(path, errno);
  if (!write_whole(file.get(), bytes) || ::fsync(file.get()) != 0 || ::rename(partial.c_str(), path.c_str()) != 0) {
    const int code = errno;
    ::unlink(partial.c_str());
    fail_to_write(path, code);
  }
}

TempDir::TempDir() {
  std::error_code unusable;
  const fs::path parent = fs::temp_directory_path(unusable);
  std::string name = ((unusable ? fs::path{"/tmp"} : parent) / "krnopt-XXXXXX").string();
  if (::mkdtemp(name.data()) == nullptr) {
    throw MachineError{fmt::format("cannot make a temporary folder: {}", std::strerror(errno)),
                       "set TMPDIR to a folder that you may write to"};
  }
  path_ = fs::absolute(name);
}

TempDir::~TempDir() {
  std::error_code ignored;  // A leftover temporary folder is no reason to fail the command.
  fs::remove_all(path_, ignored);
}

}  // namespace krnopt
