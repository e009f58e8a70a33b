#include <fmt/format.h>
#include <unistd.h>

#include <chrono>
#include <condition_variable>
#include <memory>
#include <mutex>
#include <thread>
#include <utility>

#include "base/encoding.hpp"
#include "cli/command.hpp"

namespace krnopt::cli {
namespace {

using namespace std::chrono_literals;

// Draws from its own thread, so that one long step, such as a compile, still shows signs of life.
class Meter {
 public:
  explicit Meter(bool redraws) : redraws_{redraws} {}

  void update(std::string_view step, std::size_t done, std::size_t total) {
    const std::scoped_lock lock{mutex_};
    line_ = fmt::format("{:.44}", printable(step));
    if (total == 0) return;
    constexpr std::size_t kCells = 16;
    const std::string filled(kCells * std::min(done, total) / total, '#');
    line_ = fmt::format("[{:<{}}] {}/{} {}", filled, kCells, done, total, line_);
  }

 private:
  void draw_until(const std::stop_token& stop) {
    std::unique_lock lock{mutex_};
    std::string shown;
    for (auto pause = redraws_ ? 1000ms : 2000ms;; pause = redraws_ ? 100ms : 5000ms) {
      wake_.wait_for(lock, stop, pause, [] { return false; });
      if (stop.stop_requested()) break;
      if (line_ == shown) continue;
      shown = line_;
      fmt::print(stderr, "{}{}{}", redraws_ ? "\r\x1b[K" : "krnopt: ", shown, redraws_ ? "" : "\n");
    }
    if (redraws_ && !shown.empty()) fmt::print(stderr, "\r\x1b[K");
  }

  const bool redraws_;
  std::mutex mutex_;
  std::condition_variable_any wake_;
  std::string line_;
  std::jthread painter_{[this](const std::stop_token& stop) { draw_until(stop); }};
};

Progress drawn_by(std::shared_ptr<Meter> meter) {
  return [meter = std::move(meter)](std::string_view step, std::size_t done, std::size_t total) {
    meter->update(step, done, total);
  };
}

}  // namespace

Progress progress_meter() { return drawn_by(std::make_shared<Meter>(::isatty(STDERR_FILENO) != 0)); }
Progress progress_lines() { return drawn_by(std::make_shared<Meter>(false)); }

}  // namespace krnopt::cli
