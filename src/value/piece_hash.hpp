// The Canon hash of a large text, piece by piece: on several threads, and in little memory.
#pragma once

#include <atomic>
#include <canon/context.hpp>

#include "value/text_source.hpp"

namespace canon::inline CANON_ABI::detail {

#ifdef __wasi__
inline constexpr bool kHasThreads = false;
#else
inline constexpr bool kHasThreads = true;
#endif

// All sizes give the same results, so tests may set it freely.
extern std::atomic<std::size_t> least_piece_size;

inline bool is_plain_hash(const Options& options) {
  return options.form == Form::canon && options.without.empty();
}

inline bool is_worth_threads(std::string_view text, const Options& options) {
  return is_plain_hash(options) &&
         text.size() >= 8 * least_piece_size.load(std::memory_order_relaxed);
}

struct PieceMemory;

// Throws std::bad_alloc, and what reading the text throws.
Result<Digest> hash_in_pieces(const TextSource& text, const Options& options,
                              std::vector<PieceMemory>& memory);

}  // namespace canon::inline CANON_ABI::detail
