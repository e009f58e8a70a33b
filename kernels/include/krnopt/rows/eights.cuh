// Eight neighbouring values of a row, moved with one instruction.
#pragma once

#include <cuda_fp8.h>

#include "krnopt/device_basics.cuh"

namespace krnopt {

constexpr int kEight = 8;

// `from` lies on 16 bytes.
template <class T>
__device__ __forceinline__ uint4 load_eight(const T* from) {
  static_assert(sizeof(T) == 2, "eight values must fill 16 bytes");
  return __ldg(reinterpret_cast<const uint4*>(from));
}

// The same for values that no one reads again, which would only push others out of L1.
template <class T>
__device__ __forceinline__ uint4 load_eight_once(const T* from) {
  uint4 eight;
  asm volatile("ld.global.nc.L1::no_allocate.v4.b32 {%0, %1, %2, %3}, [%4];"
               : "=r"(eight.x), "=r"(eight.y), "=r"(eight.z), "=r"(eight.w)
               : "l"(from));
  return eight;
}

template <class T>
__device__ __forceinline__ uint4 eight_of(T value) {
  const uint32_t pair = pack_pair<T>(value, value);
  return {pair, pair, pair, pair};
}

// From compute capability 9.0. The address and the size are multiples of 16.
__device__ __forceinline__ void prefetch_to_l2(const void* from, uint32_t bytes) {
  asm volatile("cp.async.bulk.prefetch.L2.global [%0], %1;" ::"l"(from), "r"(bytes));
}

// The eight that start `shift` values (0 to 7) later. It reads all 16 values at `from`.
template <class T>
__device__ __forceinline__ uint4 load_shifted_eight(const T* from, int shift) {
  const uint4 low = load_eight(from), high = load_eight(from + kEight);
  uint32_t words[] = {low.x, low.y, low.z, low.w, high.x, high.y, high.z, high.w};
#pragma unroll
  for (int i = 0; i < 6; ++i) words[i] = shift & 4 ? words[i + 2] : words[i];
#pragma unroll
  for (int i = 0; i < 5; ++i) words[i] = shift & 2 ? words[i + 1] : words[i];
  const auto word = [&](int i) { return __funnelshift_r(words[i], words[i + 1], shift * 16); };
  return {word(0), word(1), word(2), word(3)};
}

template <class T>
__device__ __forceinline__ void unpack_eight(uint4 packed, float (&values)[kEight]) {
  const uint32_t words[] = {packed.x, packed.y, packed.z, packed.w};
#pragma unroll
  for (int i = 0; i < 4; ++i) {
    const float2 pair = unpack_pair<T>(words[i]);
    values[2 * i] = pair.x;
    values[2 * i + 1] = pair.y;
  }
}

template <class T>
__device__ __forceinline__ void store_eight(T* to, const float (&v)[kEight]) {
  if constexpr (sizeof(T) == 2) {
    *reinterpret_cast<uint4*>(to) = {pack_pair<T>(v[0], v[1]), pack_pair<T>(v[2], v[3]), pack_pair<T>(v[4], v[5]),
                                     pack_pair<T>(v[6], v[7])};
  } else {
    *reinterpret_cast<uint2*>(to) = {__nv_fp8x4_e4m3{float4{v[0], v[1], v[2], v[3]}}.__x,
                                     __nv_fp8x4_e4m3{float4{v[4], v[5], v[6], v[7]}}.__x};
  }
}

}  // namespace krnopt
