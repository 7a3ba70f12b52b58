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

// One list for the pragma and for the test of the CPU, so that the two cannot differ. VBMI2 also
// leaves out the first AVX-512 CPUs, which slow their clock for wide vectors.
#define CANON_AVX2_FEATURES(X) X("avx2") X("bmi") X("bmi2") X("lzcnt") X("movbe") X("popcnt")
#define CANON_AVX512_FEATURES(X) \
  CANON_AVX2_FEATURES(X)         \
  X("avx512f") X("avx512bw") X("avx512dq") X("avx512vl") X("avx512vbmi") X("avx512vbmi2")
#define CANON_AFTER_COMMA(feature) "," feature

#if defined(CANON_KERNEL_AVX512)
#define CANON_KERNEL avx512
#define CANON_KERNEL_FEATURES CANON_AVX512_FEATURES
#elif defined(CANON_KERNEL_AVX2)
#define CANON_KERNEL avx2
#define CANON_KERNEL_FEATURES CANON_AVX2_FEATURES
#elif defined(CANON_KERNEL_PLAIN)
#define CANON_KERNEL plain
#else
#define CANON_KERNEL portable
#endif

#ifdef CANON_KERNEL_FEATURES
// The pragma comes last, since GCC drops whatever follows it in a macro.
#define CANON_KERNEL_BEGIN                                  \
  namespace canon::inline CANON_ABI::detail::CANON_KERNEL { \
  CANON_TARGET_BEGIN("sse2" CANON_KERNEL_FEATURES(CANON_AFTER_COMMA))
#define CANON_KERNEL_END \
  }                      \
  CANON_TARGET_END
#else
#define CANON_KERNEL_BEGIN namespace canon::inline CANON_ABI::detail::CANON_KERNEL {
#define CANON_KERNEL_END }
#endif

#ifdef __x86_64__
#define CANON_X86_OR_PORTABLE(kernel) kernel
#else
#define CANON_X86_OR_PORTABLE(kernel) portable
#endif
#ifdef CANON_HAS_PLAIN_KERNEL
#define CANON_PLAIN_OR_PORTABLE plain
#else
#define CANON_PLAIN_OR_PORTABLE portable
#endif

// CANON_IN_EACH_KERNEL declares a function of every kernel; CANON_DISPATCH picks the one to call.
// clang-format off
#define CANON_IN_EACH_KERNEL(...)     \
  namespace plain { __VA_ARGS__; }    \
  namespace portable { __VA_ARGS__; } \
  namespace avx2 { __VA_ARGS__; }     \
  namespace avx512 { __VA_ARGS__; }
// clang-format on
#define CANON_DISPATCH(function)                                                \
  ::canon::detail::pick(::canon::detail::CANON_PLAIN_OR_PORTABLE::function,     \
                        ::canon::detail::portable::function,                    \
                        ::canon::detail::CANON_X86_OR_PORTABLE(avx2)::function, \
                        ::canon::detail::CANON_X86_OR_PORTABLE(avx512)::function)

namespace canon::inline CANON_ABI::detail {

// The plain kernel is the portable one with every shortcut off. Only builds for fuzzing have it.
enum class Kernel : std::int8_t { plain = -1, portable, avx2, avx512 };

inline constexpr Kernel kNarrowestKernel = Kernel::CANON_PLAIN_OR_PORTABLE;

// The widest kernel that this CPU runs.
Kernel best_kernel();

// The best, unless the CANON_KERNEL environment variable names a narrower one. It is portable
// until the library is initialized. All kernels give the same results, so tests may set it freely.
extern std::atomic<Kernel> active_kernel;

// The name that a kernel's code was compiled under.
CANON_IN_EACH_KERNEL(const char* kernel_name())

// For a shortcut outside the kernels. Inside them there is kShortcuts.
inline bool takes_shortcuts() {
  return kNarrowestKernel != Kernel::plain ||
         active_kernel.load(std::memory_order_relaxed) != Kernel::plain;
}

template <class Function>
Function* pick(Function* plain, Function* portable, Function* avx2, Function* avx512) {
  const Kernel kernel = active_kernel.load(std::memory_order_relaxed);
  if (kernel == Kernel::avx512) return avx512;
  if (kernel == Kernel::avx2) return avx2;
  return kernel == Kernel::plain ? plain : portable;
}

namespace CANON_KERNEL {
inline constexpr bool kShortcuts = Kernel::CANON_KERNEL != Kernel::plain;
}

}  // namespace canon::inline CANON_ABI::detail
