#pragma once

#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "base/files.hpp"
#include "evidence/target.hpp"
#include "evidence/verdict.hpp"

// An experiment's experiment.yaml. docs/extending.md describes the format.
namespace krnopt::verify {

struct SourceFile {
  std::string file;
  std::vector<std::string> flags;

  // It writes the source that is compiled in its place.
  [[nodiscard]] bool is_script() const { return file.ends_with(".py"); }
};

struct VariantSpec {
  std::string name;
  std::string about;
  std::string surface;
  VariantRole role = VariantRole::rung;
};

struct PeerSpec {
  std::string name;
  std::string source;  // Empty for the device-to-device copy.
  std::vector<std::string> libraries;
};

// In a prediction's `to`: the fastest rung after the first.
constexpr std::string_view kBestRung = "best";

struct Prediction {
  enum class Kind { speedup, speedup_below, counter_falls, counter_rises };
  Kind kind = Kind::speedup;
  std::string from;
  std::string to;
  double factor = 1;
  std::string counter;
};

struct BreakEven {
  std::string cost;
  std::string from;
  std::string to;
};

struct Manifest {
  std::string name;
  fs::path folder;
  bool built_in = false;
  std::string title;
  std::string page;
  std::string category;
  std::vector<std::string> runs_on;
  bool never_run = false;
  std::vector<SourceFile> sources;
  std::vector<std::string> axes;
  std::vector<long long> default_shape;
  std::vector<std::string> workloads;
  std::vector<std::string> dtypes;
  std::map<std::string, long long> parameters;
  std::string cache;
  std::string timer;
  std::vector<VariantSpec> variants;
  std::optional<PeerSpec> peer;
  std::vector<Prediction> predictions;
  std::vector<std::string> counters;
  std::optional<BreakEven> break_even;

  [[nodiscard]] std::vector<std::string> variant_names() const;
};

// Throws InputError, with the line, for a manifest that is malformed or names what it does not declare.
Manifest read_manifest(const fs::path& folder);

bool runs_on(const Manifest& manifest, const Target& target);

// The experiments that ship with krnopt, then those in the folders that $KRNOPT_EXPERIMENTS lists.
std::vector<fs::path> experiment_folders();
std::vector<std::string> experiment_names();
// Throws InputError, with the nearest names, for one that is not among them.
Manifest find_experiment(std::string_view name);

// Sizes joined by `x`, each from 1 to 2^40.
std::optional<std::vector<long long>> parse_shape(std::string_view text);
std::string shape_text(const std::vector<long long>& shape);

}  // namespace krnopt::verify
