#pragma once

#include <span>
#include <unordered_map>
#include <vector>

#include "advise/program/libraries.hpp"
#include "advise/program/places.hpp"
#include "profile/timeline/timeline.hpp"

namespace krnopt::advise {

using profile::CallKind;
using profile::Id;
using profile::quantile;
using profile::WorkKind;

// A kernel, copy or fill, set against all the others.
struct Task {
  const profile::Work* work = nullptr;
  const KernelKind* kernel = nullptr;  // Null for a copy or fill.
  Id site = 0;                         // That of its call, or where its graph captured it.
  double exposed_us = 0;               // Time that it shares goes to a kernel first, then a collective, then a copy.
  double idle_before_us = 0;           // With nothing at all running.
  double paging_us = 0;                // Of a kernel's time, what it stood waiting for managed memory.
  std::int64_t all_done = 0;           // When it and all the tasks asked for before it had ended.
};

// A call, and the tasks that it asked for.
struct Order {
  profile::Call call;
  Id site = 0;  // A helper thread's call borrows the line that the user's thread was on, or that of the forward pass.
  std::size_t first_task = 0;
  std::size_t end_task = 0;

  [[nodiscard]] bool borrows_site() const { return site != call.site; }
};

// A timeline with its calls and its GPU work joined, in the order of the calls. All of a process's GPUs count as one.
class Run {
 public:
  explicit Run(const profile::Timeline& recorded);
  Run(const Run&) = delete;
  Run& operator=(const Run&) = delete;

  [[nodiscard]] std::span<const Task> tasks_of(const Order& order) const {
    return std::span{tasks}.subspan(order.first_task, order.end_task - order.first_task);
  }
  [[nodiscard]] bool is_capture() const { return timeline.origin == profile::Timeline::Origin::capture; }
  [[nodiscard]] bool is_summary() const { return timeline.origin == profile::Timeline::Origin::summary; }
  // The samples that overlap a stretch of time.
  [[nodiscard]] std::span<const profile::Span> samples_in(std::int64_t from, std::int64_t to) const;

  const profile::Timeline& timeline;
  Places places;
  std::vector<Order> orders;
  std::vector<Task> tasks;
  std::vector<const profile::Work*> paging;  // The events of managed memory, which no call asks for.

 private:
  const KernelKind* kind_of(const profile::Work& work);
  [[nodiscard]] std::optional<Id> site_near(const profile::Call& call, std::span<const profile::Call> later) const;
  void join(const std::vector<profile::Call>& calls, std::vector<Task> loose);
  void place_graph_nodes();

  std::unordered_map<Id, KernelKind> kinds_;
};

}  // namespace krnopt::advise
