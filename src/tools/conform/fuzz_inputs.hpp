// The inputs of --fuzz, as vectors whose expected results are libcanon's.
#pragma once

#include <canon/types.hpp>

#include <functional>
#include <memory>

#include "tools/conform/protocol.hpp"

namespace canon::conform {

class FuzzInputs {
 public:
  using Test = std::function<bool(const Buffer& vector)>;

  // None of them needs more than `level`.
  static std::unique_ptr<FuzzInputs> make(Form form, Level level, std::uint64_t seed);

  virtual ~FuzzInputs() = default;

  // The same for a seed and an index on every machine.
  virtual Buffer vector(std::uint64_t index) = 0;
  // One with the same id and a smaller input that still `fails`, found in `most_tries` calls.
  virtual Buffer shrunk(std::uint64_t index, const Test& fails, std::size_t most_tries) = 0;
};

}  // namespace canon::conform
