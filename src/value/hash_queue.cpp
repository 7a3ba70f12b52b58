#include "value/hash_queue.hpp"

#include "wire/put.hpp"

namespace canon::inline CANON_ABI::detail {

void HashQueue::add(Bytes message) {
  if (message.size() > kRoom / 8) {
    messages_.push_back(message);
    return flush();
  }
  if (used_ + message.size() > kRoom) flush();
  std::uint8_t* const copy = copies_.reserve(kRoom) + used_;
  add_in_place({copy, put_raw(copy, message)});
}

void HashQueue::add_in_place(Bytes message) {
  messages_.push_back(message);
  used_ += message.size();
  if (messages_.size() == kMostMessages || used_ > kRoom) flush();
}

void HashQueue::flush() {
  Hasher::of_each(messages_, {digests_, messages_.size()});
  start(digests_ + messages_.size());
}

}  // namespace canon::inline CANON_ABI::detail
