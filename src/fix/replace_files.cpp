// A kernel must not be left edited without its launch. All the new files are written beside the old ones first, and a
// child in a session of its own then renames them, so that a kill of krnopt or of its process group cannot come
// between.
#include "fix/replace_files.hpp"

#include <sys/wait.h>
#include <unistd.h>

#include <cerrno>
#include <csignal>
#include <cstdio>

#include "base/private_files.hpp"
#include "base/signals.hpp"

namespace krnopt::fix {
namespace {

using StagedCopies = std::map<fs::path, fs::path>;  // By the file that each replaces.

void rename_in_child(const StagedCopies& staged) {
  const pid_t child = ::fork();
  if (child == 0) {
    sigset_t all;
    ::sigfillset(&all);
    ::pthread_sigmask(SIG_SETMASK, &all, nullptr);
    ::setsid();
    for (const auto& [file, copy] : staged) {
      if (std::rename(copy.c_str(), file.c_str()) != 0) break;
    }
    ::_exit(0);
  }
  while (child > 0 && ::waitpid(child, nullptr, 0) < 0 && errno == EINTR) {
  }
}

}  // namespace

void replace_files(const Texts& texts) {
  const DivertedSignals finish_first;
  StagedCopies staged;
  try {
    for (const auto& [file, text] : texts) {
      const fs::path& copy = staged[file] = file.string() + "." + std::to_string(::getpid()) + ".partial";
      write_private_file(copy, text);
      fs::permissions(copy, fs::status(file).permissions());
    }
    rename_in_child(staged);
    // What the child left undone is tried here, which gives its error.
    for (const auto& [file, copy] : staged) {
      if (fs::exists(copy)) fs::rename(copy, file);
    }
  } catch (...) {
    std::error_code absent;
    for (const auto& [file, copy] : staged) fs::remove(copy, absent);
    throw;
  }
}

}  // namespace krnopt::fix
