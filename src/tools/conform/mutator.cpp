#include "tools/conform/mutator.hpp"

#include <algorithm>
#include <array>
#include <string_view>

#include "tools/conform/random.hpp"

namespace canon::conform {
namespace {

using namespace std::string_view_literals;

enum Tag : std::uint8_t { kInt = 3, kFloat, kBytes, kString, kArray, kMap };

// clang-format off
constexpr std::array<std::uint8_t, 24> kInterestingBytes{
    0, 0, 1, 1, 2, 2, 3, 4, 5, 6, 7, 7, 8, 8, 9, 'a', 0x7f, 0x80, 0x81, 0xc2, 0xe0, 0xed, 0xf0, 0xff};

// In the order of B10, so that any run of them after one prefix is a map's keys.
constexpr std::array kCharacters{
    ""sv, "\0"sv, "\0a"sv, "\0b"sv, "\b"sv, "\n"sv, "\x1f"sv, "\""sv, "10"sv, "9"sv, "Z"sv, "\\"sv,
    "a"sv, "a\0"sv, "aa"sv, "ab"sv, "b"sv, "\x7f"sv, "\u0080"sv, "\u00e9"sv, "\u07ff"sv, "\u0800"sv,
    "\u2028"sv, "\ud7ff"sv, "\ue000"sv, "\ufeff"sv, "\uffff"sv, "\U00010000"sv, "\U0001f40d"sv,
    "\U0010ffff"sv};
static_assert(std::ranges::is_sorted(kCharacters));

constexpr std::array kIllFormed{
    "\x80"sv, "\xbf"sv, "\xc0\x80"sv, "\xc1\xbf"sv, "\xe0\x80\xaf"sv, "\xe0\x9f\xbf"sv,
    "\xf0\x8f\xbf\xbf"sv, "\xed\xa0\x80"sv, "\xed\xbf\xbf"sv, "\xf4\x90\x80\x80"sv,
    "\xf5\x80\x80\x80"sv, "\xff"sv, "\xc3"sv, "\xe2\x82"sv, "\xf0\x9f\x90"sv};
// clang-format on

constexpr std::uint64_t kSign = std::uint64_t{1} << 63;
constexpr std::uint64_t kExponent = std::uint64_t{0x7ff} << 52;

class Generator {
 public:
  Generator(std::uint64_t seed, std::vector<std::uint8_t>& out) : random_(seed), out_(out) {}

  void make() {
    const std::size_t kind = random_.below(16);
    if (kind < 2) return noise();
    if (kind < 4) return document();
    if (kind < 10) {
      document();
      return damage();
    }
    misspelling();
  }

  void misspelling() {
    // With two faults the order of refusals is tried too.
    const std::size_t wanted = random_.one_in(8) ? 2 : 1;
    for (faults_due_ = wanted; faults_due_ == wanted;) {
      out_.clear();
      document();
    }
  }

  void noise() {
    for (std::size_t size = random_.below(13); size > 0; --size) put(any_byte());
  }

  void document() {
    if (random_.one_in(512)) return near_the_depth_limit();
    value(random_.below(4));
  }

  void damage() {
    do damage_once();
    while (random_.one_in(4));
  }

 private:
  void put(std::uint64_t byte) { out_.push_back(static_cast<std::uint8_t>(byte)); }
  std::uint8_t any_byte() {
    return random_.one_in(4) ? static_cast<std::uint8_t>(random_.bits())
                             : random_.pick(kInterestingBytes);
  }

  // Whether to spell what comes next wrongly.
  bool fault(std::size_t odds) {
    if (faults_due_ == 0 || !random_.one_in(odds)) return false;
    --faults_due_;
    return true;
  }

  void damage_once() {
    if (out_.empty()) return;
    const auto at = out_.begin() + static_cast<std::ptrdiff_t>(random_.below(out_.size()));
    const std::size_t kind = random_.below(16);
    if (kind < 7) {
      *at ^= static_cast<std::uint8_t>(1U << random_.below(8));
    } else if (kind < 10) {
      *at = any_byte();
    } else if (kind < 12) {
      out_.erase(at);
    } else if (kind < 15) {
      const std::ptrdiff_t after = random_.one_in(2) ? 1 : 0;
      out_.insert(at + after, any_byte());
    } else {
      out_.erase(at, out_.end());
    }
  }

  void near_the_depth_limit() {
    for (std::size_t depth = fault(1) ? 512 : 509 + random_.below(3); depth > 0; --depth) {
      const bool is_map = random_.one_in(4);
      put(is_map ? kMap : kArray);
      put(1);
      if (is_map) put(0);
    }
    value(1);
  }

  void value(std::size_t levels) {
    const std::size_t tag =
        levels > 0 && !random_.one_in(4) ? kArray + random_.below(2) : random_.below(kArray + 1);
    if (tag == kArray && levels > 0) return array(levels);
    if (tag == kMap) return map(levels);
    put(std::min<std::size_t>(tag, kString));
    if (tag == kInt) varint(random_.number());
    if (tag == kFloat) floating();
    if (tag == kBytes) bytes();
    if (tag >= kString) string(random_.bits(), {});
  }

  void varint(std::uint64_t number) {
    std::size_t size = 1;
    for (; number >= 0x80; number >>= 7, ++size) put(number | 0x80);
    if (!fault(16)) return put(number);
    const bool too_large = size == 10 || random_.one_in(3);
    const std::size_t padded = too_large ? 10 : size + 1 + random_.below(10 - size);
    for (; size < padded; ++size, number = 0) put(number | 0x80);
    put(too_large ? number | (2U << random_.below(7)) : 0);
  }

  // A wrong one may be right in its low bits.
  void length(std::uint64_t size) {
    varint(fault(48) ? size + (std::uint64_t{1} << random_.below(64)) : size);
  }

  void floating() {
    std::uint64_t bits = random_.number();
    if (fault(2)) {
      const std::uint64_t sign = random_.bits() & kSign;
      bits = random_.pick(std::array{kSign, sign | kExponent, sign | kExponent | bits});
    } else if (!random_.one_in(4)) {
      // Few digits and an exponent near zero make the floats whose text has ties.
      const std::uint64_t exponent =
          random_.one_in(2) ? 1000 + random_.below(80) : random_.below(0x7ff);
      const std::size_t zeros = random_.below(53);
      bits = (exponent << 52) | ((random_.bits() & ~kExponent) >> zeros << zeros);
    }
    for (int shift = 56; shift >= 0; shift -= 8) put(bits >> shift);
  }

  void bytes() {
    const std::size_t size = random_.one_in(64) ? 126 + random_.below(4) : random_.below(6);
    length(size);
    for (std::size_t i = 0; i < size; ++i) put(any_byte());
  }

  // Equal seeds give strings that are equal up to `end`. Characters often straddle 8, 16, 32, 64 or
  // 128 bytes.
  void string(std::uint64_t seed, std::string_view end) {
    Random same(seed);
    std::array<std::string_view, 6> parts{};
    const std::size_t count = same.below(5);
    for (std::size_t i = 0; i < count; ++i) parts[i] = same.pick(kCharacters);
    parts[4] = end;
    if (fault(10)) {
      const std::string_view ill_formed = random_.pick(kIllFormed);
      parts[random_.below(parts.size())] = ill_formed;
    }
    std::size_t padding = 0;
    if (same.one_in(4)) {
      padding = std::size_t{8} << same.below(5);
      padding -= same.below(8);
    }
    std::size_t size = padding;
    for (const std::string_view part : parts) size += part.size();
    length(size);
    const std::size_t padding_at = same.one_in(4) ? same.below(5) : 0;
    for (std::size_t i = 0; i < parts.size(); ++i) {
      if (i == padding_at) out_.insert(out_.end(), padding, 'x');
      for (const char byte : parts[i]) put(static_cast<std::uint8_t>(byte));
    }
  }

  void array(std::size_t levels) {
    const bool is_long = random_.one_in(256);
    const std::size_t count = is_long ? 126 + random_.below(4) : random_.below(4);
    put(kArray);
    length(count);
    for (std::size_t i = 0; i < count; ++i) value(is_long ? 0 : levels - 1);
  }

  void map(std::size_t levels) {
    constexpr std::size_t kMost = 10;
    const std::size_t count = random_.below(random_.one_in(16) ? kMost + 1 : 4);
    std::array<std::size_t, kMost> keys{};
    std::size_t next = random_.below(kCharacters.size() - 3 * count + 1);
    for (std::size_t i = 0; i < count; ++i, next += 1 + random_.below(3)) keys[i] = next;
    if (count > 1 && fault(3)) {
      const std::size_t later = 1 + random_.below(count - 1);
      const std::size_t earlier = random_.below(later);
      const std::size_t moved = keys[later];
      keys[later] = keys[earlier];
      if (random_.one_in(2)) keys[earlier] = moved;
    }
    put(kMap);
    length(count);
    const std::uint64_t prefix = random_.bits();
    for (std::size_t i = 0; i < count; ++i) {
      string(prefix, kCharacters[keys[i]]);
      value(levels - 1);
    }
  }

  Random random_;
  std::vector<std::uint8_t>& out_;
  std::size_t faults_due_ = 0;
};

}  // namespace

std::span<const std::uint8_t> Mutator::input(std::uint64_t index) {
  bytes_.clear();
  Generator(Random(Random(seed_).bits() + index).bits(), bytes_).make();
  return bytes_;
}

std::span<const std::uint8_t> Mutator::damaged_input(std::uint64_t index) {
  constexpr std::uint64_t kFamily = 16;
  const std::uint64_t start = Random(seed_).bits();
  const std::uint64_t member = index % kFamily;
  bytes_.clear();
  Generator generator(Random(start + index).bits(), bytes_);
  if (member == 0) {
    generator.noise();
  } else if (member <= 2) {
    generator.misspelling();
  } else {
    if (intact_family_ != index / kFamily) {
      intact_family_ = index / kFamily;
      Generator original(Random(~start + intact_family_).bits(), intact_);
      // A lone tag has too few neighbours to be worth a family.
      do {
        intact_.clear();
        original.document();
      } while (intact_.size() < 4);
    }
    for (bytes_ = intact_; bytes_ == intact_;) generator.damage();
  }
  return bytes_;
}

}  // namespace canon::conform
