#pragma once

#include "profile/capture/capture.hpp"

namespace krnopt::profile {

// Marks the kernels that ran only on the threads of an autotuner, which the `tuning` kernels of rules/capture.yaml
// give away.
void mark_tuners_kernels(Capture& capture);

}  // namespace krnopt::profile
