#pragma once

#include <yaml-cpp/yaml.h>

#include <initializer_list>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "base/files.hpp"

namespace krnopt {

// A place in a YAML file. Every accessor throws an InputError with the file and line when the value has the
// wrong kind. An absent value is an empty list or map, and an error as a text or number.
class Yaml {
 public:
  // Refuses more than 256 KiB, and more than a million values once aliases are expanded.
  static Yaml load(const fs::path& file);
  static Yaml parse(const std::string& text, const std::string& source);

  Yaml(const Yaml&) = default;
  Yaml& operator=(const Yaml&) = delete;  // Assigning a YAML::Node would overwrite the document.

  explicit operator bool() const { return node_.IsDefined() && !node_.IsNull(); }
  [[nodiscard]] bool is_map() const { return *this && node_.IsMap(); }
  [[nodiscard]] bool is_list() const { return *this && node_.IsSequence(); }
  Yaml operator[](const std::string& key) const;

  [[nodiscard]] std::string text() const;
  [[nodiscard]] double number() const;
  [[nodiscard]] bool flag() const;
  [[nodiscard]] std::string text_or(std::string fallback) const { return *this ? text() : std::move(fallback); }
  [[nodiscard]] double number_or(double fallback) const { return *this ? number() : fallback; }
  [[nodiscard]] bool flag_or(bool fallback) const { return *this ? flag() : fallback; }
  // A single value counts as a list of one.
  [[nodiscard]] std::vector<Yaml> items() const;
  [[nodiscard]] std::vector<std::string> texts() const;
  [[nodiscard]] std::vector<std::pair<std::string, Yaml>> entries() const;

  // Rejects other keys, with the nearest names.
  void allow_keys(const std::vector<std::string>& keys) const;
  // Rejects a file whose `version` is absent or newer than this program.
  void require_version(int newest) const;

  [[nodiscard]] const std::string& source() const { return source_; }
  [[nodiscard]] int line() const { return line_; }
  [[noreturn]] void fail(std::string_view cause, std::string next_step = "correct that line") const;

 private:
  Yaml(const YAML::Node& node, std::string source, std::string key, int parent_line);

  YAML::Node node_;
  std::string source_;
  std::string key_;
  int line_;
};

}  // namespace krnopt
