#include "tools/canon/digest_set.hpp"

#include <cstring>
#include <utility>

#include "tools/common/failure.hpp"

namespace canon::cli {

std::uint32_t DigestSet::hash(std::string_view digest) const {
  std::uint64_t start = 0;
  std::memcpy(&start, digest.data(), sizeof start);
  return static_cast<std::uint32_t>(start * multiplier_ >> 32);
}

bool DigestSet::insert(std::string_view digest) {
  const std::uint32_t wanted = hash(digest);
  std::size_t slot = home(wanted);
  for (; slots_[slot].number != 0; slot = after(slot)) {
    if (slots_[slot].hash == wanted &&
        digests_.view().substr((slots_[slot].number - 1) * kDigestSize, kDigestSize) == digest) {
      return false;
    }
  }
  digests_.append(digest);
  const std::size_t count = digests_.size() / kDigestSize;
  slots_[slot] = {wanted, static_cast<std::uint32_t>(count)};
  if (count > slots_.size() / 4 * 3) grow();
  return true;
}

void DigestSet::grow() {
  if (slots_.size() > UINT32_MAX) throw Failure("uniq holds at most 3 billion distinct values");
  const std::vector<Slot> old = std::exchange(slots_, std::vector<Slot>(2 * slots_.size()));
  for (const Slot moved : old) {
    if (moved.number == 0) continue;
    std::size_t slot = home(moved.hash);
    while (slots_[slot].number != 0) slot = after(slot);
    slots_[slot] = moved;
  }
}

}  // namespace canon::cli
