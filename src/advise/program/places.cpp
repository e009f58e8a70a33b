#include "advise/program/places.hpp"

#include <vector>

#include "advise/program/libraries.hpp"
#include "base/demangle.hpp"
#include "base/text.hpp"
#include "code/names.hpp"
#include "code/source_lines.hpp"
#include "profile/timeline/symbols.hpp"

namespace krnopt::advise {
namespace {

bool is_python_file(const std::string& file) {
  return file.ends_with(".py") || file.starts_with('<') || !contains(file, ".");
}

bool is_users(const profile::Frame& frame, const std::string& file, const std::string& function) {
  if (file.empty()) return false;
  if (frame.offset != 0) return !profile::is_library_binary(file) && !is_library_function(demangle(function));
  if (is_python_file(file)) return !is_library_file(file);
  // addr2line gives an inlined lambda the name of the function that took it in, such as std::function's.
  const std::string name = demangle(function);
  const bool is_lambda = name.starts_with("std::") && contains(name, "{lambda");
  return !code::is_library_path(file) && !contains(file, "tmpxft_") && (is_lambda || !is_library_function(name));
}

// These call the user's code back, which is then part of them.
bool outlasts_callbacks(const std::string& activity) { return activity == "compiling" || activity == "loading"; }

}  // namespace

const Place& Places::operator[](profile::Id site) const {
  std::vector<profile::Id> unknown;
  for (profile::Id id = site; !known_.contains(id); id = timeline_->frames[id].caller) unknown.push_back(id);
  for (auto id = unknown.rbegin(); id != unknown.rend(); ++id) {
    const profile::Frame& frame = timeline_->frames[*id];
    const profile::Frame& caller = timeline_->frames[frame.caller];
    // nvcc makes a host function with the kernel's name and line, which only calls a stub. The launch is its caller.
    const std::string& function = timeline_->text(frame.function);
    const std::string& calling = timeline_->text(caller.function);
    const bool is_stub = contains(function, "__device_stub") && !calling.empty() &&
                         !contains(calling, "__device_stub") && contains(function, code::base_name(calling));
    const Place& outer = known_.at(is_stub ? caller.caller : frame.caller);
    Place place = inside(outer, frame);
    if (!outer.is_operator || !place.is_operator) place.statement = *id;
    known_[*id] = std::move(place);
  }
  return known_.at(site);
}

void Places::set_location(profile::Id site, Location location) {
  Place place = (*this)[site];
  place.location = std::move(location);
  known_[site] = std::move(place);
}

void Places::set_activity(profile::Id site, std::string activity) {
  Place place = (*this)[site];
  place.activity = std::move(activity);
  known_[site] = std::move(place);
}

profile::Id Places::before(profile::Id site) const {
  const auto found = before_.find(site);
  return found != before_.end() ? found->second : site;
}

void Places::set_line_before(profile::Id site, Location location) {
  before_[site] = add({.location = std::move(location)});
}

profile::Id Places::on_line_of(profile::Id line, profile::Id call) {
  if (line == 0 || call == 0) return std::max(line, call);
  if (const auto known = on_lines_.find({line, call}); known != on_lines_.end()) return known->second;
  Place place = (*this)[line];
  const Place& called = (*this)[call];
  place.operation = called.operation;
  place.is_operator = called.is_operator;
  place.statement = called.statement;
  return on_lines_[{line, call}] = add(std::move(place));
}

profile::Id Places::add(Place place) {
  const auto id = static_cast<profile::Id>(timeline_->frames.size()) + added_++;
  known_[id] = std::move(place);
  return id;
}

Place Places::inside(Place caller, const profile::Frame& frame) const {
  const std::string& file = timeline_->text(frame.file);
  const std::string& function = timeline_->text(frame.function);
  const bool is_machine_code = frame.offset != 0 || (!file.empty() && !is_python_file(file));
  Place place = std::move(caller);
  ++place.depth;
  place.has_stack = place.has_stack || !file.empty();
  if (is_users(frame, file, function)) {
    if (frame.line > 0) place.location = {file, static_cast<int>(std::min<std::uint32_t>(frame.line, INT32_MAX))};
    place.lacks_line = frame.offset != 0;
    place.function = is_machine_code ? code::base_name(function) : function;
    place.operation.clear();
    place.is_operator = place.in_framework = false;
    if (!outlasts_callbacks(place.activity)) place.activity.clear();
    return place;
  }
  if (const std::string activity = activity_of(file, function);
      !activity.empty() && !outlasts_callbacks(place.activity)) {
    place.activity = activity;
  }
  place.in_framework = place.in_framework || !framework_of(file).empty();
  if (file.empty() && !place.is_operator && !function.starts_with("autograd::")) {
    place.operation = function;
    place.is_operator = function.starts_with(protocol::kOperatorPrefix);  // Of named ranges, the innermost says most.
  } else if (place.operation.empty() && !file.empty() &&
             !is_wrapper(function.starts_with("_Z") ? "mangled" : function)) {
    place.operation = is_machine_code ? code::base_name(function) : function;
  }
  return place;
}

}  // namespace krnopt::advise
