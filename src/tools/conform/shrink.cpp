#include <algorithm>

#include "tools/conform/mutator.hpp"

namespace canon::conform {
namespace {

using Input = std::vector<std::uint8_t>;

class Shrinker {
 public:
  using Test = std::function<bool(std::span<const std::uint8_t>)>;

  Shrinker(Input input, const Test& fails, std::size_t most_tries)
      : best_(std::move(input)), fails_(fails), tries_left_(most_tries) {}

  Input run() {
    for (Input before; before != best_ && tries_left_ > 0;) {
      before = best_;
      keep_a_part();
      for (std::size_t size = best_.size() / 2; size > 0; size = size > 9 ? size / 2 : size - 1) {
        drop_runs(size);
      }
      lower_bytes();
    }
    return best_;
  }

 private:
  bool adopt(Input candidate) {
    if (tries_left_ == 0) return false;
    --tries_left_;
    if (!fails_(candidate)) return false;
    best_ = std::move(candidate);
    return true;
  }

  [[nodiscard]] Input without(std::size_t at, std::size_t size) const {
    Input rest = best_;
    const auto first = rest.begin() + static_cast<std::ptrdiff_t>(at);
    rest.erase(first, first + static_cast<std::ptrdiff_t>(size));
    return rest;
  }

  // A fault inside a container often shows in the faulty value alone.
  void keep_a_part() {
    constexpr std::uint8_t kLastTag = 8;
    constexpr std::size_t kSmall = 24;
    for (std::size_t at = best_.size(); at-- > 1 && tries_left_ > 0;) {
      if (best_[at] > kLastTag) continue;
      // The values after it have mostly been shrunk to a byte each by the time the input is small.
      const std::size_t most_dropped = best_.size() <= kSmall ? 3 : 0;
      for (std::size_t tail = 0; tail <= most_dropped && at + tail < best_.size(); ++tail) {
        Input part = without(0, at);
        part.resize(part.size() - tail);
        if (adopt(std::move(part))) return;
      }
    }
  }

  // A run may go alone, or with its share of a length or count before it.
  void drop_runs(std::size_t size) {
    for (std::size_t at = 0; at + size <= best_.size() && tries_left_ > 0;) {
      if (adopt(without(at, size)) || drop_counted(at, size)) continue;
      at += size > 9 ? size : 1;
    }
  }

  bool drop_counted(std::size_t at, std::size_t size) {
    constexpr std::size_t kReach = 2;
    for (std::size_t count_at = at - std::min(at, kReach); count_at < at; ++count_at) {
      for (const std::size_t share : {size, std::size_t{1}}) {
        if (best_[count_at] < share || best_[count_at] >= 0x80) continue;
        Input candidate = without(at, size);
        candidate[count_at] -= static_cast<std::uint8_t>(share);
        if (adopt(std::move(candidate))) return true;
        if (size == 1) break;
      }
    }
    return false;
  }

  void lower_bytes() {
    for (std::size_t at = 0; at < best_.size() && tries_left_ > 0; ++at) {
      if (best_[at] == 0) continue;
      Input candidate = best_;
      candidate[at] = 0;
      adopt(std::move(candidate));
    }
  }

  Input best_;
  const Test& fails_;
  std::size_t tries_left_;
};

}  // namespace

Input shrink(std::span<const std::uint8_t> input, const Shrinker::Test& fails,
             std::size_t most_tries) {
  return Shrinker({input.begin(), input.end()}, fails, most_tries).run();
}

}  // namespace canon::conform
