#include "cli/frame/help.hpp"

#include <fmt/format.h>

#include "cli/frame/parse.hpp"

namespace krnopt::cli {

std::string overview_help(std::string_view prefix, const report::Style& style) {
  std::string text =
      "krnopt says what holds a CUDA kernel back and what to change, then proves it.\n\n"
      "Usage: krnopt COMMAND [OPTIONS]\n\nCommands:\n";
  for (const auto& command : commands()) {
    if (command.name.starts_with(prefix)) {
      text += report::wrap(fmt::format("  {:<12}", command.name), command.summary, style);
    }
  }
  return text + "\nExample:\n  krnopt advise kernel.cu --gpu h100\n\n`krnopt COMMAND --help` says more.\n";
}

std::string option_help(const Option& option) { return option.help + (option.repeats ? " (repeatable)" : ""); }

std::string command_help(const Command& command, const report::Style& style) {
  std::string text = report::wrap("", command.summary + ".", style);
  text += fmt::format("\nUsage: krnopt {} {}\n\nOptions:\n", command.name, command.usage);
  for (const auto& option : all_options(command)) {
    const std::string lead = fmt::format("  {:<24} ", option_spelling(option) + " " + option.value);
    text += report::wrap(lead, option_help(option), style);
  }
  text += command.examples.size() == 1 ? "\nExample:\n" : "\nExamples:\n";
  for (const auto& example : command.examples) text += fmt::format("  {}\n", example);
  return text;
}

}  // namespace krnopt::cli
