// The hot loops are written once and compiled once for each kernel, a level of CPU features.
//
// Code between CANON_KERNEL_BEGIN and CANON_KERNEL_END gets the kernel's own namespace and
// instructions. Nothing else does, so no function that the linker may share between kernels holds
// an instruction that some CPU lacks. Include every header before CANON_KERNEL_BEGIN.
#pragma once

#include <canon/export.h>

#include <atomic>
#include <cstdint>

#define CANON_PRAGMA(...) _Pragma(#__VA_ARGS__)
#ifdef __clang__
#define CANON_TARGET_BEGIN(features) \
  CANON_PRAGMA(clang attribute push(__attribute__((target(features))), apply_to = function))
#define CANON_TARGET_END CANON_PRAGMA(clang attribute pop)
#else
#define CANON_TARGET_BEGIN(features) \
  CANON_PRAGMA(GCC push_options) CANON_PRAGMA(GCC target(features))
#define CANON_TARGET_END CANON_PRAGMA(GCC pop_options)
#endif

// The pragma comes last, since GCC drops whatever follows it in a macro.
#if defined(CANON_KERNEL_AVX512)
#define CANON_KERNEL_BEGIN                                                              \
  namespace canon::detail::avx512 {                                                     \
  CANON_TARGET_BEGIN(                                                                   \
      "avx2,bmi,bmi2,lzcnt,movbe,popcnt,avx512f,avx512bw,avx512dq,avx512vl,avx512vbmi," \
      "avx512vbmi2")
#define CANON_KERNEL_END \
  }                      \
  CANON_TARGET_END
#elif defined(CANON_KERNEL_AVX2)
#define CANON_KERNEL_BEGIN        \
  namespace canon::detail::avx2 { \
  CANON_TARGET_BEGIN("avx2,bmi,bmi2,lzcnt,movbe,popcnt")
#define CANON_KERNEL_END \
  }                      \
  CANON_TARGET_END
#else
#define CANON_KERNEL_BEGIN namespace canon::detail::portable {
#define CANON_KERNEL_END }
#endif

// CANON_IN_EACH_KERNEL declares a function of every kernel; CANON_DISPATCH picks the one to call.
#ifdef __x86_64__
#define CANON_IN_EACH_KERNEL(...) \
  namespace portable {            \
  __VA_ARGS__;                    \
  }                               \
  namespace avx2 {                \
  __VA_ARGS__;                    \
  }                               \
  namespace avx512 {              \
  __VA_ARGS__;                    \
  }
#define CANON_DISPATCH(function)                                                              \
  ::canon::detail::pick(::canon::detail::portable::function, ::canon::detail::avx2::function, \
                        ::canon::detail::avx512::function)
#else
#define CANON_IN_EACH_KERNEL(...) \
  namespace portable {            \
  __VA_ARGS__;                    \
  }
#define CANON_DISPATCH(function) ::canon::detail::portable::function
#endif

namespace canon::detail {

enum class Kernel : std::uint8_t { portable, avx2, avx512 };

// The widest kernel that this CPU runs.
Kernel best_kernel();

// The best, unless the CANON_KERNEL environment variable names a narrower one. It is portable
// until the library is initialized. All kernels give the same results, so tests may set it freely.
extern std::atomic<Kernel> active_kernel;

template <class Function>
Function* pick(Function* portable, Function* avx2, Function* avx512) {
  const Kernel kernel = active_kernel.load(std::memory_order_relaxed);
  if (kernel == Kernel::avx512) return avx512;
  return kernel == Kernel::avx2 ? avx2 : portable;
}

}  // namespace canon::detail
