#include "advise/program/account.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <set>

namespace krnopt::advise {
namespace {

constexpr std::size_t kMostKernelEntries = 8;
constexpr double kSmallestKernelEntry = 0.01;
constexpr std::size_t kMostBars = 6000;

std::optional<Location> line_of(const Study& study, const Spent& spent) {
  const std::vector<Id> sites = study.heaviest_sites(spent);
  return sites.empty() ? std::nullopt : study.run.places[sites[0]].location;
}

template <class Test>
std::string explaining_rule(const Causes& causes, const std::vector<Finding>& findings, const Test& explains) {
  for (const Finding& finding : findings) {
    const auto cause = std::ranges::find(causes, finding.rule, &Cause::name);
    if (cause != causes.end() && explains(*cause)) return finding.rule;
  }
  return "";
}

// A library's kernels that do the same thing are one entry.
struct KernelGroup {
  std::string label;
  Spent spent;
  std::set<const KernelKind*> kernels;
};

std::vector<KernelGroup> kernel_groups(const Parts& parts) {
  std::map<std::string, KernelGroup> by_label;
  for (const auto& [kernel, spent] : parts.by_kernel) {
    KernelGroup& group = by_label[kernel->label];
    group.label = kernel->label;
    group.kernels.insert(kernel);
    group.spent.us += spent.us;
    for (const auto& [site, us] : spent.by_site) group.spent.by_site[site] += us;
  }
  std::vector<KernelGroup> groups;
  groups.reserve(by_label.size());
  for (auto& [label, group] : by_label) groups.push_back(std::move(group));
  std::ranges::stable_sort(groups, std::greater{}, [](const KernelGroup& group) { return group.spent.us; });
  return groups;
}

std::string own_rule(const Advice& advice, const std::string& label) {
  for (const KernelAdvice& one : advice.kernels) {
    if (one.kernel.name == label && one.judgement.verdict == KernelVerdict::improvable)
      return one.judgement.findings.front().rule;
  }
  return "";
}

void add_bars(const Study& study, const Step& step, std::vector<StepView::Bar>& bars) {
  const Run& run = study.run;
  const std::int64_t origin = run.orders[step.begin].call.start;
  std::int64_t end = origin;
  const auto add = [&](std::string lane, const std::string& name, Part part, const auto& event, Id site) {
    if (bars.size() == kMostBars) return;
    bars.push_back({std::move(lane), name, part, static_cast<double>(event.start - origin) / 1000,
                    profile::microseconds(event), run.places[site].location, run.places[site].operation});
  };
  for (const Order& order : std::span{run.orders}.subspan(step.begin, step.end - step.begin)) {
    const profile::Call& call = order.call;
    if (call.name != 0)
      add(fmt::format("thread {}", call.thread), run.timeline.text(call.name), part_of(call.kind), call, order.site);
    end = std::max(end, call.end);
    for (const Task& task : run.tasks_of(order)) {
      const std::string name = task.kernel != nullptr
                                   ? task.kernel->label
                                   : fmt::format("{}: {} bytes", to_string(part_of(task)), task.work->size);
      add(fmt::format("GPU {} stream {}", task.work->device, task.work->stream), name, part_of(task), *task.work,
          task.site);
    }
  }
  for (const profile::Span& range : run.timeline.ranges) {
    if (range.start >= origin && range.start < end && run.timeline.text(range.name) != profile::kStepRange)
      add("ranges", run.timeline.text(range.name), Part::host, range, 0);
  }
}

}  // namespace

Account step_account(const Study& study, const Causes& causes, const Advice& advice,
                     const std::vector<Finding>& findings) {
  const Parts& parts = study.parts;
  Account account;
  double others_us = 0;
  std::size_t others = 0;
  for (const KernelGroup& group : kernel_groups(parts)) {
    if (account.size() == kMostKernelEntries ||
        (!account.empty() && group.spent.us < kSmallestKernelEntry * parts.step_us)) {
      others_us += group.spent.us;
      others += group.kernels.size();
      continue;
    }
    const std::string rule = explaining_rule(causes, findings, [&](const Cause& cause) {
      return std::ranges::any_of(group.kernels,
                                 [&](const KernelKind* kernel) { return cause.kernels.contains(kernel); });
    });
    account.push_back({"kernel: " + group.label, group.spent.us, line_of(study, group.spent),
                       rule.empty() ? own_rule(advice, group.label) : rule});
  }
  if (others > 0) account.push_back({fmt::format("kernels: {} other{}", others, others == 1 ? "" : "s"), others_us});
  for (const auto& entry : parts.by_part) {
    if (entry.first == Part::kernels || entry.second.us <= 0) continue;
    const std::string rule =
        explaining_rule(causes, findings, [&](const Cause& cause) { return cause.parts.contains(entry.first); });
    account.push_back({to_string(entry.first), entry.second.us, line_of(study, entry.second), rule});
  }
  double sum_us = 0;
  for (const AccountEntry& entry : account) sum_us += entry.share;
  for (AccountEntry& entry : account) entry.share /= sum_us;
  std::ranges::stable_sort(account, std::greater{}, &AccountEntry::share);
  return account;
}

StepView view_step(const Study& study) {
  const std::vector<Step>& steady = study.steps.steady;
  StepView view{.steps = study.replay.loops ? steady.size() : 0,
                .busy_share = study.parts.busy_us() / study.parts.step_us,
                .is_summary = study.run.is_summary(),
                .rank = study.run.timeline.rank,
                .timeline = &study.run.timeline};
  for (const Beat& beat : study.replay.beats) {
    const Id site = beat.order->call.site;
    if (const auto& line = study.run.places[site].location) view.lines.try_emplace(site, *line);
  }
  for (const Step& step : steady) view.recorded_us += recorded_us(study.run, step) / study.replay.steps;
  // A run with no steps has no other figure, and its own holds our pauses to measure.
  if (!study.replay.loops && study.run.is_capture()) view.recorded_us = study.parts.step_us;
  for (const auto& [kernel, spent] : study.parts.by_kernel)
    view.kernel_shares[kernel->name] += spent.us / study.parts.step_us;
  if (!view.is_summary) add_bars(study, steady[steady.size() / 2], view.bars);
  return view;
}

}  // namespace krnopt::advise
