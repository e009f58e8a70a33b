#pragma once

#include <string>
#include <vector>

#include "evidence/finding.hpp"

// Which edits answer which rule, as rules/edits.yaml says.
namespace krnopt::fix {

// Their names, the likeliest first.
std::vector<std::string> edits_answering(const std::string& rule);
// The ids of all the rules that have any.
std::vector<std::string> answered_rules();
// The ids by which the findings ask for edits, in their order.
std::vector<std::string> rules_of(const std::vector<Finding>& findings);
bool answers(const std::string& edit, const Finding& finding);

}  // namespace krnopt::fix
