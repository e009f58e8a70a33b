// The source that `fix` edits, and a writer's answer.
#include <array>

#include "fix/patch/diff.hpp"
#include "fix/variants.hpp"
#include "fix/writer/answer.hpp"
#include "fuzz/targets.hpp"

namespace krnopt::fuzz {
namespace {

void fuzz_edits(std::string_view bytes) {
  syntax::Tree tree{std::string{bytes}};
  for (const syntax::Node* function : tree.root().find("function_definition")) {
    std::string reason;
    const fix::Setting setting{fix::function_name(*function).str(), protocol::Shape{{8192, 1, 1}, {256, 1, 1}}, 132};
    const auto kernel = fix::find_kernel(tree, setting, reason);
    if (!kernel) continue;
    for (const fix::Change& change : fix::propose_changes(*kernel, fix::answered_rules())) {
      fix::unified_diff("k.cu", bytes, change.source);
    }
    fix::change_from_answer(*kernel, "// launch: grid.x / 2\n" + std::string{bytes});
  }
}

const std::array kFixTargets{Registration{"edits", fuzz_edits}};

}  // namespace
}  // namespace krnopt::fuzz
