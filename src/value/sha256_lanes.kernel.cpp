// FIPS 180-4, sections 5.1.1 and 6.2.2, for several messages side by side.
#include "value/sha256_lanes.hpp"

#include <utility>

#include "wire/block.hpp"

#if defined(CANON_KERNEL_AVX512) || defined(CANON_KERNEL_AVX2) || defined(__wasm_simd128__)

namespace canon::inline CANON_ABI::detail {
namespace {

// The first 32 bits of the fractions of the roots of the first primes (4.2.2, 5.3.3).
template <std::size_t Count, unsigned Degree>
consteval std::array<std::uint32_t, Count> root_fractions() {
  __extension__ using Number = unsigned __int128;
  std::array<std::uint32_t, Count> fractions{};
  std::size_t found = 0;
  for (unsigned prime = 2; found < Count; ++prime) {
    unsigned divisor = 2;
    while (prime % divisor != 0) ++divisor;
    if (divisor != prime) continue;
    Number root = 0;
    for (int bit = 35; bit >= 0; --bit) {
      const Number next = root | Number{1} << bit;
      if (next * next * (Degree == 3 ? next : 1) <= Number{prime} << 32 * Degree) root = next;
    }
    fractions[found++] = static_cast<std::uint32_t>(root);
  }
  return fractions;
}

constexpr auto kRoundConstants = root_fractions<64, 3>();
constexpr auto kInitialState = root_fractions<8, 2>();

}  // namespace
}  // namespace canon::inline CANON_ABI::detail

CANON_KERNEL_BEGIN
namespace {

constexpr std::size_t kBlockSize = 64;

#ifdef CANON_KERNEL_AVX2

// The CPU's SHA instructions beat a vector this narrow. Each waits for the one before, so a second
// message fits in between.
constexpr std::size_t kLaneCount = 2;
constexpr std::size_t kFewestMessages = 2;
bool has_lanes() { return __builtin_cpu_supports("sha") != 0; }

// The eight words, named as the instructions hold them, from the top.
struct ShaRegisters {
  __m128i abef;
  __m128i cdgh;
};
using LaneState = std::array<ShaRegisters, kLaneCount>;

[[gnu::noinline, gnu::target("avx2,sha")]] void compress(
    LaneState& state, const std::array<const std::uint8_t*, kLaneCount>& blocks) {
  const __m128i big_endian = _mm_set_epi64x(0x0c0d0e0f08090a0b, 0x0405060700010203);
  LaneState now = state;
  __m128i schedules[kLaneCount][4];
#pragma GCC unroll 16
  for (std::size_t t = 0; t < kRoundConstants.size() / 4; ++t) {
#pragma GCC unroll 4
    for (std::size_t lane = 0; lane < kLaneCount; ++lane) {
      const auto back = [&, lane](std::size_t steps) -> __m128i& {
        return schedules[lane][(t - steps) % 4];
      };
      __m128i& words = back(0);
      if (t < 4) {
        words = _mm_shuffle_epi8(
            _mm_loadu_si128(reinterpret_cast<const __m128i*>(blocks[lane]) + t), big_endian);
      } else {
        words = _mm_add_epi32(_mm_sha256msg1_epu32(words, back(3)),
                              _mm_alignr_epi8(back(1), back(2), 4));
        words = _mm_sha256msg2_epu32(words, back(1));
      }
      const __m128i sums = _mm_add_epi32(
          words, _mm_loadu_si128(reinterpret_cast<const __m128i*>(&kRoundConstants[4 * t])));
      auto& [abef, cdgh] = now[lane];
      cdgh = _mm_sha256rnds2_epu32(cdgh, abef, sums);
      abef = _mm_sha256rnds2_epu32(abef, cdgh, _mm_unpackhi_epi64(sums, sums));
    }
  }
  for (std::size_t lane = 0; lane < kLaneCount; ++lane) {
    state[lane] = {_mm_add_epi32(state[lane].abef, now[lane].abef),
                   _mm_add_epi32(state[lane].cdgh, now[lane].cdgh)};
  }
}

CANON_INLINE void reset(LaneState& state, std::uint32_t lanes) {
  const auto [a, b, c, d, e, f, g, h] = std::bit_cast<std::array<int, 8>>(kInitialState);
  for (; lanes != 0; lanes &= lanes - 1)
    state[first_bit(lanes)] = {_mm_set_epi32(a, b, e, f), _mm_set_epi32(c, d, g, h)};
}

CANON_INLINE void deliver(const LaneState& state, std::size_t lane, Digest& digest) {
  const auto [fe, ba, hg, dc] = std::bit_cast<std::array<std::uint64_t, 4>>(state[lane]);
  std::uint8_t* out = digest.bytes.data();
  for (const std::uint64_t pair : {ba, dc, fe, hg}) store_big(std::exchange(out, out + 8), pair);
}

#else

// A vector stands in place of each word.
constexpr std::size_t kLaneCount = Wide::kSize / 4;
constexpr std::size_t kFewestMessages = kLaneCount / 2;
bool has_lanes() { return true; }

using LaneWords [[gnu::vector_size(Wide::kSize)]] = std::uint32_t;
using LaneState = std::array<LaneWords, 8>;

template <std::size_t... I>
CANON_INLINE LaneWords big_endian_words(Wide bytes, std::index_sequence<I...> /*places*/) {
  static_assert(std::endian::native == std::endian::little);
  return LaneWords(__builtin_shufflevector(bytes.lanes, bytes.lanes, (I ^ 3)...));
}

template <std::size_t First, std::size_t... I>
CANON_INLINE LaneWords interleave(LaneWords a, LaneWords b, std::index_sequence<I...> /*places*/) {
  return __builtin_shufflevector(a, b, (First + I / 2 + I % 2 * kLaneCount)...);
}

// From kLaneCount words of each lane's block, to each of those words for all lanes.
CANON_INLINE void load_transposed(const std::array<const std::uint8_t*, kLaneCount>& blocks,
                                  std::size_t offset, LaneWords* out) {
  std::array<LaneWords, kLaneCount> rows;
#pragma GCC unroll 16
  for (std::size_t i = 0; i < kLaneCount; ++i) {
    rows[i] =
        big_endian_words(Wide::load(blocks[i] + offset), std::make_index_sequence<Wide::kSize>());
  }
#pragma GCC unroll 4
  for (std::size_t width = 1; width < kLaneCount; width *= 2) {
    const std::array<LaneWords, kLaneCount> last = rows;
#pragma GCC unroll 8
    for (std::size_t i = 0; i < kLaneCount / 2; ++i) {
      constexpr std::make_index_sequence<kLaneCount> kPlaces;
      rows[2 * i] = interleave<0>(last[i], last[i + kLaneCount / 2], kPlaces);
      rows[2 * i + 1] = interleave<kLaneCount / 2>(last[i], last[i + kLaneCount / 2], kPlaces);
    }
  }
#pragma GCC unroll 16
  for (std::size_t i = 0; i < kLaneCount; ++i) out[i] = rows[i];
}

CANON_INLINE LaneWords rotate(LaneWords x, int bits) { return x >> bits | x << (32 - bits); }

[[gnu::noinline]] void compress(LaneState& state,
                                const std::array<const std::uint8_t*, kLaneCount>& blocks) {
  std::array<LaneWords, 16> schedule;
#pragma GCC unroll 4
  for (std::size_t i = 0; i < schedule.size(); i += kLaneCount)
    load_transposed(blocks, 4 * i, &schedule[i]);
  auto [a, b, c, d, e, f, g, h] = state;
#pragma GCC unroll 64
  for (std::size_t t = 0; t < kRoundConstants.size(); ++t) {
    LaneWords& word = schedule[t % 16];
    if (t >= 16) {
      const LaneWords x = schedule[(t - 15) % 16];
      const LaneWords y = schedule[(t - 2) % 16];
      word += (rotate(x, 7) ^ rotate(x, 18) ^ x >> 3) + schedule[(t - 7) % 16] +
              (rotate(y, 17) ^ rotate(y, 19) ^ y >> 10);
    }
    const LaneWords t1 = h + (word + kRoundConstants[t]) + (g ^ (e & (f ^ g))) +
                         (rotate(e, 6) ^ rotate(e, 11) ^ rotate(e, 25));
    const LaneWords t2 = (rotate(a, 2) ^ rotate(a, 13) ^ rotate(a, 22)) + ((a & b) | (c & (a | b)));
    h = g;
    g = f;
    f = e;
    e = d + t1;
    d = c;
    c = b;
    b = a;
    a = t1 + t2;
  }
  state = {state[0] + a, state[1] + b, state[2] + c, state[3] + d,
           state[4] + e, state[5] + f, state[6] + g, state[7] + h};
}

CANON_INLINE void reset(LaneState& state, std::uint32_t lanes) {
  LaneWords bits;
  for (std::size_t i = 0; i < kLaneCount; ++i) bits[i] = 1U << i;
  for (std::size_t i = 0; i < state.size(); ++i) {
    state[i] = (bits & lanes) != 0 ? LaneWords{} + kInitialState[i] : state[i];
  }
}

CANON_INLINE void deliver(const LaneState& state, std::size_t lane, Digest& digest) {
  for (std::size_t i = 0; i < state.size(); i += 2)
    store_big(&digest.bytes[4 * i], std::uint64_t{state[i][lane]} << 32 | state[i + 1][lane]);
}

#endif

// Gives each lane the next message as soon as it is done with one.
class LaneScheduler {
 public:
  CANON_INLINE LaneScheduler(std::span<const Bytes> messages, std::size_t limit, Digest* digests)
      : messages_(messages), limit_(limit), digests_(digests) {}

  CANON_INLINE void run() {
    std::uint32_t busy = (1U << kLaneCount) - 1;
    for (std::uint32_t finished = busy;;) {
      for (std::uint32_t rest = finished; rest != 0; rest &= rest - 1) {
        if (!start_next(first_bit(rest))) busy ^= rest & -rest;
      }
      if (busy == 0) return;
      reset(state_, finished);
      finished = advance() & busy;
      for (std::uint32_t rest = finished; rest != 0; rest &= rest - 1)
        deliver(state_, first_bit(rest), *results_[first_bit(rest)]);
    }
  }

 private:
  // The end of a message, with its padding.
  using Tail = std::array<std::uint8_t, 2 * kBlockSize>;

  CANON_INLINE bool start_next(std::size_t lane) {
    while (next_ < messages_.size() && messages_[next_].size() >= limit_) ++next_;
    if (next_ == messages_.size()) return false;
    const Bytes message = messages_[next_];
    results_[lane] = &digests_[next_++];
    data_[lane] = message.data();
    done_[lane] = 0;
    whole_[lane] = message.size() / kBlockSize * kBlockSize;
    const std::size_t rest = message.size() % kBlockSize;
    const std::size_t tail_size = rest + 1 + 8 <= kBlockSize ? kBlockSize : 2 * kBlockSize;
    padded_[lane] = whole_[lane] + tail_size;

    Tail& tail = tails_[lane];
    tail = {};
    for (std::size_t i = 0; i < rest; i += Wide::kSize) {
      const std::uint8_t* const end = message.data() + message.size();
      Wide::load_first(end - rest + i, std::min(rest - i, Wide::kSize), end).store(&tail[i]);
    }
    tail[rest] = 0x80;
    store_big(&tail[tail_size - 8], std::uint64_t{message.size()} * 8);
    return true;
  }

  // Gives the lanes that have had their last block. An idle one goes round its tail.
  CANON_INLINE std::uint32_t advance() {
    std::array<const std::uint8_t*, kLaneCount> blocks;
    std::uint32_t finished = 0;
    for (std::size_t i = 0; i < kLaneCount; ++i) {
      const std::size_t done = done_[i];
      const std::array<const std::uint8_t*, 2> sources{data_[i] + std::min(done, whole_[i]),
                                                       &tails_[i][(done - whole_[i]) & kBlockSize]};
      blocks[i] = sources[done >= whole_[i] ? 1 : 0];  // a branch here would often be mispredicted
      done_[i] = done + kBlockSize;
      finished |= (done_[i] == padded_[i] ? 1U : 0U) << i;
    }
    compress(state_, blocks);
    return finished;
  }

  const std::span<const Bytes> messages_;
  const std::size_t limit_;
  Digest* const digests_;
  std::size_t next_ = 0;

  LaneState state_{};
  alignas(kBlockSize) std::array<Tail, kLaneCount> tails_{};
  std::array<const std::uint8_t*, kLaneCount> data_{};
  std::array<std::size_t, kLaneCount> done_{};    // bytes so far
  std::array<std::size_t, kLaneCount> whole_{};   // bytes before the tail
  std::array<std::size_t, kLaneCount> padded_{};  // bytes in all
  std::array<Digest*, kLaneCount> results_{};
};

}  // namespace

std::size_t sha256_in_lanes(std::span<const Bytes> messages, Digest* digests) {
  if (messages.size() < kFewestMessages || !has_lanes()) return 0;
  // A message that is much longer than the rest would run on with most lanes idle.
  std::size_t total = 0;
  for (const Bytes message : messages) total += message.size() + kBlockSize;
  const std::size_t limit = total / kFewestMessages;
  LaneScheduler(messages, limit, digests).run();
  return limit;
}

CANON_KERNEL_END

#else

CANON_KERNEL_BEGIN
std::size_t sha256_in_lanes(std::span<const Bytes> /*messages*/, Digest* /*digests*/) { return 0; }
CANON_KERNEL_END

#endif
