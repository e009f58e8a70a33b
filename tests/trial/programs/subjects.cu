// subjects/ has kernels for `try` to stop at, each followed by its candidates. A candidate is named
// ORIGINAL_VERDICT_WHY, where `right` stands for any correct verdict, `coarse` for less-precise, and `refused` for that
// or wrong. `subjects ORIGINAL CUBIN` launches that original three times.
#include <functional>
#include <map>
#include <string>

#include "subjects/integers.hpp"
#include "subjects/layouts.hpp"

template <class Kernel, class... Arguments>
void thrice(Kernel kernel, int blocks, Arguments... arguments) {
  for (int run = 0; run < 3; ++run) launch(kernel, blocks, kThreads, arguments...);
}

float* centred_rows() {
  float value = 0;
  return array_of<float>(kRows * kWidth, [&](int i) { return i % 4 == 0 ? value = noise() : -value / 3; });
}

int main(int, char** argv) {
  start_gpu(argv[2]);
  set_variable(gain, 1.5f);
  const auto counting = [] { return array_of<int>(kCount, [](int i) { return i; }); };
  const auto below = [](int end) {
    return array_of<int>(kCount, [=](int) { return static_cast<int>((noise() + 1) / 2 * end); });
  };
  const auto slots = [] {
    return array_of<unsigned>(kCount, [](int i) { return i < kCount / 4 * 3 ? (noise() + 1) * 400000 : 0; });
  };
  const auto out = [] { return zeros<float>(kCount); };
  const std::map<std::string, std::function<void()>> programs{
      {"rectify",
       [&] {
         float *x = floats(kCount), *before = out(), *y = out();
         release(before);
         thrice(rectify, kBlocks, x, y, kCount);
         thrice(rectify, 2, x, y, 2 * kThreads);
       }},
      {"staged", [&] { launch(staged, kBlocks / 2, 2 * kThreads, floats(kCount), out(), kCount); }},
      {"affine", [&] { thrice(affine, kBlocks, floats(kCount, 1, 1), out(), 1.7f, 0.0f, kCount); }},
      {"descend", [&] { thrice(descend, kBlocks, floats(kCount), floats(kCount), 1e-4f, 1e-4f, kCount); }},
      {"sums", [&] { thrice(sums, kRows / kThreads, centred_rows(), zeros<float>(kRows), kWidth); }},
      {"energy", [&] { thrice(energy, kBlocks, floats(kCount), zeros<float>(1), kCount); }},
      {"softmax",
       [&] { thrice(softmax, kRows / kThreads, floats(kRows * kWidth, 0), zeros<float>(kRows * kWidth), kWidth); }},
      {"pick", [&] { thrice(pick, kRows / kThreads, floats(kRows * kWidth), zeros<int>(kRows), kWidth); }},
      {"clean", [&] { thrice(clean, kBlocks, floats(kCount), out(), kCount); }},
      {"bins",
       [&] {
         float* edges = array_of<float>(kWidth, [](int i) { return i * i * 1.0f / (kWidth * kWidth); });
         thrice(bins, kBlocks, floats(kCount, 0), edges, zeros<int>(kCount), kCount);
       }},
      {"gather", [&] { thrice(gather, kBlocks, counting(), floats(kCount), out(), kCount); }},
      {"scatter", [&] { launch(scatter, kBlocks, kThreads, counting(), floats(kCount), out(), kCount); }},
      {"segments",
       [&] {
         thrice(segments, kBlocks, array_of<int>(kCount, [](int i) { return i / 8; }), floats(4 * kCount), out(),
                kCount);
       }},
      {"pairs",
       [&] {
         thrice(pairs, kBlocks, array_of<unsigned>(kCount, [](int i) { return i * 37 % 97; }), zeros<unsigned>(kCount),
                kCount);
       }},
      {"variance", [&] { thrice(variance, kRows / kThreads, floats(kRows * kWidth), zeros<float>(kRows), kWidth); }},
      {"position",
       [&] {
         thrice(position, kBlocks, array_of<int>(kCount, [](int i) { return i % kWidth; }), floats(kCount), out(),
                kCount);
       }},
      {"ragged",
       [&] {
         const auto start = [](int i) { return 4 * i - i % 2; };
         thrice(ragged, kBlocks, array_of<int>(kCount + 1, start), floats(start(kCount)), out(), kCount);
       }},
      {"widened",
       [&] {
         thrice(widened, kBlocks, array_of<unsigned short>(kCount, [](int i) { return i * 37 % 4001; }),
                zeros<int>(kCount), kCount);
       }},
      {"tally",
       [&] {
         thrice(tally, kBlocks, array_of<unsigned char>(kCount, [](int i) { return i * 37 % 201; }), zeros<int>(256),
                kCount);
       }},
      {"binned",
       [&] {
         thrice(binned, kBlocks, array_of<int>(kCount, [](int) { return 1310 + 300 * noise(); }), zeros<int>(kWidth),
                kCount);
       }},
      {"sizes", [&] { thrice(sizes, kBlocks, slots(), zeros<unsigned long long>(kCount), kCount); }},
      {"padded", [&] { thrice(padded, kBlocks, slots(), zeros<unsigned>(kCount), kCount); }},
      {"halve", [&] { thrice(halve, kBlocks, below(100), zeros<long long>(kCount), kCount); }},
      {"claim", [&] { thrice(claim, kBlocks, below(kCount / 64), zeros<int>(kCount), kCount); }},
      {"split",
       [&] {
         float *x = floats(kCount), *values = zeros<float>(2 * kCount);
         int *counts = zeros<int>(2), *indexes = zeros<int>(2 * kCount);
         for (int run = 0; run < 3; ++run) {
           clear(counts, 2 * sizeof(int));
           launch(split, kBlocks, kThreads, x, counts, indexes, values, kCount);
         }
       }},
      {"drift",
       [&] {
         const Body* bodies = array_of<Body>(kCount, [](int i) { return Body{noise(), noise(), 0, 1000000 + i}; });
         thrice(drift, kBlocks, Scene{kCount, 0, bodies, zeros<Body>(kCount)});
       }},
      {"spread",
       [&] {
         thrice(spread, kTables, floats(kTables * kThreads),
                array_of<float*>(kTables, [](int) { return zeros<float>(kThreads); }));
       }},
      {"swish",
       [&] {
         thrice(swish, 4 * kBlocks, array_of<Narrow>(4 * kCount, [](int) { return cut_off(3 * noise()); }),
                zeros<Narrow>(4 * kCount), 4 * kCount);
       }},
      {"stamp", [&] { thrice(stamp, kBlocks, floats(kCount), zeros<Body>(kCount), kCount); }},
      {"point", [&] { thrice(point, 1, out(), zeros<float*>(kThreads), kThreads); }},
      {"settle", [&] { thrice(settle, kBlocks, floats(kCount), out(), kCount); }},
      {"chaos", [&] { thrice(chaos, kBlocks, floats(kCount), out(), kCount); }},
#ifdef __CUDACC__
      {"sanitized", [&] { thrice(sanitized, 64, floats(64 * kThreads), out(), 64 * kThreads); }},
#endif
  };
  programs.at(argv[1])();
}
