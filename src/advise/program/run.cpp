#include "advise/program/run.hpp"

#include <algorithm>
#include <unordered_set>
#include <utility>

#include "advise/program/lines/backward.hpp"

namespace krnopt::advise {
namespace {

using profile::Call;
using profile::Work;

// From a launch to its kernel's start on an idle GPU.
constexpr std::int64_t kUsualLatencyNs = 5000;
// A sample says where the user's thread was for about this long after it.
constexpr std::int64_t kSampleReachNs = 2'000'000;

// A union of intervals, which are added in the order of their starts.
class Cover {
 public:
  void add(std::int64_t start, std::int64_t end) {
    if (pieces_.empty() || start > pieces_.back().end) {
      pieces_.push_back({start, end, pieces_.empty() ? 0 : up_to(start)});
    } else {
      pieces_.back().end = std::max(pieces_.back().end, end);
    }
  }
  [[nodiscard]] std::int64_t end() const { return pieces_.empty() ? 0 : pieces_.back().end; }
  [[nodiscard]] std::int64_t within(std::int64_t start, std::int64_t end) const { return up_to(end) - up_to(start); }

 private:
  struct Piece {
    std::int64_t start;
    std::int64_t end;
    std::int64_t before;
  };

  [[nodiscard]] std::int64_t up_to(std::int64_t time) const {
    const auto after =
        std::partition_point(pieces_.begin(), pieces_.end(), [&](const Piece& one) { return one.start < time; });
    if (after == pieces_.begin()) return 0;
    const Piece& piece = *std::prev(after);
    return piece.before + std::min(time, piece.end) - piece.start;
  }

  std::vector<Piece> pieces_;
};

int precedence(const Task& task) {
  return task.kernel == nullptr ? 2 : task.kernel->role == Role::communication ? 1 : 0;
}

double in_us(std::int64_t nanoseconds) { return static_cast<double>(nanoseconds) / 1000; }

// The tasks are in the order of their starts.
void share_out_time(std::vector<Task>& tasks, const Cover& paging) {
  Cover earlier_ranks;
  for (int rank = 0; rank <= 2; ++rank) {
    Cover so_far;
    std::int64_t rank_end = 0;
    for (Task& task : tasks) {
      const Work& work = *task.work;
      if (precedence(task) > rank) continue;
      if (rank == 2 && so_far.end() != 0)
        task.idle_before_us = in_us(std::max<std::int64_t>(work.start - so_far.end(), 0));
      so_far.add(work.start, work.end);
      if (precedence(task) < rank || work.end <= rank_end) continue;
      const std::int64_t from = std::max(work.start, std::exchange(rank_end, work.end));
      task.exposed_us = in_us(work.end - from - earlier_ranks.within(from, work.end));
      if (rank == 0) task.paging_us = in_us(paging.within(from, work.end));
    }
    earlier_ranks = std::move(so_far);
  }
}

// A thread that only waits holds no one up, and a launch into a graph starts nothing.
std::vector<Call> calls_that_matter(const profile::Timeline& timeline) {
  std::unordered_set<std::uint32_t> asking;
  for (const Call& call : timeline.calls) {
    if (call.kind != CallKind::wait) asking.insert(call.thread);
  }
  std::vector<Call> calls;
  for (const Call& call : timeline.calls) {
    if (call.kind != CallKind::captured && (call.site != 0 || asking.contains(call.thread))) calls.push_back(call);
  }
  return calls;
}

// A profiler that starts in mid-run sees the work that was queued before it, and not the calls. Its waits are for
// that work too.
std::vector<Call> calls_of_backlog(const profile::Timeline& timeline) {
  if (timeline.origin == profile::Timeline::Origin::capture) return {};  // There, such work is krnopt's own.
  const std::uint32_t first_seen = std::ranges::min(timeline.calls, {}, [](const Call& call) {
                                     return call.correlation != 0 ? call.correlation : UINT32_MAX;
                                   }).correlation;
  std::int64_t time = std::min(timeline.calls.front().start, timeline.work.front().start);
  if (!timeline.ranges.empty()) time = std::min(time, timeline.ranges.front().start);
  std::vector<Call> calls;
  for (const Work& work : timeline.work) {
    if (work.correlation != 0 && work.correlation < first_seen)
      calls.push_back({.start = time - 1, .end = time - 1, .correlation = work.correlation});
  }
  return calls;
}

// For a file that has no calls. Work that followed other work closely had been queued with it.
std::vector<Call> supposed_calls(const std::vector<Task>& tasks) {
  std::vector<Call> calls;
  for (const Task& task : tasks) {
    const bool queued = !calls.empty() && task.idle_before_us < in_us(kUsualLatencyNs);
    const std::int64_t time = queued ? calls.back().start : task.work->start - kUsualLatencyNs;
    calls.push_back({.start = time, .end = time, .kind = task.kernel != nullptr ? CallKind::launch : CallKind::copy});
  }
  return calls;
}

}  // namespace

Run::Run(const profile::Timeline& recorded) : timeline{recorded}, places{recorded} {
  std::unordered_set<std::uint32_t> asked;
  for (const Call& call : timeline.calls) asked.insert(call.correlation);
  const auto was_asked = [&](const Work& work) { return work.correlation != 0 && asked.contains(work.correlation); };
  const bool has_calls = std::ranges::any_of(timeline.work, was_asked);
  std::vector<Call> calls = has_calls ? calls_of_backlog(timeline) : std::vector<Call>{};
  for (const Call& call : calls) asked.insert(call.correlation);

  std::vector<Task> loose;
  Cover paged;
  for (const Work& work : timeline.work) {
    if (is_paging(work.kind)) {
      paging.push_back(&work);
      paged.add(work.start, work.end);
    } else if (!has_calls || was_asked(work)) {
      loose.push_back({.work = &work, .kernel = kind_of(work)});
    }
  }
  if (is_summary()) {
    for (Task& task : loose) task.exposed_us = profile::microseconds(*task.work);
  } else {
    share_out_time(loose, paged);
  }
  if (has_calls) {
    std::ranges::copy(calls_that_matter(timeline), std::back_inserter(calls));
    join(calls, std::move(loose));
    place_graph_nodes();
    if (is_capture()) place_backward_calls(*this);
  } else {
    for (const Call& call : supposed_calls(loose)) orders.push_back({call, 0, orders.size(), orders.size() + 1});
    tasks = std::move(loose);
  }
  for (std::int64_t all_done = 0; Task & task : tasks) task.all_done = all_done = std::max(all_done, task.work->end);
}

const KernelKind* Run::kind_of(const Work& work) {
  if (work.kind != WorkKind::kernel) return nullptr;
  const auto [known, is_new] = kinds_.try_emplace(work.name);
  if (is_new) known->second = kind_of_kernel(timeline.text(work.name));
  return &known->second;
}

std::span<const profile::Span> Run::samples_in(std::int64_t from, std::int64_t to) const {
  const auto& all = timeline.samples;
  const auto last = std::partition_point(all.begin(), all.end(), [&](const auto& one) { return one.start < to; });
  return {std::partition_point(all.begin(), last, [&](const auto& one) { return one.end <= from; }), last};
}

// Where the user's thread was next seen: in a sample, unless it made a call before that.
std::optional<Id> Run::site_near(const Call& call, std::span<const Call> later) const {
  constexpr std::size_t kMostCallsSearched = 8;
  const auto near = samples_in(call.start, call.start + kSampleReachNs);
  if (near.empty()) return std::nullopt;
  for (const Call& next : later.first(std::min(later.size(), kMostCallsSearched))) {
    if (next.start < near.front().start && places[next.site].location) return next.site;
  }
  return near.front().site;
}

void Run::join(const std::vector<Call>& calls, std::vector<Task> loose) {
  std::stable_sort(loose.begin(), loose.end(),
                   [](const Task& a, const Task& b) { return a.work->correlation < b.work->correlation; });
  std::vector<bool> taken(loose.size());
  Id last_site = 0;
  std::uint32_t last_thread = 0;
  for (const Call& call : calls) {
    const std::span later{&call + 1, calls.data() + calls.size()};
    Order order{.call = call, .site = call.site, .first_task = tasks.size()};
    // The user's thread stays in backward() for as long as autograd's thread makes calls.
    const bool differentiates = call.thread != last_thread && places[last_site].activity == "differentiating";
    const Place& own = places[call.site];
    if (is_capture() ? own.location || (own.has_stack && !differentiates) : call.site != 0) {
      last_site = call.site;
      last_thread = call.thread;
    } else {
      order.site =
          places.on_line_of(differentiates ? last_site : site_near(call, later).value_or(last_site), call.site);
    }
    const auto before = [&](const Task& task) { return task.work->correlation < call.correlation; };
    std::size_t at = std::partition_point(loose.begin(), loose.end(), before) - loose.begin();
    for (; at < loose.size() && loose[at].work->correlation == call.correlation && !taken[at]; ++at) {
      taken[at] = true;
      tasks.push_back(loose[at]);
      tasks.back().site = order.site;
    }
    order.end_task = tasks.size();
    orders.push_back(order);
  }
}

// A graph's kernel is matched by its name, and its turn among those of that name, to a launch that was captured.
void Run::place_graph_nodes() {
  std::unordered_map<Id, std::vector<Id>> captured;
  for (const Call& call : timeline.calls) {
    if (call.kind == CallKind::captured && call.site != 0) captured[call.detail].push_back(call.site);
  }
  for (const Order& order : orders) {
    if (order.call.kind != CallKind::graph_launch) continue;
    std::unordered_map<Id, std::size_t> turns;
    for (std::size_t at = order.first_task; at < order.end_task; ++at) {
      const auto sites = captured.find(tasks[at].work->name);
      if (sites != captured.end()) tasks[at].site = sites->second[turns[sites->first]++ % sites->second.size()];
    }
  }
}

}  // namespace krnopt::advise
