// Inputs for fuzzing a decoder, and making a failing one small. None of this uses the library.
#pragma once

#include <cstdint>
#include <functional>
#include <span>
#include <vector>

namespace canon::conform {

// Makes noise that looks like tags and lengths; valid documents; those with a bit flipped or a byte
// replaced, dropped or added; and second spellings, such as padded varints and swapped entries.
class Mutator {
 public:
  explicit Mutator(std::uint64_t seed) : seed_(seed) {}

  // The same for a seed and an index on every machine, so threads can share out the indexes, each
  // with its own Mutator. Borrowed until the next call. Allocates only for its largest input yet.
  std::span<const std::uint8_t> input(std::uint64_t index);

  // The same, but never a document left as it was made. It is quickest for indexes taken in order,
  // since neighbours damage one document in different ways.
  std::span<const std::uint8_t> damaged_input(std::uint64_t index);

 private:
  std::uint64_t seed_;
  std::vector<std::uint8_t> bytes_;
  std::vector<std::uint8_t> intact_;
  std::uint64_t intact_family_ = ~std::uint64_t{0};
};

// A smaller input that still `fails`, found by dropping and lowering bytes. Gives up after
// `most_tries` calls.
std::vector<std::uint8_t> shrink(std::span<const std::uint8_t> input,
                                 const std::function<bool(std::span<const std::uint8_t>)>& fails,
                                 std::size_t most_tries = 100'000);

}  // namespace canon::conform
