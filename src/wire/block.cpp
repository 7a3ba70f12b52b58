#include "wire/block.hpp"

namespace canon::inline CANON_ABI::detail {

constinit const std::array<RepeatedByte, 256> kRepeated = [] {
  std::array<RepeatedByte, 256> rows{};
  for (std::size_t byte = 0; byte < rows.size(); ++byte)
    rows[byte].bytes.fill(static_cast<std::uint8_t>(byte));
  return rows;
}();

}  // namespace canon::inline CANON_ABI::detail
