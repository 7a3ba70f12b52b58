#include "tools/common/input.hpp"

#define XXH_INLINE_ALL
#include <xxhash.h>

#include <algorithm>
#include <utility>
#include <vector>

#include "tools/common/failure.hpp"
#include "tools/common/host.hpp"
#include "tools/common/read.hpp"

namespace canon::cli {
namespace {

constexpr std::size_t kKeptOfLastRead = 4096;

// File systems keep time to a tick of the kernel's clock, or to as little as two seconds.
bool is_recent(const os::Stamp& stamp) {
  constexpr std::int64_t kSecond = 1'000'000'000;
  return os::now() - stamp.changed < (stamp.changed % kSecond == 0 ? 2 * kSecond : kSecond / 50);
}

}  // namespace

struct Input::Checksum {
  Checksum() { XXH3_64bits_reset(&state); }
  void add(std::string_view data) { XXH3_64bits_update(&state, data.data(), data.size()); }
  [[nodiscard]] std::uint64_t value() const { return XXH3_64bits_digest(&state); }

  XXH3_state_t state{};
};

Input::Input(std::string_view path) {
  if (path == "-") {
    file_ = os::Descriptor::standard_input();
    file_.set_name("<stdin>");
  } else {
    file_ = os::Descriptor::open_to_read(std::string(path));
  }
  const os::Facts facts = os::facts_of(file_);
  if (facts.type != os::FileType::file) {
    file_.widen_pipe();
    return;
  }
  opened_ = latest_ = facts.stamp;
  // The files of /proc are always new, claim to be empty, and read differently each time.
  stamp_is_recent_ = latest_.size != 0 && is_recent(latest_);
  start_ = os::position(file_);
  checksum_ = std::make_unique<Checksum>();
}

Input::~Input() = default;

std::string Input::peek(std::size_t count) {
  std::string front(count, '\0');
  if (opened_) return front.substr(0, read_at(0, front));
  while (!ended_ && peeked_.size() < count) {
    const std::size_t size = file_.read_some(std::span(front).first(count - peeked_.size()));
    peeked_.append(front, 0, size);
    ended_ = size == 0;
  }
  return peeked_.substr(0, count);
}

bool Input::readable(std::chrono::milliseconds patience) const {
  return opened_ || ended_ || !peeked_.empty() || file_.readable(patience);
}

std::size_t Input::read(std::span<char> room) {
  if (!peeked_.empty()) {
    const std::size_t count = peeked_.copy(room.data(), room.size());
    peeked_.erase(0, count);
    return count;
  }
  if (ended_) return 0;
  const std::string_view data(room.data(), file_.read_some(room));
  ended_ = data.empty();
  if (!opened_) return data.size();

  // The quick test keeps a record spliced from old and new content from being used at all.
  if (stamp_changed()) confirm_last_read();
  checksum_->add(data);
  size_read_ += data.size();
  last_read_ = data.substr(data.size() - std::min(data.size(), kKeptOfLastRead));
  if (ended_ && (stamp_is_recent_ || latest_ != opened_)) confirm_all_read();
  return data.size();
}

std::optional<os::Block> Input::read_all(std::uint64_t limit) {
  os::Block front;
  front.append(std::exchange(peeked_, {}));
  if (ended_ && front.size() <= limit) return front;
  auto content = os::read_at_most(file_, limit, std::move(front));
  if (content && opened_ && (stamp_changed() || stamp_is_recent_)) {
    checksum_->add(content->view());
    size_read_ = content->size();
    confirm_all_read();
  }
  return content;
}

std::size_t Input::read_at(std::uint64_t offset, std::span<char> room) const {
  std::size_t filled = 0;
  while (filled < room.size()) {
    const std::size_t count = os::read_at(file_, start_ + offset + filled, room.subspan(filled));
    if (count == 0) break;
    filled += count;
  }
  return filled;
}

void Input::confirm_unmodified() const {
  const os::Stamp now = os::facts_of(file_).stamp;
  if (opened_ && (now.size != opened_->size || now.modified != opened_->modified))
    fail_as_changed();
}

void Input::fail_as_changed() const {
  throw Failure(printable(name()) + ": the file changed while it was being read");
}

bool Input::stamp_changed() {
  const os::Stamp before = std::exchange(latest_, os::facts_of(file_).stamp);
  if (latest_.size < before.size) {
    throw Failure(printable(name()) + ": the file shrank while it was being read");
  }
  return latest_ != before;
}

void Input::confirm_last_read() const {
  std::string again(last_read_.size(), '\0');
  again.resize(read_at(size_read_ - again.size(), again));
  if (again != last_read_) fail_as_changed();
}

// Only its content tells a file that has grown from one that was rewritten as well.
void Input::confirm_all_read() const {
  Checksum again;
  std::vector<char> room(std::min<std::uint64_t>(size_read_, 256 << 10));
  for (std::uint64_t offset = 0; offset < size_read_; offset += room.size()) {
    room.resize(std::min<std::uint64_t>(room.size(), size_read_ - offset));
    again.add({room.data(), read_at(offset, room)});
  }
  if (again.value() != checksum_->value()) fail_as_changed();
}

}  // namespace canon::cli
