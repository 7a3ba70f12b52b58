// Predictions of the text that comes next.
//
// Scanning for the end of a key or of white space makes the CPU wait some twenty cycles to learn
// where to go on. But keys and indentation repeat. So the parser remembers what followed last
// time, and if those same bytes are there, it steps over a length that it already knows. A guess
// is used only after its text has matched, so a wrong or stale one costs time and nothing else.
#pragma once

#include <array>
#include <canon/types.hpp>

#include "wire/block.hpp"
#include "wire/key_sort.hpp"

namespace canon::inline CANON_ABI::detail {

struct alignas(64) PredictedText {
  static constexpr std::size_t kLongest = 63;

  std::array<std::uint8_t, kLongest> bytes;
  std::uint8_t size;
};

// A key that has no escapes, with its colon and the white space around them.
struct PredictedKey {
  // The last two keys that were seen in a place, the newer first.
  using Candidates = std::array<PredictedKey*, 2>;

  PredictedText text;
  KeyHead head;
  Candidates next;     // after this key
  Candidates inner;    // first in a map that is in this key's value
  std::uint8_t quote;  // where the key starts in the text
  std::uint8_t size;   // of the key
};

// Whether guessing keys pays. A wrong guess loses what several right ones gain, so if more than one
// in ten is wrong, keys are scanned for a while.
class HitRate {
 public:
  [[nodiscard]] bool is_paused() const { return pause_ > 0; }

  // While guessing: all keys are added, and each wrong guess is a miss too. One from which nothing
  // is learnt, as far into a dictionary, costs little.
  void add_keys(std::size_t count) { credit_ += static_cast<std::int64_t>(count); }
  bool miss_starts_pause(bool learnt) {
    credit_ = std::min(credit_, kMostCredit) - (learnt ? kMiss : 2);
    if (credit_ >= 0) return false;
    credit_ = kMostCredit / 4;
    pause_ = kKeysInPause;
    return true;
  }

  // For each key that is scanned.
  bool ends_pause() { return --pause_ == 0; }

 private:
  static constexpr std::int64_t kMiss = 10;
  static constexpr std::int64_t kMostCredit = 1024 * kMiss;  // enough to learn a full table
  static constexpr std::int64_t kKeysInPause = 32768;

  std::int64_t credit_ = kMostCredit;
  std::int64_t pause_ = 0;
};

struct KeyPredictor {
  static constexpr std::size_t kKeys = 768;
  static constexpr std::size_t kSlots = 1024;
  static constexpr std::size_t kGaps = 64;
  // A map with more keys is a dictionary, whose keys will not come again.
  static constexpr std::size_t kMostKeysInMap = 250;

  KeyPredictor() { *none() = {{{}, 255}, {}, {none(), none()}, {none(), none()}, 0, 0}; }

  // Matches no text, and stands for the root and for any key that has no guess.
  PredictedKey* none() { return keys.data(); }

  // Reused from the oldest on.
  std::array<PredictedKey, kKeys> keys;
  std::size_t newest = 0;
  // Finds a key again by a hash of its text and depth, when no candidate was right.
  std::array<std::uint16_t, kSlots> slots{};
  // White space, by depth.
  std::array<PredictedText, kGaps> gaps{};
  std::array<std::uint8_t, kGaps> deep_gaps{};  // only the size, where it is too long for those
  // For each open map, the key whose value it is in.
  std::array<PredictedKey*, kMaxDepth + 1> outer_keys;
  HitRate hit_rate;
};

}  // namespace canon::inline CANON_ABI::detail

CANON_KERNEL_BEGIN

// Reads 64 bytes at `p`.
CANON_INLINE bool matches(const PredictedText& guess, const std::uint8_t* p) {
  for (std::size_t i = 0; i < sizeof guess; i += Wide::kSize) {
    const Wide expected = Wide::load(reinterpret_cast<const std::uint8_t*>(&guess) + i);
    const std::size_t same = Wide::load(p + i).common_start(expected);
    if (i + same >= guess.size) [[likely]]
      return true;
    if (same < Wide::kSize) break;
  }
  return false;
}

// Reads 64 bytes of `text`.
CANON_INLINE void remember(PredictedText& guess, Bytes text) {
  std::memcpy(&guess, text.data(), sizeof guess);
  guess.size = static_cast<std::uint8_t>(text.size());
}

// Makes `text` the first of the candidates. It has a key of `size` bytes after the one at `quote`.
// At another depth a key gets a guess of its own, since other keys follow it there. A new guess
// starts with the `inner` of the key before, as the values of a dictionary tend to be alike.
CANON_INLINE PredictedKey* learn_key(KeyPredictor& predictor, PredictedKey::Candidates& candidates,
                                     Bytes text, std::size_t quote, std::size_t size, KeyHead head,
                                     std::size_t depth, PredictedKey::Candidates inner) {
  const std::uint64_t hash = (head.first ^ head.first >> 32) +
                             31 * (head.second ^ head.second >> 32) + (depth << 6 | text.size());
  std::uint16_t& slot = predictor.slots[(hash * 0x9e3779b97f4a7c15 >> 48) % KeyPredictor::kSlots];

  PredictedKey* guess = &predictor.keys[slot];
  if (guess->text.size != text.size() || !matches(guess->text, text.data())) {
    predictor.newest = predictor.newest + 1 < KeyPredictor::kKeys ? predictor.newest + 1 : 1;
    slot = static_cast<std::uint16_t>(predictor.newest);
    guess = &predictor.keys[slot];
    remember(guess->text, text);
    guess->head = head;
    guess->next = {predictor.none(), predictor.none()};
    guess->inner = inner;
    guess->quote = static_cast<std::uint8_t>(quote);
    guess->size = static_cast<std::uint8_t>(size);
  }
  candidates = {guess, candidates[0]};
  return guess;
}

CANON_KERNEL_END
