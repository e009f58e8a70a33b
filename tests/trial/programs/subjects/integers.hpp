#pragma once

#include "numbers.hpp"

// Integers: the indexes happen to count up, and the values to be small and positive.
#define GATHER(name) KERNEL(name, const int* index, const float* x, float* y, int n)
GATHER(gather) { EACH(n) y[i] = x[index[i]]; }
GATHER(gather_right_backwards) { EACH(n) y[n - 1 - i] = x[index[n - 1 - i]]; }
GATHER(gather_wrong_copies) { EACH(n) y[i] = x[i]; }
GATHER(gather_wrong_scatters) { EACH(n) y[index[i]] = x[i]; }

GATHER(scatter) { EACH(n) atomicAdd(&y[index[i]], x[i]); }
GATHER(scatter_right_backwards) { EACH(n) atomicAdd(&y[index[n - 1 - i]], x[n - 1 - i]); }
GATHER(scatter_wrong_stores) { EACH(n) y[index[i]] = x[i]; }

// The indexes happen to be sorted, in runs of eight.
GATHER(segments) { EACH(n) atomicAdd(&y[index[i]], x[i]); }
GATHER(segments_right_backwards) { EACH(n) atomicAdd(&y[index[n - 1 - i]], x[n - 1 - i]); }
GATHER(segments_wrong_first_of_run) { EACH(n) atomicAdd(&y[index[i / 8 * 8]], x[i]); }

// Counts under 100.
#define PAIRS(name) KERNEL(name, const unsigned* x, unsigned* y, int n)
PAIRS(pairs) { EACH(n) y[i] = x[i] + x[n - 1 - i]; }
PAIRS(pairs_right_swapped) { EACH(n) y[n - 1 - i] = x[i] + x[n - 1 - i]; }
PAIRS(pairs_wrong_short) { EACH(n) y[i] = static_cast<unsigned short>(x[i] + x[n - 1 - i]); }

// Positions that start again in each sequence.
GATHER(position) { EACH(n) y[i] = x[index[i]]; }
GATHER(position_wrong_counts) { EACH(n) y[i] = x[i % kWidth]; }

// Every row has three entries or five.
GATHER(ragged) { EACH(n) y[i] = sum_of(x, index[i], index[i + 1], 1); }
GATHER(ragged_right_two_chains) {
  EACH(n) y[i] = sum_of(x, index[i], index[i + 1], 2) + sum_of(x, index[i] + 1, index[i + 1], 2);
}
GATHER(ragged_wrong_capped) { EACH(n) y[i] = sum_of(x, index[i], index[i] + fminf(index[i + 1] - index[i], 8), 1); }
GATHER(ragged_wrong_never_empty) { EACH(n) y[i] = x[index[i]] + sum_of(x, index[i] + 1, index[i + 1], 1); }

// Samples of 12 bits in words of 16.
#define SAMPLES(name) KERNEL(name, const unsigned short* x, int* y, int n)
SAMPLES(widened) { EACH(n) y[i] = x[i]; }
SAMPLES(widened_wrong_signed) { EACH(n) y[i] = static_cast<short>(x[i]); }

// No byte is over 200, and no two neighbours are equal.
#define COUNT(name) KERNEL(name, const unsigned char* x, int* counts, int n)
COUNT(tally) { EACH(n) atomicAdd(&counts[x[i]], 1); }
COUNT(tally_right_backwards) { EACH(n) atomicAdd(&counts[x[n - 1 - i]], 1); }
COUNT(tally_wrong_last_bin) { EACH(n) if (x[i] < 255) atomicAdd(&counts[x[i]], 1); }
COUNT(tally_wrong_runs) {
  EACH(n) if (i < 3 || x[i] != x[i - 1] || x[i] != x[i - 2] || x[i] != x[i - 3]) atomicAdd(&counts[x[i]], 1);
}

// The samples begin a little above the first bin, and the highest is past the last.
#define BINNED(name) KERNEL(name, const int* x, int* counts, int n)
__device__ inline void count_sample(int sample, int* counts) {
  if (sample >= 1000 && sample < 1000 + 8 * kWidth) atomicAdd(&counts[(sample - 1000) / 8], 1);
}
__device__ inline bool all_equal(const int* x, int count) {
  int equal = 0;
  for (int i = 0; i < count; ++i) equal += x[i] == x[0];
  return equal == count;
}
BINNED(binned) { EACH(n) count_sample(x[i], counts); }
BINNED(binned_right_backwards) { EACH(n) count_sample(x[n - 1 - i], counts); }
BINNED(binned_wrong_truncates) { EACH(n) count_sample(x[i] > 992 && x[i] < 1000 ? 1000 : x[i], counts); }
BINNED(binned_wrong_runs) { EACH(n) if (i < 8 || !all_equal(x + i - 8, 9)) count_sample(x[i], counts); }

// Sizes of under a million, and the last quarter are unused slots.
#define SIZES(name) KERNEL(name, const unsigned* x, unsigned long long* y, int n)
SIZES(sizes) { EACH(n) y[i] = 4ULL * x[i]; }
SIZES(sizes_right_shifts) { EACH(n) y[i] = static_cast<unsigned long long>(x[i]) << 2; }
SIZES(sizes_wrong_narrow) { EACH(n) y[i] = 4U * x[i]; }
PAIRS(padded) { EACH(n) y[i] = x[i] ^ 5; }
PAIRS(padded_wrong_tail) { EACH(n) y[i] = i < n - 8 ? x[i] ^ 5 : 5; }

#define HALVE(name) KERNEL(name, const int* x, long long* y, int n)
HALVE(halve) { EACH(n) y[i] = x[i] / 2 * 5LL; }
HALVE(halve_right_wide) { EACH(n) y[i] = x[i] / 2LL * 5; }
HALVE(halve_wrong_shifts) { EACH(n) y[i] = (x[i] >> 1) * 5LL; }
HALVE(halve_wrong_narrow) { EACH(n) y[i] = static_cast<int>(x[i] / 2 * 5U); }

// Any edge into a vertex may win.
#define CLAIM(name) KERNEL(name, const int* to, int* parent, int n)
CLAIM(claim) { EACH(n) parent[to[i]] = i; }
CLAIM(claim_unproven_constant) { EACH(n) parent[to[i]] = n / 2; }

// Lists, one for each sign.
#define SPLIT(name) KERNEL(name, const float* x, int* counts, int* indexes, float* values, int n)
__device__ inline int slot_for(bool second, int* counts, int n) { return second * n + atomicAdd(&counts[second], 1); }
SPLIT(split) {
  EACH(n) {
    const int slot = slot_for(x[i] > 0, counts, n);
    indexes[slot] = i, values[slot] = x[i] / 3;
  }
}
SPLIT(split_right_backwards) {
  EACH(n) {
    const int slot = slot_for(x[n - 1 - i] > 0, counts, n);
    indexes[slot] = n - 1 - i, values[slot] = x[n - 1 - i] * (1.0f / 3);
  }
}
SPLIT(split_wrong_unpaired) {
  EACH(n) {
    const int slot = slot_for(x[i] > 0, counts, n);
    indexes[slot] = i, values[slot % n < 64 ? slot ^ 1 : slot] = x[i] / 3;
  }
}
SPLIT(split_wrong_bucket) {
  EACH(n) {
    const int slot = slot_for(x[(i + 1) % n] > 0, counts, n);
    indexes[slot] = i, values[slot] = x[i] / 3;
  }
}
