// A flat tuple. A long std::tuple is recursive, and takes many seconds to compile.
#pragma once

#include <canon/export.h>

#include <cstddef>
#include <utility>

namespace canon::inline CANON_ABI::detail {

template <std::size_t Index, class T>
struct Slot {
  T content;
};

template <class Indexes, class... T>
struct SlotsAt;
template <std::size_t... I, class... T>
struct SlotsAt<std::index_sequence<I...>, T...> : Slot<I, T>... {
  static constexpr std::size_t kSize = sizeof...(T);
};

template <class... T>
using Slots = SlotsAt<std::index_sequence_for<T...>, T...>;

template <class... T>
constexpr Slots<T...> slots_of(T... content) {
  return {{content}...};
}

template <std::size_t Index, class T>
constexpr const T& slot(const Slot<Index, T>& slots) {
  return slots.content;
}

}  // namespace canon::inline CANON_ABI::detail
