// Making values, and texts that spell them, from a fuzzer's input or from a seed.
#pragma once

#include <random>
#include <span>

#include "model.hpp"

namespace canon::fuzz {

// Takes choices from the input while it lasts, so that a fuzzer can steer them, and then from a
// generator that the input seeds.
class Choices {
 public:
  explicit Choices(std::span<const std::uint8_t> input);
  explicit Choices(std::uint64_t seed) : random_(seed) {}

  [[nodiscard]] bool has_input() const { return !input_.empty(); }
  std::uint64_t bits();
  std::size_t below(std::size_t bound);
  bool one_in(std::size_t odds) { return below(odds) == odds - 1; }
  auto pick(const auto& choices) { return choices[below(std::size(choices))]; }
  std::vector<std::size_t> shuffled(std::size_t count);

 private:
  std::uint64_t take(std::size_t size);

  std::span<const std::uint8_t> input_;
  std::mt19937_64 random_;
};

std::int64_t any_int(Choices& choices);
double any_float(Choices& choices);
std::string any_string(Choices& choices);
reference::Node any_scalar(Choices& choices);

// Often small, but also: thousands of keys with a common prefix, long runs of numbers, records of
// one shape, strings of tens of kilobytes, and nesting up to the limit.
reference::Node any_value(Choices& choices);

// Changes, adds or removes something, most of the time.
void edit(reference::Node& value, Choices& choices);

// One of the texts of a value: its keys in any order, with any white space, escapes and digits.
std::string any_text(const reference::Node& value, Choices& choices);

}  // namespace canon::fuzz
