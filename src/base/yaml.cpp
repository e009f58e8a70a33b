#include "base/yaml.hpp"

#include <fmt/format.h>
#include <yaml-cpp/depthguard.h>

#include <algorithm>

#include "base/error.hpp"
#include "base/text.hpp"

namespace krnopt {
namespace {

constexpr std::size_t kLargestYaml = std::size_t{256} << 10;  // yaml-cpp allocates several blocks for each value.
constexpr long kMostYamlValues = 1'000'000;
constexpr int kDeepestYaml = 100;

bool expands_within_limits(const YAML::Node& node, int depth, long& budget) {
  if (--budget < 0 || depth > kDeepestYaml) return false;
  for (const auto& child : node) {
    if (!expands_within_limits(node.IsMap() ? child.second : YAML::Node{child}, depth + 1, budget)) return false;
  }
  return true;
}

}  // namespace

Yaml::Yaml(const YAML::Node& node, std::string source, std::string key, int parent_line)
    : node_{node},
      source_{std::move(source)},
      key_{std::move(key)},
      line_{*this ? node.Mark().line + 1 : parent_line} {}

Yaml Yaml::load(const fs::path& file) { return parse(read_text_file(file, kLargestYaml), file.string()); }

Yaml Yaml::parse(const std::string& text, const std::string& source) {
  try {
    Yaml document{YAML::Load(text), source, "the document", 1};
    long budget = kMostYamlValues;
    if (!expands_within_limits(document.node_, 0, budget)) {
      document.fail(fmt::format("it expands past the limit of {} values or {} levels", kMostYamlValues, kDeepestYaml),
                    "remove the nested aliases or lists");
    }
    return document;
  } catch (const YAML::DeepRecursion&) {
    throw InputError{fmt::format("{} is past the limit of {} levels of nesting", source, kDeepestYaml),
                     "check that it is the right file"};
  } catch (const YAML::Exception& error) {
    throw InputError{fmt::format("{}:{}: not valid YAML: {}", source, error.mark.line + 1, error.msg),
                     "correct that line; a value with a colon or a brace needs quotes"};
  }
}

Yaml Yaml::operator[](const std::string& key) const {
  if (*this && !is_map()) fail(key_ + " must be a map of keys and values");
  return {*this ? node_[key] : YAML::Node{}, source_, "`" + key + "`", line_};
}

std::string Yaml::text() const {
  if (!*this) fail(key_ + " is missing", "add it");
  if (!node_.IsScalar()) fail(key_ + " must be a single value");
  return node_.Scalar();
}

double Yaml::number() const {
  const auto value = parse_number(text());
  if (!value) fail(fmt::format("{} must be a number, not '{}'", key_, text()));
  return *value;
}

bool Yaml::flag() const {
  bool value = false;
  if (!YAML::convert<bool>::decode(YAML::Node{text()}, value)) fail(key_ + " must be true or false");
  return value;
}

std::vector<Yaml> Yaml::items() const {
  std::vector<Yaml> list;
  if (is_list()) {
    for (const auto& item : node_) list.push_back({item, source_, "an item of " + key_, line_});
  } else if (*this) {
    list.push_back(*this);
  }
  return list;
}

std::vector<std::string> Yaml::texts() const {
  std::vector<std::string> list;
  for (const auto& item : items()) list.push_back(item.text());
  return list;
}

std::vector<std::pair<std::string, Yaml>> Yaml::entries() const {
  std::vector<std::pair<std::string, Yaml>> list;
  if (!*this) return list;
  if (!is_map()) fail(key_ + " must be a map of keys and values");
  for (const auto& entry : node_) {
    const std::string key = Yaml{entry.first, source_, "a key of " + key_, line_}.text();
    list.emplace_back(key, Yaml{entry.second, source_, "`" + key + "`", entry.first.Mark().line + 1});
  }
  return list;
}

void Yaml::allow_keys(const std::vector<std::string>& keys) const {
  for (const auto& [key, value] : entries()) {
    if (std::find(keys.begin(), keys.end(), key) == keys.end()) {
      value.fail(fmt::format("unknown key `{}`", key), suggest_names(key, keys));
    }
  }
}

void Yaml::require_version(int newest) const {
  const Yaml version = (*this)["version"];
  if (version.number() > newest) {
    version.fail(fmt::format("it has version {}, and this krnopt reads up to {}", version.text(), newest),
                 "upgrade krnopt");
  }
}

void Yaml::fail(std::string_view cause, std::string next_step) const {
  throw InputError{fmt::format("{}:{}: {}", source_, line_, cause), std::move(next_step)};
}

}  // namespace krnopt
