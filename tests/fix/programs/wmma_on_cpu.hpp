// The tensor cores for on_cpu.hpp. Every lane holds the whole of a fragment.
#pragma once

#include <algorithm>
#include <type_traits>

using __half = _Float16;
inline float __half2float(__half value) { return value; }

namespace nvcuda::wmma {

struct matrix_a;
struct matrix_b;
struct accumulator;
struct row_major;
struct col_major;
constexpr int mem_row_major = 0;

template <class Use, int kRows, int kColumns, int kDepth, class Number, class Layout = row_major>
struct fragment {
  static constexpr bool kIsByRow = std::is_same_v<Layout, row_major>;
  static constexpr int num_elements = 256;
  Number x[num_elements];
};

void fill_fragment(auto& part, float value) { std::fill_n(part.x, 256, value); }

void load_matrix_sync(auto& part, const __half* from, int pitch) {
  for (int e = 0; e < 256; ++e)
    part.x[e] = part.kIsByRow ? from[e / 16 * pitch + e % 16] : from[e % 16 * pitch + e / 16];
}

void store_matrix_sync(float* to, const auto& part, int pitch, int /*layout*/) {
  for (int e = 0; e < 256; ++e) to[e / 16 * pitch + e % 16] = part.x[e];
}

void mma_sync(auto& sum, const auto& a, const auto& b, const auto& start) {
  for (int e = 0; e < 256; ++e) {
    sum.x[e] = start.x[e];
    for (int d = 0; d < 16; ++d) sum.x[e] += __half2float(a.x[e / 16 * 16 + d]) * __half2float(b.x[d * 16 + e % 16]);
  }
}

}  // namespace nvcuda::wmma
