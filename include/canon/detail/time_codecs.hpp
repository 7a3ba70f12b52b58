// Durations and time points. The unit never goes unsaid, so a second is never taken for a minute.
#pragma once

#include <canon/detail/codec_base.hpp>
#include <limits>

namespace canon::inline CANON_ABI::detail {

template <class T>
concept Duration = Standard<T> && requires(T time) {
  T::period::den;
  time.count();
};
template <class T>
concept TimePoint = Standard<T> && requires(T time) { time.time_since_epoch(); };

// [seconds, nanoseconds] for whole ticks of whole nanoseconds. Otherwise [ticks, n, d], where a
// tick is n/d seconds.
template <Duration T>
struct Codec<T> : CodecWith<true, typename T::rep> {
  static void write(auto& writer, T time) {
    if constexpr (kIsInNanoseconds) {
      const Wide scaled = Wide{time.count()} * kNumerator;
      Wide seconds = scaled / kDenominator;
      Wide rest = scaled % kDenominator;
      if (rest < 0) {
        rest += kDenominator;
        --seconds;
      }
      if (!fits<std::int64_t>(seconds)) return static_cast<void>(writer.fail(Status::out_of_range));
      writer.value(std::pair(static_cast<std::int64_t>(seconds),
                             static_cast<std::int64_t>(rest) * (kBillion / kDenominator)));
    } else {
      writer.value(std::tuple(time.count(), kNumerator, kDenominator));
    }
  }

  static bool read(auto& in, T& out) {
    const Cursor::Place at = in.place();
    if constexpr (kIsInNanoseconds) {
      std::pair<std::int64_t, std::int64_t> parts;
      if (!detail::read_into(in, parts)) return false;
      const Wide nanoseconds = Wide{parts.first} * kBillion + parts.second;
      constexpr Wide kTick = Wide{kNumerator} * (kBillion / kDenominator);
      out = T(static_cast<Ticks>(nanoseconds / kTick));
      return (parts.second >= 0 && parts.second < kBillion && nanoseconds % kTick == 0 &&
              fits<Ticks>(nanoseconds / kTick)) ||
             in.refuse(at, Status::out_of_range);
    } else {
      std::tuple<Ticks, std::int64_t, std::int64_t> parts;
      if (!detail::read_into(in, parts)) return false;
      const auto [ticks, numerator, denominator] = parts;
      out = T(ticks);
      return (numerator == kNumerator && denominator == kDenominator) ||
             in.refuse(at, Status::out_of_range);
    }
  }

 private:
  using Ticks = T::rep;
  __extension__ using Wide = __int128;

  static constexpr std::int64_t kBillion = 1'000'000'000;
  static constexpr std::int64_t kNumerator = T::period::num;
  static constexpr std::int64_t kDenominator = T::period::den;
  static constexpr bool kIsInNanoseconds = Integer<Ticks> && kBillion % kDenominator == 0;

  template <class Narrow>
  static bool fits(Wide number) {
    return number >= std::numeric_limits<Narrow>::min() &&
           number <= std::numeric_limits<Narrow>::max();
  }
};

// The time since its clock's epoch.
template <TimePoint T>
struct Codec<T> : CodecWith<true, typename T::duration> {
  static void write(auto& writer, T time) { writer.value(time.time_since_epoch()); }
  static bool read(auto& in, T& out) {
    typename T::duration since{};
    if (!detail::read_into(in, since)) return false;
    out = T(since);
    return true;
  }
};

}  // namespace canon::inline CANON_ABI::detail
