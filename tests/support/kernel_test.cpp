// Part of each program that is run once for each kernel, so that none passes on the wrong one.
#include <gtest/gtest.h>

#include <algorithm>
#include <cstdlib>
#include <fstream>
#include <iterator>
#include <set>

#include "wire/kernel.hpp"

namespace {

// By the operating system's account of the CPU, in which LZCNT is "abm".
std::string widest_kernel() {
#ifdef __x86_64__
  std::ifstream file("/proc/cpuinfo");
  const std::set<std::string> words{std::istream_iterator<std::string>(file), {}};
  const auto has = [&](std::initializer_list<const char*> flags) {
    return std::ranges::all_of(flags, [&](const char* flag) { return words.contains(flag); });
  };
  if (has({"avx2", "bmi1", "bmi2", "abm", "movbe", "popcnt"})) {
    return has({"avx512f", "avx512bw", "avx512dq", "avx512vl", "avx512vbmi", "avx512_vbmi2"})
               ? "avx512"
               : "avx2";
  }
#endif
  return "portable";
}

TEST(Kernel, IsTheOneAskedForOrElseTheWidest) {
  const char* const asked = std::getenv("CANON_KERNEL");
  const std::string expected = asked != nullptr ? asked : widest_kernel();
  if (expected == "avx2" && widest_kernel() == "portable") GTEST_SKIP() << "this CPU lacks AVX2";
  EXPECT_EQ(CANON_DISPATCH(kernel_name)(), expected);
}

}  // namespace
