#include "wire/kernel.hpp"

#include <algorithm>
#include <cstdlib>
#include <string_view>

namespace canon::detail {

Kernel best_kernel() {
#ifdef __x86_64__
  __builtin_cpu_init();
  // Every CPU with AVX2 and BMI2 has LZCNT, MOVBE and POPCNT, which not every compiler can ask for.
  if (__builtin_cpu_supports("avx2") && __builtin_cpu_supports("bmi") &&
      __builtin_cpu_supports("bmi2")) {
    // VBMI2 also leaves out the first AVX-512 CPUs, which slow their clock for wide vectors.
    const bool wide = __builtin_cpu_supports("avx512bw") && __builtin_cpu_supports("avx512dq") &&
                      __builtin_cpu_supports("avx512vl") && __builtin_cpu_supports("avx512vbmi2");
    return wide ? Kernel::avx512 : Kernel::avx2;
  }
#endif
  return Kernel::portable;
}

namespace {

Kernel allowed_kernel() {
  const char* setting = std::getenv("CANON_KERNEL");
  const std::string_view wanted = setting == nullptr ? "" : setting;
  if (wanted == "portable") return Kernel::portable;
  return wanted == "avx2" ? Kernel::avx2 : Kernel::avx512;
}

}  // namespace

std::atomic<Kernel> active_kernel = std::min(best_kernel(), allowed_kernel());

}  // namespace canon::detail
