#pragma once

#include <vector>

#include "advise/account/steps.hpp"

// Work whose result is known already, because it is the same each time.
namespace krnopt::advise {

// The floating-point steps that give every thread of the grid the same result.
std::vector<int> uniform_steps(const CodeSteps& steps);
// Those that give every thread of a block the same result.
std::vector<int> block_uniform_steps(const CodeSteps& steps);
// Those that give a thread the same result in every round of their loop.
std::vector<int> invariant_steps(const CodeSteps& steps);
// The branches that go the same way in every round of their loop.
std::vector<int> invariant_branches(const CodeSteps& steps);
// The products by wgmma that every warpgroup of a block makes from the same two tiles of shared memory.
std::vector<int> repeated_products(const CodeSteps& steps);

// The steps that multiply what their loop carries round by itself, or take a special function of it. Unlike a sum, such
// a recurrence cannot be split into parts.
std::vector<int> nonlinear_steps(const CodeSteps& steps);
// The steps before the first barrier with which every block puts the same into its shared memory.
std::vector<int> setup_steps(const CodeSteps& steps);
bool is_same_in_every_block(const CodeSteps& steps, int at);
// The integer steps that touch no data: they work out addresses, test bounds and count rounds.
std::vector<int> indexing_steps(const CodeSteps& steps);

}  // namespace krnopt::advise
