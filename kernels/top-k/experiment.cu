// The k largest values of each row with their columns, largest first. Of equal values, the lower column comes first.
#include "krnopt/ladder.cuh"

using namespace krnopt;

constexpr int kThreads = 1024, kMostChosen = 2048, kMostCandidates = 4096, kDigitBits = 11, kDigits = 1 << kDigitBits;

struct TopK {
  const float* scores;  // [row][column]
  float* values;        // [row][k]
  int* columns_out;     // [row][k]
  int columns, k;
};

// An integer that sorts as the result must. No two of a row are equal, so ties need no care of their own.
using Key = unsigned long long;

__device__ __forceinline__ Key key_of(float score, int column) {
  const uint32_t bits = __float_as_uint(score);
  return Key{bits ^ (static_cast<int>(bits) >> 31 | 0x80000000u)} << 32 | static_cast<uint32_t>(~column);
}

__device__ __forceinline__ void write_choice(const TopK& p, int rank, Key key) {
  const int column = ~static_cast<uint32_t>(key);
  p.columns_out[size_t{blockIdx.x} * p.k + rank] = column;
  p.values[size_t{blockIdx.x} * p.k + rank] = p.scores[size_t{blockIdx.x} * p.columns + column];
}

// Calls `use` with the keys of the block's row up to column `end`, keeping kLoads loads of each thread in flight.
template <int kLoads, class Use>
__device__ __forceinline__ void for_each_key(const TopK& p, int end, Use use) {
  const float* row = p.scores + size_t{blockIdx.x} * p.columns;
#pragma unroll 1
  for (int first = threadIdx.x; first < end; first += kLoads * kThreads) {
    float scores[kLoads];
#pragma unroll
    for (int i = 0; i < kLoads; ++i) scores[i] = first + i * kThreads < end ? row[first + i * kThreads] : 0;
#pragma unroll
    for (int i = 0; i < kLoads; ++i) {
      if (first + i * kThreads < end) use(key_of(scores[i], first + i * kThreads));
    }
  }
}

// Reads the row k times, each time for the largest key below the last.
__global__ void __launch_bounds__(kThreads) repeated_maximum(TopK p) {
  __shared__ Key of_warp[2][kWarpSize];
  Key last = ~Key{};
  for (int rank = 0; rank < p.k; ++rank) {
    Key best = 0;
    for_each_key<4>(p, p.columns, [&](Key key) { best = key < last ? max(best, key) : best; });
    best = lanes_max(best);
    if (lane_index() == 0) of_warp[rank % 2][threadIdx.x / kWarpSize] = best;
    __syncthreads();
    last = lanes_max(of_warp[rank % 2][lane_index()]);
    if (threadIdx.x == 0) write_choice(p, rank, last);
  }
}

// The keys from `lowest` up include the k largest. `above` of them lie past the digit in which the k-th falls.
struct Cut {
  Key lowest;
  int above, candidates;
};

// The first warp walks down the digits' counts to the one that holds the k-th key.
__device__ __forceinline__ void narrow(Cut& cut, const int* counts, int shift, int k) {
  int above = cut.above;
  __syncwarp();
  for (int digit = kDigits - 1 - lane_index(); above < k; digit -= kWarpSize) {
    int through = counts[digit];
#pragma unroll
    for (int distance = 1; distance < kWarpSize; distance *= 2) {
      const int before = __shfl_up_sync(kAllLanes, through, distance);
      if (lane_index() >= distance) through += before;
    }
    const int past = above + through - counts[digit];
    if (past < k && above + through >= k) cut = {cut.lowest | static_cast<Key>(digit) << shift, past, above + through};
    above += __shfl_sync(kAllLanes, through, kWarpSize - 1);
  }
}

// A bitonic sort, largest first. `count` is a power of two.
__device__ __forceinline__ void sort_keys(Key* keys, int count) {
  for (int run = 2; run <= count; run *= 2) {
    for (int distance = run / 2; distance > 0; distance /= 2) {
      for (int pair = threadIdx.x; pair < count / 2; pair += kThreads) {
        const int low = 2 * pair - (pair & (distance - 1));
        const Key first = keys[low], second = keys[low + distance];
        if ((first < second) == ((low & run) == 0)) keys[low] = second, keys[low + distance] = first;
      }
      __syncthreads();
    }
  }
}

struct Selection {
  int counts[kDigits], gathered;
  Key keys[kMostCandidates];
  Cut cut;

  // Counts the keys before column `end` by their leading digit, then by the next within the digit of the k-th key,
  // until at most `most` are left. That usually takes one or two passes.
  template <int kLoads>
  __device__ __forceinline__ void find_cut(const TopK& p, int end, int most) {
    __syncthreads();
    if (threadIdx.x == 0) cut = {0, 0, end}, gathered = 0;
    __syncthreads();
    for (int unknown = 64; cut.candidates > most; unknown -= kDigitBits) {
      const int shift = max(unknown - kDigitBits, 0);
      const Key lowest = cut.lowest, span = ~Key{} >> (64 - unknown);
      for (int digit = threadIdx.x; digit < kDigits; digit += kThreads) counts[digit] = 0;
      __syncthreads();
      for_each_key<kLoads>(p, end, [&](Key key) {
        if (key - lowest <= span) atomicAdd(&counts[(key - lowest) >> shift], 1);
      });
      __syncthreads();
      if (threadIdx.x < kWarpSize) narrow(cut, counts, shift, p.k);
      __syncthreads();
    }
  }

  // Collects the whole row's keys from the cut up, and says whether there was room for them.
  template <int kLoads>
  __device__ __forceinline__ bool gather(const TopK& p) {
    for_each_key<kLoads>(p, p.columns, [&, lowest = cut.lowest](Key key) {
      if (key < lowest) return;
      if (const int at = atomicAdd(&gathered, 1); at < kMostCandidates) keys[at] = key;
    });
    __syncthreads();
    return gathered <= kMostCandidates;
  }

  __device__ __forceinline__ void write_largest(const TopK& p) {
    const int padded = 1 << (32 - __clz(gathered - 1));
    for (int at = gathered + threadIdx.x; at < padded; at += kThreads) keys[at] = 0;
    __syncthreads();
    sort_keys(keys, padded);
    for (int rank = threadIdx.x; rank < p.k; rank += kThreads) write_choice(p, rank, keys[rank]);
  }
};

// Radix selection: finds a cut above which few enough keys lie to sort in shared memory, and reads the row again to
// gather them. The k-th key of any part of a row is also a bar that the row's k largest pass. So with kSampled the cut
// comes from the first eighth, and the rest is read once. Where too many pass, as in a rising row, it starts over.
template <int kLoads, bool kSampled>
__global__ void __launch_bounds__(kThreads) radix_select(TopK p) {
  constexpr int kParts = 8, kMostOfSample = kMostCandidates / kParts * 3 / 4;
  __shared__ Selection selection;
  bool sampled = kSampled && p.k <= kMostOfSample && p.columns > kMostCandidates;
  for (bool done = false; !done; sampled = false) {
    selection.find_cut<kLoads>(p, sampled ? p.columns / kParts : p.columns, sampled ? kMostOfSample : kMostCandidates);
    done = selection.gather<kLoads>(p);
  }
  selection.write_largest(p);
}

__global__ void add_slope(float* scores, int columns) {
  for (int column = threadIdx.x; column < columns; column += blockDim.x)
    scores[size_t{blockIdx.x} * columns + column] += 16.0f * column / columns;
}

// A value's rank is the number of values that beat it. Most stop counting early.
__global__ void reference_ranks(TopK p) {
  const float* row = p.scores + size_t{blockIdx.x} * p.columns;
  for (int column = blockIdx.y; column < p.columns; column += gridDim.y) {
    int rank = 0;
    for (int first = 0; first < p.columns && rank < p.k; first += kWarpSize) {
      const int other = first + threadIdx.x;
      const bool beats =
          other < p.columns && (row[other] > row[column] || (row[other] == row[column] && other < column));
      rank += __popc(__ballot_sync(kAllLanes, beats));
    }
    if (rank >= p.k || threadIdx.x != 0) continue;
    p.values[size_t{blockIdx.x} * p.k + rank] = row[column];
    p.columns_out[size_t{blockIdx.x} * p.k + rank] = column;
  }
}

KRNOPT_EXPERIMENT(e) {
  e.require(e.shape(0) * e.shape(1) <= INT32_MAX - 16 * kThreads, "there must be fewer than 2^31 scores");
  e.require(e.parameter("k") >= 1 && e.parameter("k") <= kMostChosen && e.parameter("k") <= e.shape(1),
            "k must be from 1 to 2048, and no more than the columns");
  const int rows = e.shape(0), columns = e.shape(1), k = e.parameter("k");
  float* scores = e.input<float>("scores", e.shape(0) * columns, lab::normal(0, 2));
  const auto values = e.output<float>("values", e.shape(0) * k, /*tolerance=*/0);
  const auto chosen = e.output<int>("columns", e.shape(0) * k);
  if (e.parameter("rising") != 0)
    e.prepare([=](cudaStream_t s) { add_slope<<<rows, kThreads, 0, s>>>(scores, columns); });
  e.reference([=](cudaStream_t s) {
    reference_ranks<<<dim3(rows, 64), kWarpSize, 0, s>>>({scores, values.expected, chosen.expected, columns, k});
  });
  e.work(4.0 * rows * (columns + 2 * k));

  const TopK p{scores, values.data, chosen.data, columns, k};
  e.variant("repeated-maximum", [=](cudaStream_t s) { repeated_maximum<<<rows, kThreads, 0, s>>>(p); });
  e.variant("radix-select", [=](cudaStream_t s) { radix_select<1, false><<<rows, kThreads, 0, s>>>(p); });
  e.variant("loads-in-flight", [=](cudaStream_t s) { radix_select<16, false><<<rows, kThreads, 0, s>>>(p); });
  e.variant("sampled-cut", [=](cudaStream_t s) { radix_select<16, true><<<rows, kThreads, 0, s>>>(p); });
}
