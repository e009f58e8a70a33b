// libFuzzer's way in. KRNOPT_FUZZ_TARGET names the target.
#include <cstdint>

#include "base/paths.hpp"
#include "fuzz/targets.hpp"

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  using namespace krnopt;
  static const fuzz::FuzzTarget target = fuzz::targets().at(environment("KRNOPT_FUZZ_TARGET").value_or(""));
  fuzz::feed(target, {reinterpret_cast<const char*>(data), size});
  return 0;
}
