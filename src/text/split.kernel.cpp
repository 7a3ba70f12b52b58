// Takes 64 bytes at a time, as a bit for each, and looks at single brackets only where the depth
// could reach zero.
#include "text/split.hpp"
#include "wire/block.hpp"

CANON_KERNEL_BEGIN
namespace {

constexpr std::size_t kStride = 64;

struct Marks {
  std::uint64_t quotes = 0;
  std::uint64_t backslashes = 0;
  std::uint64_t openers = 0;
  std::uint64_t closers = 0;
  std::uint64_t commas = 0;

  CANON_INLINE explicit Marks(const std::uint8_t* p) {
    for (std::size_t i = 0; i < kStride; i += Wide::kSize) {
      const Wide text = Wide::load(p + i);
      const Wide braces{text.lanes | Wide::of('[' ^ '{').lanes};
      quotes |= std::uint64_t{text.equal('"')} << i;
      backslashes |= std::uint64_t{text.equal('\\')} << i;
      openers |= std::uint64_t{braces.equal('{')} << i;
      closers |= std::uint64_t{braces.equal('}')} << i;
      commas |= std::uint64_t{text.equal(',')} << i;
    }
  }
};

// The bytes that come after an odd number of backslashes. Adding its first bit to a run of them
// carries into the byte after it, and the run is odd if that lands on the other parity.
CANON_INLINE std::uint64_t escaped_bytes(std::uint64_t backslashes, std::size_t size,
                                         bool& after_backslash) {
  constexpr std::uint64_t kEven = each_byte(0x55);
  const std::uint64_t first = after_backslash ? 1 : 0;
  backslashes &= ~first;
  const std::uint64_t starts = backslashes & ~(backslashes << 1);
  const std::uint64_t from_even = backslashes + (starts & kEven);
  const std::uint64_t from_odd = backslashes + (starts & ~kEven);
  const std::uint64_t escaped = ((from_even & ~kEven) | (from_odd & kEven)) & ~backslashes;
  after_backslash = size == kStride ? from_odd < backslashes : (escaped >> size & 1) != 0;
  return escaped | first;
}

// Each bit becomes the parity of itself and those below it.
CANON_INLINE std::uint64_t running_parity(std::uint64_t bits) {
#pragma GCC unroll 6
  for (unsigned shift = 1; shift < 64; shift *= 2) bits ^= bits << shift;
  return bits;
}

// Of the `size` bytes at `p`, which has zeros after them up to kStride. Gives the closer's index,
// or kStride.
CANON_INLINE std::size_t split_stride(const std::uint8_t* p, std::size_t size, std::size_t offset,
                                      SplitState& state, std::vector<std::size_t>& commas) {
  const Marks marks(p);
  const std::uint64_t quotes =
      marks.quotes & ~escaped_bytes(marks.backslashes, size, state.after_backslash);
  const std::uint64_t outside = running_parity(quotes) ^ (state.in_string ? 0 : ~std::uint64_t{0});
  state.in_string = outside >> 63 == 0;
  const std::uint64_t openers = marks.openers & outside;
  const std::uint64_t closers = marks.closers & outside;
  const auto closings = static_cast<std::size_t>(std::popcount(closers));
  if (kShortcuts && state.depth > closings) {
    state.depth += static_cast<std::size_t>(std::popcount(openers)) - closings;
    return kStride;
  }

  // Each bracket that leaves the container's own level, or comes back to it, flips all after it.
  std::uint64_t own_level = state.depth == 0 ? ~std::uint64_t{0} : 0;
  std::size_t closer = kStride;
  for (std::uint64_t brackets = openers | closers; brackets != 0; brackets &= brackets - 1) {
    const std::uint64_t bit = brackets & -brackets;
    const std::size_t opens = (openers & bit) != 0 ? 1 : 0;
    if (state.depth + opens == 0) [[unlikely]] {
      own_level &= bit - 1;
      closer = first_bit(bit);
      break;
    }
    own_level ^= state.depth + opens == 1 ? -bit : 0;
    state.depth += 2 * opens - 1;
  }
  for (std::uint64_t own = marks.commas & outside & own_level; own != 0; own &= own - 1) {
    commas.push_back(offset + first_bit(own));
  }
  return closer;
}

}  // namespace

std::size_t split(Bytes piece, SplitState& state, std::vector<std::size_t>& commas) {
  SplitState local = state;
  std::size_t offset = 0;
  for (; piece.size() - offset >= kStride; offset += kStride) {
    const std::size_t closer = split_stride(piece.data() + offset, kStride, offset, local, commas);
    if (closer != kStride) return offset + closer;
  }
  if (offset < piece.size()) {
    std::array<std::uint8_t, kStride> last{};
    std::ranges::copy(piece.subspan(offset), last.begin());
    const std::size_t closer =
        split_stride(last.data(), piece.size() - offset, offset, local, commas);
    if (closer != kStride) return offset + closer;
  }
  state = local;
  return std::string_view::npos;
}

CANON_KERNEL_END
