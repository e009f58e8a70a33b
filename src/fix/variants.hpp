#pragma once

#include <string>
#include <vector>

#include "fix/search.hpp"
#include "fix/sources.hpp"

namespace krnopt::fix {

using Proposer = std::vector<Change> (*)(const Kernel&, const std::vector<std::string>& rules);

// The changes to `text` that answer the rules with these ids. `reason` says why all edits, or most, must decline.
std::vector<Change> changes_for(const std::string& text, const Setting& setting, const std::vector<std::string>& ids,
                                std::string& reason, Proposer propose = propose_changes);

trial::Candidate candidate_of(const Version& version, const Sources& sources, const protocol::Shape& original);

// For `try --source`: one round of the edits and of the compiler's settings in rules/try.yaml, those that answer the
// kernel's findings or else all. Edits are made to a copy of the text.
std::vector<trial::Candidate> variants_for(const trial::Trial& trial, const fs::path& source);

}  // namespace krnopt::fix
