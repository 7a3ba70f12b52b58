// Random numbers that are the same for a seed on every machine. For that, no expression may draw
// twice where C++ leaves the order open.
#pragma once

#include <cstddef>
#include <cstdint>

namespace canon::conform {

// SplitMix64.
class Random {
 public:
  explicit Random(std::uint64_t seed) : state_(seed) {}

  std::uint64_t bits() {
    std::uint64_t mixed = state_ += 0x9e3779b97f4a7c15;
    mixed = (mixed ^ (mixed >> 30)) * 0xbf58476d1ce4e5b9;
    mixed = (mixed ^ (mixed >> 27)) * 0x94d049bb133111eb;
    return mixed ^ (mixed >> 31);
  }
  std::size_t below(std::size_t bound) {
    return static_cast<std::size_t>(((bits() >> 32) * bound) >> 32);
  }
  bool one_in(std::size_t odds) { return below(odds) == 0; }
  auto pick(const auto& choices) { return choices[below(choices.size())]; }

  // Of any width, and often beside a power of two.
  std::uint64_t number() {
    const std::size_t shift = below(64);
    return one_in(3) ? (std::uint64_t{1} << (63 - shift)) + below(3) - 1 : bits() >> shift;
  }

 private:
  std::uint64_t state_;
};

}  // namespace canon::conform
