// libFuzzer's way into the target that CANON_FUZZ_TARGET names.
#include "targets.hpp"

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  canon::fuzz::CANON_FUZZ_TARGET({data, size});
  return 0;
}
