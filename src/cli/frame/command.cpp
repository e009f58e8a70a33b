#include "cli/command.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cerrno>
#include <cstdio>
#include <cstring>

#include "base/encoding.hpp"
#include "base/text.hpp"

namespace krnopt::cli {
namespace {

std::vector<Command>& registry() {
  static std::vector<Command> all;
  return all;
}

void write_stdout(std::string_view text) {
  if (std::fwrite(text.data(), 1, text.size(), stdout) != text.size() || std::fflush(stdout) != 0) {
    throw MachineError{fmt::format("cannot write the output: {}", std::strerror(errno)),
                       "check where it is redirected to"};
  }
}

template <class Number>
Number checked(std::optional<Number> value, std::string_view option, std::string_view given, std::string_view kind) {
  if (value && *value >= 0) return *value;
  throw InputError{fmt::format("--{} cannot be '{}'", option, given), fmt::format("pass {}, 0 or more", kind)};
}

}  // namespace

Registration::Registration(Command command) {
  auto& all = registry();
  const auto place = std::ranges::upper_bound(all, command.name, {}, &Command::name);
  all.insert(place, std::move(command));
}

const std::vector<Command>& commands() { return registry(); }

const Command* find_command(const std::vector<std::string>& words) {
  if (words.empty()) return nullptr;
  for (const auto& command : commands()) {
    if (command.name == words[0] || (words.size() > 1 && command.name == words[0] + " " + words[1])) return &command;
  }
  return nullptr;
}

std::vector<std::string> Invocation::texts(std::string_view option) const {
  const auto found = options.find(option);
  return found == options.end() ? std::vector<std::string>{} : found->second;
}

std::optional<std::string> Invocation::text(std::string_view option) const {
  const auto values = texts(option);
  return values.empty() ? std::nullopt : std::optional{values.back()};
}

std::optional<long long> Invocation::integer(std::string_view option) const {
  const auto given = text(option);
  if (!given) return std::nullopt;
  return checked(parse_integer(*given), option, *given, "a whole number");
}

std::optional<double> Invocation::number(std::string_view option) const {
  const auto given = text(option);
  if (!given) return std::nullopt;
  return checked(parse_number(*given), option, *given, "a number");
}

void Invocation::print(std::string_view text) const { write_stdout(report::for_terminal(text, style)); }

void Invocation::print_json(const Json& document, int indent) const {
  write_stdout(dump_json(document, indent) + "\n");
}

void warn(std::string_view message) { fmt::print(stderr, "krnopt: {}\n", printable(message)); }

}  // namespace krnopt::cli
