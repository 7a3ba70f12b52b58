#include "wire/kernel.hpp"

#include <algorithm>
#include <cstdlib>
#include <string_view>

namespace canon::inline CANON_ABI::detail {

Kernel best_kernel() {
#ifdef __x86_64__
  __builtin_cpu_init();
#define CANON_SUPPORTS(feature) __builtin_cpu_supports(feature) != 0,
  if (std::ranges::min({CANON_AVX512_FEATURES(CANON_SUPPORTS)})) return Kernel::avx512;
  if (std::ranges::min({CANON_AVX2_FEATURES(CANON_SUPPORTS)})) return Kernel::avx2;
#endif
  return Kernel::portable;
}

namespace {

Kernel allowed_kernel() {
  const char* setting = std::getenv("CANON_KERNEL");
  const std::string_view wanted = setting == nullptr ? "" : setting;
  if (wanted == "plain") return kNarrowestKernel;
  if (wanted == "portable") return Kernel::portable;
  return wanted == "avx2" ? Kernel::avx2 : Kernel::avx512;
}

}  // namespace

std::atomic<Kernel> active_kernel = std::min(best_kernel(), allowed_kernel());

}  // namespace canon::inline CANON_ABI::detail
